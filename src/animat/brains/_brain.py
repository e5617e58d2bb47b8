"""What every brain provides."""

from abc import abstractmethod
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np
from pydantic import Field

from animat.genomes import CircularBytes, Encoding, Genomes
from animat.kernels import Array, Ragged
from animat.settings import Component


class Activity(Protocol):
    """A batch of networks at work, each on several cases. Channels are reals if the brain is `real`."""

    @property
    def memory(self) -> Array:
        """The memory nodes after the last step; zeros before the first."""
        ...

    def set_memory(self, memory: Array) -> None:
        """Replace what the next step starts from. It has the form of `memory`."""
        ...

    def step(self, sensors: Array, running: Array) -> Array:
        """Update at least the agents listed, in order, in `running`. The actions last until the next step."""
        ...


class Networks(Protocol):
    """A batch of decoded genomes."""

    @property
    def signatures(self) -> Ragged:
        """64-bit words for each network. Two with the same words and key act and remember alike."""
        ...

    @property
    def chance(self) -> Array | None:
        """Which networks draw random numbers, if any can."""
        ...

    def take(self, indices: Array) -> Self:
        """The chosen networks."""
        ...

    def start(self, cases: int, keys: Array) -> Activity:
        """Every network, newly reset, on this many cases at once, and with a random key of its own."""
        ...


class Gate(NamedTuple):
    """A part of a network that can be knocked out. Nodes are numbered as in `Brain.links`.

    Attributes:
        inputs, outputs: Distinct nodes, less reads that always give 0 and writes that vanish.
        table: For a gate on bits that does not learn, the chance of each state of the outputs given each of
            the inputs, `[inputs, outputs]`, with the first node as the lowest bit. Any gate turns a node on.
    """

    kind: str
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    table: Array | None = None


class Brain(Component):
    """A kind of network, with the encoding that it evolves in."""

    hidden: int = Field(8, ge=0, le=4_096)
    """Nodes that keep their values from step to step: the memory that R is measured on."""
    binarize: Literal["median", "sign"] = "median"
    """Where real values are cut into bits for R: at each node's own median, or above zero."""

    @property
    def real(self) -> bool:
        """Whether sensors, actions and memory are reals. If not, they are bits."""
        return True

    @property
    def involves_chance(self) -> bool:
        """Whether any of its networks can draw random numbers."""
        return False

    @property
    def episodes_at_once(self) -> int:
        """The most that one `Activity` is given. More would spare steps in Python, and take more memory."""
        return 1 << 14

    @abstractmethod
    def encoding(self, sensors: int, actions: int) -> Encoding:
        """The genomes of this brain, for a task with this many sensors and actions."""

    @abstractmethod
    def decode(self, genomes: Genomes, sensors: int, actions: int) -> Networks:
        """The network of each genome."""

    def links(self, genomes: Genomes, sensors: int, actions: int) -> Array:
        """Whether one node's value before a step goes into another's after it, `[agent, source, target]`.

        Nodes are the sensors, the actions and the hidden nodes. Unless a brain says more, every sensor and
        hidden node is linked to every action and hidden node.
        """
        nodes = sensors + actions + self.hidden
        links = np.zeros((len(genomes), nodes, nodes), bool)
        links[:, :sensors, sensors:] = links[:, sensors + actions :, sensors:] = True
        return links

    def describe(self, genomes: Genomes, sensors: int, actions: int) -> dict[str, Array]:
        """Counts for the results, such as that of the gates: a whole number for each genome."""
        return {}

    def list_gates(self, genome: Genomes, sensors: int, actions: int) -> list[Gate]:
        """For a batch of one genome: its gates, working or not, in the genome's order."""
        return []

    def without_gate(self, genome: Genomes, gate: int, sensors: int, actions: int) -> Networks:
        """For a batch of one genome: its network less one of `list_gates`. The others keep their luck."""
        raise IndexError(f"this brain has no gate {gate}")


class ByteBrain(Brain):
    """A brain that is read from a ring of bytes."""

    genome: CircularBytes = Field(default_factory=CircularBytes)
    """The genome and its mutations."""
