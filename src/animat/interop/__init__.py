"""Other people's data, and ours for their tools."""

from animat.interop._networks import (
    TransitionMatrix,
    transition_matrix,
    write_graphml,
    write_transition_matrix,
)
from animat.interop._states import measure_file

__all__ = [
    "TransitionMatrix",
    "measure_file",
    "transition_matrix",
    "write_graphml",
    "write_transition_matrix",
]
