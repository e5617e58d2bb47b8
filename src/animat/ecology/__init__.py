"""World AL, where agents live, learn and breed with no fitness function (Ackley and Littman, 1991)."""

from animat.ecology._genes import genome_of, weights_of
from animat.ecology._history import Census as Census, History as History
from animat.ecology._layout import INPUTS, THINGS
from animat.ecology._settings import ERL, Agents, B, Carnivores, E, Ecology as Ecology, F, L
from animat.ecology._world import World
from animat.settings import Family

KINDS: dict[str, type[Ecology]] = {"ERL": ERL, "E": E, "L": L, "F": F, "B": B}
"""Every strategy by its kind; the first is the default."""

FAMILY = Family(Ecology, KINDS, "animat.ecology.ERL")

__all__ = [
    "ERL",
    "INPUTS",
    "THINGS",
    "Agents",
    "B",
    "Carnivores",
    "E",
    "F",
    "L",
    "World",
    "genome_of",
    "weights_of",
]
