"""What every search provides."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, Protocol, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from animat.errors import SettingsError
from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.kernels.records import Record, nest_ragged, nested_ragged
from animat.measures import Choice
from animat.search._breeding import Brood
from animat.settings import Component, OneOrMore


class Verdict(NamedTuple):
    """How a brood did. Each array begins `[run, agent]`.

    Attributes:
        case_scores: The score on each case, if the search `wants_cases`. Each bonus of augmentation follows
            as one more case.
        measures: The value of each of the search's `measures`.
    """

    scores: Array
    log_fitness: Array
    case_scores: Array
    measures: Array

    def of_run(self, run: int) -> "Verdict":
        return Verdict._make(values[run] for values in self)


class Members(NamedTuple):
    """The agents of one run that may still have offspring. Their verdict has no axis of runs."""

    ids: Array
    genomes: Genomes
    verdict: Verdict

    @classmethod
    def restore(cls, saved: Record) -> Self:
        verdict = Verdict._make(saved[name] for name in Verdict._fields)
        return cls(saved["ids"], nested_ragged("genomes", saved), verdict)

    def save(self) -> Record:
        return {"ids": self.ids, **nest_ragged("genomes", self.genomes), **self.verdict._asdict()}

    @property
    def ranking(self) -> Array:
        """Their positions, the fittest first; in a tie, the first born."""
        return np.lexsort([self.ids, -self.verdict.log_fitness])


class Census(NamedTuple):
    """The scores and genome lengths of the members, `[run, member]`, up to each run's count."""

    scores: Array
    lengths: Array
    counts: Array


class Populations(Protocol):
    """Several runs of one search, which advance in step and never affect each other."""

    def ask(self, generation: int, given: Sequence[Genomes] = ()) -> Brood:
        """The agents to evaluate. Generations are asked for in order, and generation 0 is the founders.

        Args:
            given: For each run, the genomes to make its founders of, in place of random ones.
        """
        ...

    def tell(self, verdict: Verdict) -> None:
        """Take the evaluation of the last brood."""
        ...

    def living(self, run: int) -> Array:
        """The birth numbers of the members."""
        ...

    def census(self) -> Census: ...

    def save(self, run: int) -> Record:
        """All that one run needs to go on: its `Members`, and whatever else this search keeps."""
        ...


def _as_text(path: Any) -> Any:
    return str(path) if hasattr(path, "__fspath__") else path


class Search(Component):
    """A way to choose which genomes to try next."""

    generations: int = Field(2_000, ge=0, le=100_000_000)
    """Generations after the founders, who are generation 0."""
    stop_when_solved: bool = False
    """Whether a run ends with the generation of its first solving agent, which is then its final agent."""
    start_from: OneOrMore[Annotated[str, BeforeValidator(_as_text)]] = ()
    """Saved agents, or one results folder, to take the founders from. Default: random founders."""
    start_condition: str | None = None
    """The folder's condition to start from. Default: the one of the same name, or the only one."""

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        if self.start_condition is not None and not self.start_from:
            problem = "would have no effect. Leave it out, or name a results folder in start_from."
            raise SettingsError(("start_condition",), problem)
        return self

    @property
    @abstractmethod
    def brood_size(self) -> int:
        """How many agents one run evaluates in each generation after the founders."""

    @property
    def founder_count(self) -> int:
        return self.brood_size

    @property
    def room(self) -> int:
        """The most members that a run can have."""
        return self.brood_size

    @property
    def wants_cases(self) -> bool:
        """Whether it must be told the score on each case."""
        return False

    @property
    def uses_ratios(self) -> bool:
        """Whether more than the order of fitness counts."""
        return False

    @property
    def keeps_its_luck(self) -> bool:
        """Whether every generation must meet the same chance events, as it is compared with earlier ones."""
        return False

    @property
    def measures(self) -> tuple[Choice, ...]:
        """What it must be told of each agent."""
        return ()

    def places(self, members: Members) -> Record:
        """For a search that keeps an archive, columns that say where in it each member is."""
        return {}

    def shortened(self) -> Self:
        """The least work that goes through every step of this search."""
        return self.model_copy(update={"generations": 1, "stop_when_solved": False})

    @abstractmethod
    def populations(self, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> Populations:
        """A run for each seed: new ones, or where `saved` is not empty, those that were saved."""


class MatingSearch(Search):
    crossover: float = Field(0.0, ge=0, le=1)
    """The chance that a child has a second parent. The genome's `crossover` says how the two are mixed."""
