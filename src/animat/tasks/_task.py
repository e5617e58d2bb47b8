"""What every task provides."""

from abc import abstractmethod
from typing import Protocol

import numpy as np

from animat.kernels import Array
from animat.settings import Component


class Episodes(Protocol):
    """An episode under way for each agent and case. Channels are packed, `[word, agent, case]`."""

    sensors: Array
    """What each agent senses now."""
    concepts: Array
    """The facts about the world, now, that R asks the memory about."""

    def step(self, actions: Array) -> None:
        """Take the agents' actions and move the world on."""
        ...

    def scores(self) -> Array:
        """The score of each episode once it is over, `[agent, case]`; higher is better."""
        ...


class Task(Component):
    """A set of cases, each an episode in which an agent senses and acts. The score is their mean."""

    @property
    @abstractmethod
    def sensors(self) -> int:
        """How many binary sensors an agent has."""

    @property
    @abstractmethod
    def actions(self) -> int:
        """How many binary actions an agent has."""

    @property
    @abstractmethod
    def concepts(self) -> tuple[str, ...]:
        """The names of the binary concepts."""

    @property
    @abstractmethod
    def cases(self) -> int:
        """How many cases there are."""

    @property
    @abstractmethod
    def duration(self) -> int:
        """How many steps an episode lasts."""

    @abstractmethod
    def start(self, cases: Array) -> Episodes:
        """Begin an episode for each of the case numbers, `[agent, case]`."""

    def solved(self, scores: Array) -> Array:
        """Which scores count as solving the task: by default, every answer right."""
        return scores >= 1

    def merit(self, scores: Array) -> Array:
        """The exponent of fitness: by default, correct answers less incorrect ones."""
        return np.asarray(self.cases * (2 * scores - 1))
