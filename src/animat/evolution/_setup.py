"""The settings of one kind of run."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from animat import brains, own_code, search, tasks
from animat.brains import Brain
from animat.errors import SettingsError, inside
from animat.evolution._record import Record
from animat.genomes import DEFAULT_CROSSOVER, Encoding
from animat.kernels import Array
from animat.measures import MEASURES, Choice
from animat.problems import Cases, check_measures, sizes_of
from animat.search import GA, Objective, Search
from animat.settings import Family, Settings
from animat.tasks import Task

MAX_RUNS = 1_000_000

STAGED = "task", "cases", "objective"
"""The tables that a stage may change."""

FAMILIES: dict[str, Family[Any]] = {"task": tasks.FAMILY, "brain": brains.FAMILY, "search": search.FAMILY}
"""The tables that have a `kind`."""

_AnyTask = Annotated[SerializeAsAny[Task], BeforeValidator(tasks.FAMILY.build), tasks.FAMILY]
_AnyBrain = Annotated[SerializeAsAny[Brain], BeforeValidator(brains.FAMILY.build), brains.FAMILY]
_AnySearch = Annotated[SerializeAsAny[Search], BeforeValidator(search.FAMILY.build), search.FAMILY]


class Stage(Settings):
    """The task, cases and objective from one generation on."""

    generation: int = Field(ge=1)
    task: _AnyTask
    cases: Cases
    objective: Objective


class Setup(Settings):
    """The settings of one condition at one point of the sweep."""

    seed: int = Field(1, ge=0)
    """Every run's random numbers follow from this, its condition, its swept values and its replicate."""
    replicates: int = Field(10, ge=1, le=MAX_RUNS)
    """Independent runs of each condition at each point of the sweep."""
    task: _AnyTask = Field(default_factory=tasks.BlockCatching)
    cases: Cases = Field(default_factory=Cases)
    brain: _AnyBrain = Field(default_factory=brains.Markov)
    search: _AnySearch = Field(default_factory=GA)
    objective: Objective = Field(default_factory=Objective)
    record: Record = Field(default_factory=Record)
    stages: tuple[Stage, ...] = ()
    """Each `[[stages]]` has a `generation`, and changes `task`, `cases` or `objective` from then on."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        with inside("task"):
            self.task.check()
        with inside("cases"):
            self.cases.check(self.task)
        with inside("brain"):
            sizes = sizes_of(self.brain, self.task)
        for key, choices, selected in (
            (("objective", "augment"), self.objective.measures, True),
            (("search", "axes"), self.search.measures, True),
            (("record", "measures"), self.record.measures, False),
        ):
            check_measures(choices, self.brain, self.task, key, selected)
        with inside("objective"):
            self.objective.factors(sizes)
        if self.search.stop_when_solved and not self.task.solved(np.array([np.finfo(float).max])):
            problem = "would have no effect, as no score solves this task. Give the task a goal."
            raise SettingsError(("search", "stop_when_solved"), problem)
        if self.search.keeps_its_luck and self.cases.subset:
            problem = "this search compares each agent with an earlier one, on the same cases. Leave it out."
            raise SettingsError(("cases", "subset"), problem)
        mixing = getattr(getattr(self.brain, "genome", None), "crossover", DEFAULT_CROSSOVER)
        if mixing != DEFAULT_CROSSOVER and not getattr(self.search, "crossover", 0):
            problem = "would have no effect. Leave it out, or set search.crossover above 0."
            raise SettingsError(("brain", "genome", "crossover"), problem)
        return self

    @property
    def encoding(self) -> Encoding:
        return self.brain.encoding(self.task.sensors, self.task.actions)

    @property
    def phases(self) -> list["Setup"]:
        """The settings before the first of the stages, and then in each."""
        changes = [{name: getattr(stage, name) for name in STAGED} for stage in self.stages]
        return [self.model_copy(update={**change, "stages": ()}) for change in ({}, *changes)]

    @property
    def recorded(self) -> list[Choice]:
        """The measures that results have columns for: whatever is selected on is among them."""
        augmenting = (choice for phase in self.phases for choice in phase.objective.measures)
        return list(dict.fromkeys([*MEASURES, *augmenting, *self.search.measures, *self.record.measures]))

    def stage_numbers(self, generations: Any) -> Array:
        """For each generation, its position in `phases`."""
        return np.asarray(np.searchsorted([stage.generation for stage in self.stages], generations, "right"))

    def at(self, generation: int) -> "Setup":
        return self.phases[int(self.stage_numbers(generation))]

    def end_of_stage(self, generation: int) -> int:
        ends = (stage.generation - 1 for stage in self.stages if stage.generation > generation)
        return next(ends, self.search.generations)

    def trains_otherwise(self, other: "Setup") -> bool:
        return (self.task, self.cases) != (other.task, other.cases)

    def stops_when_solved(self, generation: int) -> bool:
        """Only the last task counts."""
        if not self.search.stop_when_solved:
            return False
        now, *later = self.phases[int(self.stage_numbers(generation)) :]
        return not any(map(now.trains_otherwise, later))


def own_parts(settings: Any) -> Iterator[Any]:
    """The user's classes and functions in some settings."""
    if isinstance(settings, Settings):
        if own_code.is_own(type(settings)):
            yield type(settings)
        for name in type(settings).model_fields:
            yield from own_parts(getattr(settings, name))
    elif isinstance(settings, tuple):
        for item in settings:
            yield from own_parts(item)
    elif callable(settings):
        yield settings
