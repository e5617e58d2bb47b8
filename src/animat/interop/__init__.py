"""Other people's data, and ours for their tools."""

from animat.interop._mabe import Imported, import_mabe
from animat.interop._networks import (
    TransitionMatrix,
    transition_matrix,
    write_graphml,
    write_transition_matrix,
)
from animat.interop._phylogeny import phylogeny, write_phylogeny
from animat.interop._states import measure_file
from animat.interop._tables import write_tables

__all__ = [
    "Imported",
    "TransitionMatrix",
    "import_mabe",
    "measure_file",
    "phylogeny",
    "transition_matrix",
    "write_graphml",
    "write_phylogeny",
    "write_tables",
    "write_transition_matrix",
]
