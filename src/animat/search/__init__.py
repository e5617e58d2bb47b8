"""Searches, and the objective that they follow. They know no brain and no task."""

from animat.search._breeding import NEUTRAL, NO_PARENT, Brood, Operator, is_mutant
from animat.search._ga import GA
from animat.search._map_elites import Axis, MapElites, bin_edges
from animat.search._netcrawler import Netcrawler
from animat.search._objective import Objective, logarithm
from animat.search._pedigree import Ancestors, Births, Pedigree, is_kept
from animat.search._search import Census, Members, Populations, Search, Verdict
from animat.settings import Family

KINDS: dict[str, type[Search]] = {"ga": GA, "map-elites": MapElites, "netcrawler": Netcrawler}
"""Every search by its kind; the first is the default."""

FAMILY = Family(Search, KINDS, "animat.search.Search")  # type: ignore[type-abstract]

__all__ = [
    "FAMILY",
    "GA",
    "KINDS",
    "NEUTRAL",
    "NO_PARENT",
    "Ancestors",
    "Axis",
    "Births",
    "Brood",
    "Census",
    "MapElites",
    "Members",
    "Netcrawler",
    "Objective",
    "Operator",
    "Pedigree",
    "Populations",
    "Search",
    "Verdict",
    "bin_edges",
    "is_kept",
    "is_mutant",
    "logarithm",
]
