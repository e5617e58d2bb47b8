"""Statistics over the runs of an experiment. Each function returns a table."""

from animat.analysis._architectures import (
    architecture_cells as architecture_cells,
    compare_architectures,
    retrain,
)
from animat.analysis._archives import RARELY_FILLED as RARELY_FILLED, best_cells, elite_map
from animat.analysis._comparisons import choose_baseline as choose_baseline, compare, compare_rows
from animat.analysis._correlations import correlate
from animat.analysis._operators import operator_fates
from animat.analysis._schemas import schema_counts
from animat.analysis._solving import solving_curves, solving_times
from animat.analysis._steps import compare_steps, roses, steps
from animat.analysis._structure import cycles, gate_kinds
from animat.analysis._summaries import (
    against,
    curves,
    figures_of,
    mean_text as mean_text,
    run_values,
    summarise,
    summarise_rows,
    summarise_tests,
)
from animat.analysis._survival import compare_survival, survival_curves, survival_times
from animat.analysis._worlds import census_curves, constraint, innate_weights

__all__ = [
    "against",
    "best_cells",
    "census_curves",
    "compare",
    "compare_architectures",
    "compare_rows",
    "compare_steps",
    "compare_survival",
    "constraint",
    "correlate",
    "curves",
    "cycles",
    "elite_map",
    "figures_of",
    "gate_kinds",
    "innate_weights",
    "operator_fates",
    "retrain",
    "roses",
    "run_values",
    "schema_counts",
    "solving_curves",
    "solving_times",
    "steps",
    "summarise",
    "summarise_rows",
    "summarise_tests",
    "survival_curves",
    "survival_times",
]
