"""The settings of a run of a search on a problem that needs no brain."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from animat import problems
from animat.errors import SettingsError, inside, suggest
from animat.evolution._setups._record import Record
from animat.evolution._setups._search import AnySearch, SearchSetup
from animat.genomes import Encoding, Genomes, Schema
from animat.kernels import Array
from animat.measures import Choice, Sizes, column_of
from animat.problems import Cases, Judge, OneMax, Problem, Training
from animat.search import GA, Objective

_AnyProblem = Annotated[SerializeAsAny[Problem], BeforeValidator(problems.FAMILY.build), problems.FAMILY]


class ProblemSetup(SearchSetup):
    """An experiment with a `[problem]` has no task and no brain: genomes are scored for themselves."""

    problem: _AnyProblem = Field(default_factory=OneMax)
    search: AnySearch = Field(default_factory=GA)
    objective: Objective = Field(default_factory=Objective)
    record: Record = Field(default_factory=Record)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        with inside("problem"):
            self.problem.check()
        self._check_search("problem")
        if self.search.wants_cases:
            raise SettingsError(
                ("search", "selection"), "a problem has no cases to select on. Choose another."
            )
        if self.search.start_from:
            raise SettingsError(
                ("search", "start_from"), "only brains can start from earlier ones. Leave it out."
            )
        self._check_crossover(self.problem, "problem")
        self._check_crossover(getattr(self.problem, "genome", None), "problem", "genome")
        return self

    def _check_measures(self, choices: Sequence[Choice], key: tuple[str, ...], selected: bool) -> None:
        for choice in (choice for choice in choices if choice not in self.problem.reports):
            hint = suggest("", self.problem.reports) if self.problem.reports else "It has only a score."
            raise SettingsError(key, f'"{column_of(choice)}" is no measure of this problem. {hint}')

    @property
    def encoding(self) -> Encoding:
        return self.problem.genomes()

    @property
    def judge(self) -> Problem:
        return self.problem

    @property
    def sizes(self) -> Sizes:
        return Sizes(0, 0, 0, 0, 0, self.encoding.longest)

    @property
    def always_recorded(self) -> Sequence[str]:
        return self.problem.reports

    @property
    def schemas(self) -> Sequence[Schema]:
        return getattr(self.problem, "tracked", ())

    def evaluator(self, measures: Sequence[Choice] = (), by_case: bool = False) -> Judge:
        return Judge(self.problem, measures)

    def training(self, seeds: Array) -> Training:
        return Training(self.problem, Cases(), seeds)

    def describe(self, genomes: Genomes) -> dict[str, Array]:
        return {"genome_length": genomes.lengths}
