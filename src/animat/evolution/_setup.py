"""The settings of one kind of run."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from animat import brains, search, tasks
from animat.brains import Brain
from animat.errors import SettingsError
from animat.search import GA, Objective, Search
from animat.settings import Settings, chosen_from
from animat.tasks import Task

MAX_RUNS = 1_000_000

_AnyTask = Annotated[SerializeAsAny[Task], BeforeValidator(chosen_from(tasks.KINDS))]
_AnyBrain = Annotated[SerializeAsAny[Brain], BeforeValidator(chosen_from(brains.KINDS))]
_AnySearch = Annotated[SerializeAsAny[Search], BeforeValidator(chosen_from(search.KINDS))]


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
    brain: _AnyBrain = Field(default_factory=brains.Markov)
    search: _AnySearch = Field(default_factory=GA)
    objective: Objective = Field(default_factory=Objective)
    record: Record = Field(default_factory=Record)

    @model_validator(mode="after")
    def _check_effects(self) -> Self:
        if self.objective.measures and self.r_max == 0:
            raise SettingsError(
                ("objective", "augment"),
                "would have no effect, as R is 0 without memory. Raise brain.hidden, or do not augment.",
            )
        return self

    @property
    def r_max(self) -> int:
        """The most that R can be, in bits."""
        return min(len(self.task.concepts), self.brain.memory_nodes)
