"""Every measure of an agent that can be selected on, mapped or recorded, by name."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from animat import own_code
from animat.kernels import Array
from animat.measures._graphs import connectivity, diameter
from animat.measures._states import States
from animat.settings import word_or_function

# The dissertation gives no Smax. This is the top of its map, in chapter 6.
SMEAREDNESS_CEILING = 18.0


class Sizes(NamedTuple):
    """What the ranges of the measures follow from. Concepts are in bits."""

    sensors: int
    actions: int
    hidden: int
    concepts: float
    irrelevant: float
    longest_genome: int

    @property
    def nodes(self) -> int:
        return self.sensors + self.actions + self.hidden

    @property
    def r_max(self) -> float:
        return min(self.concepts, self.hidden)


class Measure(NamedTuple):
    """A function of one source, for a batch of agents.

    Attributes:
        source: `states` are sensors, concepts and memory. `node_steps` and `sensor_steps` pair each step with
            the next, and `reflexes` pair the sensors with the actions that follow.
        needs: The `Sizes` without which it is 0 for every agent.
    """

    source: Literal["states", "node_steps", "sensor_steps", "reflexes", "links", "lengths"]
    of: Callable[[Any], Array]
    ceiling: Callable[[Sizes], float]
    needs: tuple[str, ...] = ()


def _of_concepts(of: Callable[[States], Array], ceiling: float | None = None) -> Measure:
    return Measure("states", of, lambda sizes: ceiling or sizes.r_max, ("hidden", "concepts"))


CATALOGUE = {
    "R": _of_concepts(States.representation),
    "R_floor": _of_concepts(States.representation_floor),
    "R_above_floor": _of_concepts(States.representation_above_floor),
    "Sn": _of_concepts(States.node_smearedness, SMEAREDNESS_CEILING),
    "Sc": _of_concepts(States.concept_smearedness, SMEAREDNESS_CEILING),
    "R_irrelevant": Measure(
        "states",
        States.irrelevant_representation,
        lambda sizes: min(sizes.irrelevant, sizes.hidden),
        ("hidden", "irrelevant"),
    ),
    "memory_entropy": Measure("states", States.memory_entropy, lambda sizes: sizes.hidden, ("hidden",)),
    "phi_atomic": Measure("node_steps", States.integration, lambda sizes: sizes.nodes),
    "predictive_sensors": Measure(
        "sensor_steps", States.representation, lambda sizes: sizes.sensors, ("sensors",)
    ),
    "predictive_motors": Measure(
        "reflexes", States.representation, lambda sizes: min(sizes.sensors, sizes.actions), ("sensors",)
    ),
    "diameter": Measure("links", diameter, lambda sizes: sizes.nodes),
    "connectivity": Measure("links", connectivity, lambda _: 1),
    "sparseness": Measure("links", lambda links: 1 - connectivity(links), lambda _: 1),
    "genome_length": Measure("lengths", lambda lengths: lengths, lambda sizes: sizes.longest_genome),
}

MEASURES = "R", "R_floor", "Sn", "Sc"
"""The measures that all results report."""

Choice = Annotated[str | Callable[..., Any], *word_or_function(*CATALOGUE, other_words=True)]
"""A setting that names one of the `CATALOGUE`, something that the task reports, or a user's function."""


def column_of(choice: Choice) -> str:
    """The name under which a measure is found in tables, also from how a folder stores the choice."""
    return (choice if isinstance(choice, str) else own_code.name_of(choice)).rpartition(":")[2]
