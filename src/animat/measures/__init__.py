"""Information measures, in bits, from plain counts with no smoothing.

The functions take tables of samples by variables. `States` measures a whole batch of agents at once.
"""

from animat.measures._binarizing import cut_at_medians
from animat.measures._catalogue import CATALOGUE, MEASURES, SMEAREDNESS_CEILING, Choice, Sizes, column_of
from animat.measures._counting import ALL_ALIVE
from animat.measures._graphs import count_cycles
from animat.measures._states import States
from animat.measures._tables import (
    Binarize,
    Smearedness,
    Summary,
    entropy,
    node_concept_matrix,
    representation,
    representation_floor,
    smearedness,
    summary,
)

__all__ = [
    "ALL_ALIVE",
    "CATALOGUE",
    "MEASURES",
    "SMEAREDNESS_CEILING",
    "Binarize",
    "Choice",
    "Sizes",
    "Smearedness",
    "States",
    "Summary",
    "column_of",
    "count_cycles",
    "cut_at_medians",
    "entropy",
    "node_concept_matrix",
    "representation",
    "representation_floor",
    "smearedness",
    "summary",
]
