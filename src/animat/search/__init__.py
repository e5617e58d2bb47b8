"""Searches, and the objective that they follow. They know no brain and no task."""

from animat.search._breeding import (
    NEUTRAL as NEUTRAL,
    NO_PARENT as NO_PARENT,
    Brood as Brood,
    Operator as Operator,
    is_mutant as is_mutant,
)
from animat.search._ga import GA
from animat.search._map_elites import Axis, MapElites, bin_edges as bin_edges
from animat.search._netcrawler import Netcrawler
from animat.search._objective import Objective, logarithm as logarithm
from animat.search._pedigree import (
    Ancestors as Ancestors,
    Births as Births,
    Pedigree as Pedigree,
    is_kept as is_kept,
)
from animat.search._search import (
    Census as Census,
    Members as Members,
    Populations as Populations,
    Search as Search,
    Verdict as Verdict,
)
from animat.settings import Family

KINDS: dict[str, type[Search]] = {"ga": GA, "map-elites": MapElites, "netcrawler": Netcrawler}
"""Every search by its kind; the first is the default."""

FAMILY = Family(Search, KINDS, "animat.search.Search")  # type: ignore[type-abstract]

__all__ = ["GA", "Axis", "MapElites", "Netcrawler", "Objective"]
