"""Searches, and the objective that they follow. They know no brain and no task."""

from animat.search._breeding import NO_PARENT, Brood, Operator
from animat.search._ga import GA
from animat.search._map_elites import Axis, MapElites, bin_edges
from animat.search._objective import Objective, logarithm
from animat.search._pedigree import Ancestors, Births, Pedigree, is_kept
from animat.search._search import Census, Members, Populations, Search, Verdict
from animat.settings import Family

KINDS: dict[str, type[Search]] = {"ga": GA, "map-elites": MapElites}
"""Every search by its kind; the first is the default."""

FAMILY = Family(Search, KINDS, "animat.search.Search")  # type: ignore[type-abstract]

__all__ = [
    "FAMILY",
    "GA",
    "KINDS",
    "NO_PARENT",
    "Ancestors",
    "Axis",
    "Births",
    "Brood",
    "Census",
    "MapElites",
    "Members",
    "Objective",
    "Operator",
    "Pedigree",
    "Populations",
    "Search",
    "Verdict",
    "bin_edges",
    "is_kept",
    "logarithm",
]
