"""Other people's data, and ours for their tools."""

from typing import TYPE_CHECKING

from animat._startup import on_first_use

if TYPE_CHECKING:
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

__getattr__, __dir__ = on_first_use(
    __name__,
    {
        "_mabe": ["Imported", "import_mabe"],
        "_networks": ["TransitionMatrix", "transition_matrix", "write_graphml", "write_transition_matrix"],
        "_phylogeny": ["phylogeny", "write_phylogeny"],
        "_states": ["measure_file"],
        "_tables": ["write_tables"],
    },
)
