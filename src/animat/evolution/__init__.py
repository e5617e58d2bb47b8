"""A run as a value, and what a worker does with it. Nothing here reads or writes a file."""

from animat.evolution._ask_tell import AskTell
from animat.evolution._rows import agents_block, genome_block, population_block
from animat.evolution._setups._base import MAX_RUNS, BaseSetup, Shape, own_parts
from animat.evolution._setups._ecology import EcologySetup
from animat.evolution._setups._problem import ProblemSetup
from animat.evolution._setups._record import Record
from animat.evolution._setups._search import SearchSetup
from animat.evolution._setups._subjects import FAMILIES, SETUPS, subject_of
from animat.evolution._setups._task import STAGED, Setup, Stage
from animat.evolution._state import NOT_STARTED, UNSOLVED, State
from animat.evolution._testing import TEST_FIGURES, score_tests
from animat.evolution._worker import Segment, advance, load_kernels

__all__ = [
    "FAMILIES",
    "MAX_RUNS",
    "NOT_STARTED",
    "SETUPS",
    "STAGED",
    "TEST_FIGURES",
    "UNSOLVED",
    "AskTell",
    "BaseSetup",
    "EcologySetup",
    "ProblemSetup",
    "Record",
    "SearchSetup",
    "Segment",
    "Setup",
    "Shape",
    "Stage",
    "State",
    "advance",
    "agents_block",
    "genome_block",
    "load_kernels",
    "own_parts",
    "population_block",
    "score_tests",
    "subject_of",
]
