"""A run as a value, and what a worker does with it. Nothing here reads or writes a file."""

from animat.evolution._ask_tell import AskTell
from animat.evolution._record import Record
from animat.evolution._rows import agents_block, genome_block, population_block
from animat.evolution._setup import FAMILIES, MAX_RUNS, STAGED, Setup, Stage, own_parts
from animat.evolution._state import NOT_STARTED, UNSOLVED, State
from animat.evolution._testing import TEST_FIGURES, score_tests
from animat.evolution._worker import Segment, advance, load_kernels, serve

__all__ = [
    "FAMILIES",
    "MAX_RUNS",
    "NOT_STARTED",
    "STAGED",
    "TEST_FIGURES",
    "UNSOLVED",
    "AskTell",
    "Record",
    "Segment",
    "Setup",
    "Stage",
    "State",
    "advance",
    "agents_block",
    "genome_block",
    "load_kernels",
    "own_parts",
    "population_block",
    "score_tests",
    "serve",
]
