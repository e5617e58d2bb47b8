"""What every search provides."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

from pydantic import Field

from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.kernels.records import Record
from animat.kernels.streams import Purpose, stream_keys
from animat.settings import Component

NO_PARENT = -1


class Brood(NamedTuple):
    """The agents born in one generation of several runs.

    Attributes:
        genomes: Those of the first run, then those of the second, and so on.
        ids: Birth numbers, the same in every run. They count a run's evaluations from 0.
        parents: The birth number of each one's parent, `[run, agent]`.
    """

    genomes: Genomes
    ids: Array
    parents: Array


class Verdict(NamedTuple):
    """How a brood did.

    Attributes:
        log_fitness: `[run, agent]`.
        case_scores: `[run, agent, case]`, with no cases unless the search `wants_cases`. The bonus of
            augmentation follows as one more case.
    """

    log_fitness: Array
    case_scores: Array


class Populations(Protocol):
    """Several runs of one search, which advance in step and never affect each other."""

    def ask(self, generation: int) -> Brood:
        """The agents to evaluate. Generations are asked for in order, and generation 0 is the founders."""
        ...

    def tell(self, verdict: Verdict) -> None:
        """Take the evaluation of the last brood."""
        ...

    def living(self, run: int) -> Array:
        """The birth numbers of the agents that may still have offspring."""
        ...

    def fittest(self, run: int) -> int:
        """The birth number of the living agent that selection rates highest; in a tie, the first born."""
        ...

    def save(self, run: int) -> Record:
        """All that one run needs to go on."""
        ...


class Search(Component):
    """A way to choose which genomes to try next."""

    generations: int = Field(2_000, ge=0, le=100_000_000)
    """Generations after the founders, who are generation 0."""

    @property
    @abstractmethod
    def brood_size(self) -> int:
        """How many agents one run evaluates in a generation."""

    @property
    def wants_cases(self) -> bool:
        """Whether it must be told the score on each case."""
        return False

    def shortened(self) -> Self:
        """The least work that goes through every step of this search."""
        return self.model_copy(update={"generations": 1})

    @abstractmethod
    def populations(self, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> Populations:
        """A run for each seed: new ones, or where `saved` is not empty, those that were saved."""


def birth_keys(seeds: Array, ids: Array) -> Array:
    """The random keys that make these agents of these runs, `[run * agent]`."""
    return stream_keys(seeds, Purpose.BIRTH, ids)
