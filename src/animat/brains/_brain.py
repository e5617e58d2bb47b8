"""What every brain provides."""

from abc import abstractmethod
from typing import Protocol, Self

from animat.genomes import Encoding, Genomes
from animat.kernels import Array, Ragged
from animat.settings import Component


class Activity(Protocol):
    """A batch of networks at work, each on several cases. Channels are packed, `[word, agent, case]`."""

    memory: Array
    """The memory nodes after the last step; zeros before the first."""

    def step(self, sensors: Array) -> Array:
        """Update once and return the actions, which stay valid until the next step."""
        ...


class Networks(Protocol):
    """A batch of decoded genomes."""

    @property
    def signatures(self) -> Ragged:
        """64-bit words for each network. Two with the same words have the same actions and memory."""
        ...

    def take(self, indices: Array) -> Self:
        """The chosen networks."""
        ...

    def start(self, cases: int) -> Activity:
        """Every network, newly reset, on this many cases at once."""
        ...

    def describe(self) -> dict[str, Array]:
        """Columns for the results, such as the number of gates: one value for each network."""
        ...


class Brain(Component):
    """A kind of network, with the encoding that it evolves in."""

    @property
    @abstractmethod
    def memory_nodes(self) -> int:
        """How many nodes count as memory for R."""

    @abstractmethod
    def encoding(self, sensors: int, actions: int) -> Encoding:
        """The genomes of this brain, for a task with this many sensors and actions."""

    @abstractmethod
    def decode(self, genomes: Genomes, sensors: int, actions: int) -> Networks:
        """The network of each genome."""
