"""What the settings of all runs of a search have in common, whatever its genomes are scored on."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, SerializeAsAny

from animat import search
from animat.errors import SettingsError, inside
from animat.evolution._setups._base import BaseSetup, Shape
from animat.evolution._setups._record import Record
from animat.genomes import Encoding, Genomes, Schema
from animat.kernels import Array
from animat.measures import Choice, Sizes
from animat.problems import Evaluate, Problem, Training
from animat.search import Objective, Search
from animat.tasks import Task

AnySearch = Annotated[SerializeAsAny[Search], BeforeValidator(search.FAMILY.build), search.FAMILY]

# Enough agents to hide the cost of Python's step, and few enough for their genomes to stay in the cache.
_AGENTS_PER_BATCH = 800

# An archive is far larger than its brood, and is saved with every segment.
_MEMBERS_PER_BATCH = 6_000


class SearchSetup(BaseSetup):
    # A subclass gives these as settings, in the order that reads best.
    if TYPE_CHECKING:
        search: Search
        objective: Objective
        record: Record

    @property
    @abstractmethod
    def encoding(self) -> Encoding: ...

    @property
    @abstractmethod
    def judge(self) -> Task | Problem:
        """What says which scores are `solved`, and what their `merit` is."""

    @property
    @abstractmethod
    def sizes(self) -> Sizes: ...

    @property
    @abstractmethod
    def always_recorded(self) -> Sequence[str]: ...

    @abstractmethod
    def evaluator(self, measures: Sequence[Choice] = (), by_case: bool = False) -> Evaluate: ...

    @abstractmethod
    def training(self, seeds: Array) -> Training: ...

    @abstractmethod
    def describe(self, genomes: Genomes) -> dict[str, Array]:
        """What results say of the make-up of each."""

    @abstractmethod
    def _check_measures(self, choices: Sequence[Choice], key: tuple[str, ...], selected: bool) -> None: ...

    @property
    def involves_chance(self) -> bool:
        """Whether an agent's memory can hold random bits."""
        return False

    @property
    def followed(self) -> Objective:
        """The objective as selection follows it."""
        return self.objective.resolved(self.involves_chance)

    @property
    def proofs(self) -> Sequence[Self]:
        """The settings on which an agent whose score is `solved` must solve too."""
        return ()

    @property
    def schemas(self) -> Sequence[Schema]:
        """Those to count in every generation."""
        return ()

    @property
    def phases(self) -> Sequence[Self]:
        """The settings before the first of the stages, and then in each."""
        return [self]

    @property
    def stage_starts(self) -> list[int]:
        return []

    def trains_otherwise(self, other: Self) -> bool:
        return False

    @property
    def shape(self) -> Shape:
        sizes = self.sizes
        return Shape(
            int(sizes.sensors), int(sizes.actions), self.search.founder_count, self.search.brood_size
        )

    @property
    def runs_at_once(self) -> int:
        return math.ceil(
            min(_AGENTS_PER_BATCH / self.search.brood_size, _MEMBERS_PER_BATCH / self.search.room)
        )

    @property
    def bytes_needed(self) -> float:
        members = min(self.runs_at_once, self.replicates) * max(self.search.room, self.search.founder_count)
        return members * self._bytes_per_member()

    def _bytes_per_member(self) -> int:
        return self.encoding.working_bytes

    def shortened(self) -> list[Self]:
        return [phase.model_copy(update={"search": self.search.shortened()}) for phase in self.phases]

    @property
    def recorded(self) -> list[Choice]:
        """The measures that results have columns for: whatever is selected on is among them."""
        augmenting = (choice for phase in self.phases for choice in phase.followed.measures)
        return list(
            dict.fromkeys([*self.always_recorded, *augmenting, *self.search.measures, *self.record.measures])
        )

    def stage_numbers(self, generations: Any) -> Array:
        """For each generation, its position in `phases`."""
        return np.asarray(np.searchsorted(self.stage_starts, generations, "right"))

    def at(self, generation: int) -> Self:
        return self.phases[int(self.stage_numbers(generation))]

    def end_of_stage(self, generation: int) -> int:
        return next((start - 1 for start in self.stage_starts if start > generation), self.search.generations)

    def stops_when_solved(self, generation: int) -> bool:
        """Only the last task counts."""
        if not self.search.stop_when_solved:
            return False
        now, *later = self.phases[int(self.stage_numbers(generation)) :]
        return not any(map(now.trains_otherwise, later))

    def _check_search(self, judge: str) -> None:
        """`judge` names its table."""
        typed = self.objective.resolved(chance=False)  # So that an error about R names R.
        for key, choices, selected in (
            (("objective", "augment"), typed.measures, True),
            (("search", "axes"), self.search.measures, True),
            (("record", "measures"), self.record.measures, False),
        ):
            self._check_measures(choices, key, selected)
        with inside("objective"):
            self.followed.factors(self.sizes)
        if self.search.stop_when_solved and not self.judge.solved(np.array([np.finfo(float).max])):
            problem = f"would have no effect, as no score solves this {judge}. Give the {judge} a goal."
            raise SettingsError(("search", "stop_when_solved"), problem)

    def _check_crossover(self, holder: Any, *key: str) -> None:
        """`holder` is the table at this key, which may have a setting `crossover`."""
        usual = type(holder).model_fields["crossover"].default if hasattr(holder, "crossover") else None
        if getattr(holder, "crossover", None) != usual and not getattr(self.search, "crossover", 0):
            problem = "would have no effect. Leave it out, or set search.crossover above 0."
            raise SettingsError((*key, "crossover"), problem)
