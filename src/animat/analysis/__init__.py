"""Statistics over the runs of an experiment. Each function returns a table."""

from animat.analysis._comparisons import choose_baseline, compare
from animat.analysis._summaries import curves, mean_text, summarise, summarise_tests

__all__ = ["choose_baseline", "compare", "curves", "mean_text", "summarise", "summarise_tests"]
