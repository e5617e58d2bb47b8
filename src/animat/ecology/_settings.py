"""The constants of world AL, and the five strategies that its agents can live by."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from animat.ecology._layout import CODING_SITES
from animat.errors import SettingsError
from animat.settings import Component, Settings

_Amount = Annotated[float, Field(ge=0, le=1e9)]
_Chance = Annotated[float, Field(ge=0, le=1)]
_Count = Annotated[int, Field(ge=0, le=100_000)]


class Agents(Settings):
    """The bodies of the agents."""

    founders: int = Field(100, ge=1, le=100_000)
    """How many there are at the start."""
    sight: int = Field(4, ge=2, le=100)
    """The cells that one sees in each of the four directions."""
    most_energy: _Amount = 30.0
    """What one can store. It dies when none is left."""
    step_cost: _Amount = 0.15
    """The energy that each step takes."""
    breeding_energy: _Amount = 22.0
    """With this much, one has a child as soon as a cell beside it is free."""
    birth_energy: _Amount = 10.0
    """What a child takes from its parent, and a founder starts with."""
    most_health: float = Field(10.0, gt=0, le=1e9)
    """Its health at birth. It dies when none is left."""
    healing: _Amount = 0.05
    """The health that returns in each step."""
    damage: _Amount = 1.5
    """The health that its attack takes."""

    @model_validator(mode="after")
    def _check_energy(self) -> Self:
        if not 0 < self.birth_energy < self.breeding_energy:
            problem = f"give more than 0, and less than breeding_energy, which is {self.breeding_energy:g}."
            raise SettingsError(("birth_energy",), problem)
        if self.birth_energy > self.most_energy:
            problem = f"a newborn could not hold its {self.birth_energy:g}. Give at least that."
            raise SettingsError(("most_energy",), problem)
        return self


class Carnivores(Agents):
    """They have no genes. Each goes for the nearest agent or corpse in sight, and otherwise wanders."""

    founders: _Count = 5
    """How many there are at the start."""
    sight: int = Field(6, ge=2, le=100)
    """The cells that one sees in each of the four directions. Plants hide nothing from it."""
    most_energy: _Amount = 20.0
    """What one can store."""
    step_cost: _Amount = 0.11
    """The energy that each step takes."""
    breeding_energy: _Amount = 14.0
    """With this much, one has a child."""
    birth_energy: _Amount = 7.0
    """What a child takes from its parent, and a newcomer starts with."""
    most_health: float = Field(15.0, gt=0, le=1e9)
    """Its health at birth."""
    damage: _Amount = 6.0
    """The health that its attack takes."""
    arrive_every: int = Field(200, ge=0, le=10**12)
    """One more comes at multiples of this step; with 0, none does."""


class Ecology(Component):
    """A walled grid of plants, trees, carnivores and agents."""

    steps: int = Field(100_000, ge=1, le=1_000_000_000)
    """A run ends after this many steps, or when the last agent dies."""
    size: int = Field(100, ge=5, le=250)
    """The cells along each side, the outer wall included."""
    walls: _Count = 200
    """Cells of wall inside."""
    wall_damage: _Amount = 5.0
    """The health that an agent loses by walking into a wall."""
    trees: _Count = 30
    """Trees at the start, and roughly ever after. Each shelters one agent."""
    tree_turnover: _Chance = 0.0005
    """The chance in each step that a tree falls, which kills an agent in it. As many grow elsewhere."""
    plants: _Count = 1_000
    """Plants at the start."""
    fewest_plants: _Count = 50
    """Below this number, plants are sown at random."""
    plant_growth: _Chance = 0.005
    """The chance in each step that a plant seeds one of the eight cells around it."""
    sprouting: _Chance = 0.001
    """The chance in each step that a seed falls on a cell from afar."""
    crowding: int = Field(1, ge=0, le=8)
    """A seed fails if more than this many plants are around it."""
    plant_energy: _Amount = 2.0
    """What eating a plant gives."""
    bites: int = Field(3, ge=1, le=255)
    """The bites in a corpse."""
    bite_energy: _Amount = 2.0
    """What each gives."""
    decay: _Chance = 0.01
    """The chance in each step that a corpse rots away."""
    agents: Agents = Field(default_factory=Agents)
    carnivores: Carnivores = Field(default_factory=Carnivores)

    @model_validator(mode="after")
    def _check_room(self) -> Self:
        plants, room = max(self.plants, self.fewest_plants), (self.size - 2) ** 2
        placed = self.walls + self.trees + plants + self.agents.founders + self.carnivores.founders
        if placed > room:
            problem = (
                f"the walls, trees, plants and founders need {placed:,} cells, and there are {room:,}. "
                "Make it larger, or start with fewer."
            )
            raise SettingsError(("size",), problem)
        return self


class B(Ecology):
    """Brownian agents, who ignore their senses and move at random."""

    kind: Literal["B"] = "B"


class _Networked(Ecology):
    wavering: float = Field(0.5, gt=0, le=1)
    """An action bit is certain once its output is half of this from 0.5, and left to chance between."""


class F(_Networked):
    """Fixed agents, who neither evolve nor learn. Founders are random, and children are exact copies."""

    kind: Literal["F"] = "F"


class _Evolving(_Networked):
    flip_rate: float = Field(1 / CODING_SITES, ge=0, le=0.5)
    """The chance that a bit flips at a birth."""
    mating_distance: int = Field(3, ge=0, le=250)
    """The mate is the nearest agent within this many cells each way. With none, a child is a clone."""


class _Learning(_Networked):
    reward_rate: _Amount = 0.5
    """The rate of learning after a step that raised the agent's evaluation."""
    punishment_rate: _Amount = 0.1
    """The rate after one that lowered it."""
    rehearsals: int = Field(20, ge=1, le=1_000)
    """The most times that one lesson is repeated."""


class E(_Evolving):
    """Evolution alone: children are crossed and mutated, and nobody learns."""

    kind: Literal["E"] = "E"


class L(_Learning):
    """Learning alone: founders are random, and children are exact copies of what their parent was born as."""

    kind: Literal["L"] = "L"


class ERL(_Evolving, _Learning):
    """Evolutionary reinforcement learning: an inherited evaluation network trains the action network."""

    kind: Literal["ERL"] = "ERL"
