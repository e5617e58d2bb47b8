"""Statistics over the runs of an experiment. Each function returns a table."""

from animat.analysis._archives import elite_map
from animat.analysis._comparisons import choose_baseline, compare
from animat.analysis._operators import operator_fates
from animat.analysis._solving import solving_curves, solving_times
from animat.analysis._steps import compare_steps, roses, steps
from animat.analysis._structure import cycles, gate_kinds
from animat.analysis._summaries import against, curves, mean_text, summarise, summarise_tests

__all__ = [
    "against",
    "choose_baseline",
    "compare",
    "compare_steps",
    "curves",
    "cycles",
    "elite_map",
    "gate_kinds",
    "mean_text",
    "operator_fates",
    "roses",
    "solving_curves",
    "solving_times",
    "steps",
    "summarise",
    "summarise_tests",
]
