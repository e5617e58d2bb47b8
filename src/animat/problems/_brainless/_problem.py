"""What every problem that needs no brain provides."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from animat.genomes import Encoding, Genomes
from animat.kernels import Array, Ragged
from animat.kernels.records import Record
from animat.problems._register import Register
from animat.settings import Component
from animat.tasks import Trials


class Problem(Component):
    """Genomes of one length, each scored for itself."""

    goal: float | None = None
    """The score that counts as solving it. By default none does, but for OneMax's top score."""

    reports: ClassVar[tuple[str, ...]] = ()

    # To a search it is a task of one case. Whatever chance it has comes from each genome's own key.
    cases: ClassVar[int] = 1
    involves_chance: ClassVar[bool] = False
    loss: ClassVar[None] = None

    @abstractmethod
    def genomes(self) -> Encoding: ...

    @abstractmethod
    def judge(self, genomes: Genomes, keys: Array) -> Record:
        """The `score` of each genome, given a random key for each, and each of the `reports`."""

    @abstractmethod
    def solutions(self, genomes: Genomes) -> Array:
        """What each genome stands for."""

    def check(self) -> None:
        """Refuse what shows only once the problem is put to use."""

    def solved(self, scores: Array) -> Array:
        return scores >= (np.inf if self.goal is None else self.goal)

    def merit(self, scores: Array, cases: int) -> Array:
        return scores

    def withheld(self, scheme: str, share: float) -> None:
        return None


class Judge:
    """Stands for an `Evaluator`. Every genome is scored, as few are met twice."""

    def __init__(self, problem: Problem, measures: Sequence[Any]) -> None:
        self._problem, self._names, self._register = problem, ("score", *measures), Register(0)

    def __call__(self, genomes: Genomes, trials: Trials, keys: Array) -> Record:
        found = self._problem.judge(genomes, keys) | {"genome_length": genomes.lengths}
        numbers, _ = self._register.number(_words(genomes), trials.worlds.astype(np.uint64))
        nothing = np.empty((len(genomes), 0))
        return {**{name: found[name] for name in self._names}, "case_scores": nothing, "network": numbers}


def _words(genomes: Genomes) -> Ragged:
    sites = genomes.values.reshape(len(genomes), -1)
    if sites.dtype != np.uint8:
        return Ragged.of_rows(sites.view(np.uint64))
    words = np.zeros((len(sites), -(-sites.shape[1] // 64) * 8), np.uint8)
    words[:, : -(-sites.shape[1] // 8)] = np.packbits(sites, axis=1)
    return Ragged.of_rows(words.view(np.uint64))
