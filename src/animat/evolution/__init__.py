"""A run as a value, and what a worker does with it. Nothing here reads or writes a file."""

from animat.evolution._evolution import NOT_STARTED, UNSOLVED
from animat.evolution._rows import NO_GATES
from animat.evolution._setup import FAMILIES, MAX_RUNS, Record, Setup, own_parts
from animat.evolution._testing import TEST_FIGURES, score_tests
from animat.evolution._worker import Segment, advance, load_kernels, serve

__all__ = [
    "FAMILIES",
    "MAX_RUNS",
    "NOT_STARTED",
    "NO_GATES",
    "TEST_FIGURES",
    "UNSOLVED",
    "Record",
    "Segment",
    "Setup",
    "advance",
    "load_kernels",
    "own_parts",
    "score_tests",
    "serve",
]
