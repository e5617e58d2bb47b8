"""Information measures, in bits, from plain counts with no smoothing.

The functions take tables of samples by variables. `States` measures a whole batch of agents at once.
"""

from animat.measures._binarizing import cut_at_medians as cut_at_medians
from animat.measures._catalogue import (
    CATALOGUE as CATALOGUE,
    MEASURES as MEASURES,
    SMEAREDNESS_CEILING as SMEAREDNESS_CEILING,
    Choice as Choice,
    Sizes as Sizes,
    column_of as column_of,
)
from animat.measures._counting import ALL_ALIVE as ALL_ALIVE
from animat.measures._graphs import count_cycles as count_cycles
from animat.measures._states import States as States
from animat.measures._tables import (
    Binarize as Binarize,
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
    "Smearedness",
    "Summary",
    "entropy",
    "node_concept_matrix",
    "representation",
    "representation_floor",
    "smearedness",
    "summary",
]
