"""The settings of a run in which brains evolve on a task."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from animat import brains, tasks
from animat.brains import Brain
from animat.errors import SettingsError, inside
from animat.evolution._setups._record import Record
from animat.evolution._setups._search import AnySearch, SearchSetup
from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.measures import MEASURES, Choice, Sizes
from animat.problems import Cases, Evaluator, Training, check_measures, describe, encoding_for, sizes_of
from animat.search import GA, Objective
from animat.settings import Settings
from animat.tasks import Task

STAGED = "task", "cases", "objective"
"""The tables that a stage may change."""

_MAX_SAMPLES = 1_000_000_000
_BYTES_PER_SAMPLE, _BYTES_PER_CASE_SCORE = 32, 32

_AnyTask = Annotated[SerializeAsAny[Task], BeforeValidator(tasks.FAMILY.build), tasks.FAMILY]
_AnyBrain = Annotated[SerializeAsAny[Brain], BeforeValidator(brains.FAMILY.build), brains.FAMILY]


class Stage(Settings):
    """The task, cases and objective from one generation on."""

    generation: int = Field(ge=1)
    task: _AnyTask
    cases: Cases
    objective: Objective


class Setup(SearchSetup):
    """The settings of one condition at one point of the sweep."""

    task: _AnyTask = Field(default_factory=tasks.BlockCatching)
    cases: Cases = Field(default_factory=Cases)
    brain: _AnyBrain = Field(default_factory=brains.Markov)
    search: AnySearch = Field(default_factory=GA)
    objective: Objective = Field(default_factory=Objective)
    record: Record = Field(default_factory=Record)
    stages: tuple[Stage, ...] = ()
    """Each `[[stages]]` has a `generation`, and changes `task`, `cases` or `objective` from then on."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        with inside("task"):
            self.task.check()
            if (samples := self.task.cases * self.task.duration) > _MAX_SAMPLES:
                problem = f"its cases have {samples:,} steps in all, and the limit is {_MAX_SAMPLES:,}."
                raise SettingsError((), f"{problem} Use fewer cases, or shorter ones.")
        with inside("cases"):
            self.cases.check(self.task)
        with inside("brain"):
            encoding_for(self.brain, self.task, self.cases)
        if (dt := getattr(self.task, "dt", None)) and getattr(self.brain, "dt", dt) != dt:
            problem = (
                f"the task's is {dt:g}, so the brain would run at another pace than its body. Give both "
                "the same."
            )
            raise SettingsError(("brain", "dt"), problem)
        self._check_search("task")
        if self.search.keeps_its_luck and self.cases.subset:
            problem = "this search compares each agent with an earlier one, on the same cases. Leave it out."
            raise SettingsError(("cases", "subset"), problem)
        self._check_crossover(getattr(self.brain, "genome", None), "brain", "genome")
        return self

    def _check_measures(self, choices: Sequence[Choice], key: tuple[str, ...], selected: bool) -> None:
        check_measures(choices, self.brain, self.task, key, selected)

    @property
    def encoding(self) -> Encoding:
        return encoding_for(self.brain, self.task, self.cases)

    @property
    def judge(self) -> Task:
        return self.task

    @property
    def involves_chance(self) -> bool:
        return self.task.involves_chance or self.brain.involves_chance

    @property
    def sizes(self) -> Sizes:
        return sizes_of(self.brain, self.task)

    @property
    def always_recorded(self) -> Sequence[str]:
        return *MEASURES, *(phase.task.loss for phase in self.phases if phase.task.loss)

    @property
    def bytes_needed(self) -> float:
        """One agent's episodes are recorded whole."""
        recorded = (phase.task for phase in self.phases if phase.task.concept_values)
        samples = max((task.cases * task.duration for task in recorded), default=0)
        return super().bytes_needed + samples * (_BYTES_PER_SAMPLE + 4 * self.brain.hidden * self.brain.real)

    def _bytes_per_member(self) -> int:
        return super()._bytes_per_member() + self.search.wants_cases * _BYTES_PER_CASE_SCORE * self.task.cases

    def evaluator(self, measures: Sequence[Choice] = (), by_case: bool = False) -> Evaluator:
        return Evaluator(self.brain, self.task, measures, by_case)

    def training(self, seeds: Array) -> Training:
        return Training(self.task, self.cases, seeds)

    def describe(self, genomes: Genomes) -> dict[str, Array]:
        return describe(self.brain, self.task, genomes)

    @property
    def proofs(self) -> list[Self]:
        return [self.model_copy(update={"task": proof}) for proof in self.task.proofs]

    @property
    def phases(self) -> list[Self]:
        changes = [{name: getattr(stage, name) for name in STAGED} for stage in self.stages]
        return [self.model_copy(update={**change, "stages": ()}) for change in ({}, *changes)]

    @property
    def stage_starts(self) -> list[int]:
        return [stage.generation for stage in self.stages]

    def trains_otherwise(self, other: Self) -> bool:
        return (self.task, self.cases) != (other.task, other.cases)
