"""Statistics over the runs of an experiment. Each function returns a table."""

from animat.analysis._architectures import architecture_cells, compare_architectures, retrain
from animat.analysis._archives import elite_map
from animat.analysis._comparisons import choose_baseline, compare
from animat.analysis._operators import operator_fates
from animat.analysis._schemas import schema_counts
from animat.analysis._solving import solving_curves, solving_times
from animat.analysis._steps import compare_steps, roses, steps
from animat.analysis._structure import cycles, gate_kinds
from animat.analysis._summaries import against, curves, mean_text, summarise, summarise_tests
from animat.analysis._survival import compare_survival, survival_curves, survival_times
from animat.analysis._worlds import census_curves, constraint, innate_weights

__all__ = [
    "against",
    "architecture_cells",
    "census_curves",
    "choose_baseline",
    "compare",
    "compare_architectures",
    "compare_steps",
    "compare_survival",
    "constraint",
    "curves",
    "cycles",
    "elite_map",
    "gate_kinds",
    "innate_weights",
    "mean_text",
    "operator_fates",
    "retrain",
    "roses",
    "schema_counts",
    "solving_curves",
    "solving_times",
    "steps",
    "summarise",
    "summarise_tests",
    "survival_curves",
    "survival_times",
]
