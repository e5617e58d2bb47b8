"""The settings of one kind of run."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from animat import brains, own_code, search, tasks
from animat.brains import Brain
from animat.errors import SettingsError, inside
from animat.problems import Cases
from animat.search import GA, Objective, Search
from animat.settings import Family, Settings
from animat.tasks import Task

MAX_RUNS = 1_000_000

FAMILIES: dict[str, Family[Any]] = {"task": tasks.FAMILY, "brain": brains.FAMILY, "search": search.FAMILY}
"""The tables that have a `kind`."""

_AnyTask = Annotated[SerializeAsAny[Task], BeforeValidator(tasks.FAMILY.build)]
_AnyBrain = Annotated[SerializeAsAny[Brain], BeforeValidator(brains.FAMILY.build)]
_AnySearch = Annotated[SerializeAsAny[Search], BeforeValidator(search.FAMILY.build)]


class Record(Settings):
    """What is kept of each run. The first and the last generation always are."""

    every: int = Field(1, ge=1)
    """Keep the line of descent and the population's statistics at multiples of this generation."""
    genomes_every: int | None = Field(None, ge=1)
    """Keep the ancestors' genomes, which take most of the disk, at multiples of this. Default: `every`."""

    @property
    def genome_interval(self) -> int:
        return self.genomes_every or self.every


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

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        with inside("task"):
            self.task.check()
        with inside("cases"):
            self.cases.check(self.task)
        augment = self.objective.augment
        for lack, lacking, remedy in (
            ("memory", not self.brain.hidden, "Raise brain.hidden"),
            (
                "concepts",
                augment != "memory_entropy" and not self.task.concept_values,
                "Name some in the task",
            ),
        ):
            if lacking and self.objective.measures:
                problem = (
                    f"would have no effect, as {augment} is 0 without {lack}. {remedy}, or do not augment."
                )
                raise SettingsError(("objective", "augment"), problem)
        with inside("objective"):
            self.objective.ceiling_for(self.r_max, self.brain.hidden)
        return self

    @property
    def r_max(self) -> float:
        """The most that R can be, in bits."""
        return min(sum(map(math.log2, self.task.concept_values.values())), self.brain.hidden)


def own_parts(settings: Any) -> Iterator[Any]:
    """The user's classes and functions in some settings."""
    if isinstance(settings, Settings):
        if own_code.is_own(type(settings)):
            yield type(settings)
        for name in type(settings).model_fields:
            yield from own_parts(getattr(settings, name))
    elif callable(settings):
        yield settings
