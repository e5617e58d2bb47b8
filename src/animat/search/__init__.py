"""Searches, and the objective that they follow. They know no brain and no task."""

from animat.search._ga import GA
from animat.search._objective import Objective
from animat.search._pedigree import Ancestors, Pedigree
from animat.search._search import NO_PARENT, Brood, Populations, Search, Verdict
from animat.settings import Family

KINDS: dict[str, type[Search]] = {"ga": GA}
"""Every search by its kind; the first is the default."""

FAMILY = Family(Search, KINDS, "animat.search.Search")  # type: ignore[type-abstract]

__all__ = [
    "FAMILY",
    "GA",
    "KINDS",
    "NO_PARENT",
    "Ancestors",
    "Brood",
    "Objective",
    "Pedigree",
    "Populations",
    "Search",
    "Verdict",
]
