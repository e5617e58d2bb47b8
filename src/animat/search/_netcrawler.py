"""The netcrawler (Barnett, 2001): one agent that drifts along neutral networks."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field

from animat.genomes import Encoding, Genomes, NamedOperators
from animat.kernels import Array
from animat.kernels.records import Record
from animat.kernels.streams import uniforms
from animat.search._breeding import NEUTRAL, Breeder, Brood
from animat.search._search import Census, Members, Search, Verdict

_MUTANTS_PER_ESTIMATE = 100
_LEAST_SHARE = 0.02
_MOST_CHANGE = 2.0

# What a run keeps beside its agent: how far that is below the best so far, the mean number of mutations,
# and how many mutants have counted since it last changed, and how many of those were neutral.
_SLACK, _MUTATIONS, _COUNTED, _NEUTRAL = range(4)


class Netcrawler(Search):
    """Each generation is one mutant, which takes its parent's place unless it is less fit.

    The number of mutations is steered so that a share 1/e of the mutants is neutral.
    """

    kind: Literal["netcrawler"] = "netcrawler"
    founders: int = Field(1, ge=1, le=1_000_000)
    """Agents in generation 0, of whom the fittest goes on."""
    mutations: float = Field(1.0, ge=1, le=1e6)
    """Mutations in each mutant, at first. A fraction is rounded at random."""
    adaptive: bool = True
    """Whether that number is steered."""
    tolerance: float = Field(NEUTRAL, ge=0, le=1)
    """A mutant is neutral if its fitness is within this share of the best so far."""

    @property
    def brood_size(self) -> int:
        return 1

    @property
    def founder_count(self) -> int:
        return self.founders

    @property
    def uses_ratios(self) -> bool:
        return self.tolerance > 0

    @property
    def keeps_its_luck(self) -> bool:
        return True

    def shortened(self) -> Self:
        return super().shortened().model_copy(update={"founders": 2})

    def populations(self, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> "_Crawlers":
        return _Crawlers(self, encoding, seeds, saved)


class _Crawlers:
    def __init__(
        self, settings: Netcrawler, encoding: Encoding, seeds: Array, saved: Sequence[Record]
    ) -> None:
        self._settings, self._breeder, self._runs = settings, Breeder(encoding, seeds), np.arange(len(seeds))
        self._named = encoding if isinstance(encoding, NamedOperators) else None
        self._steering = np.zeros((4, len(seeds)))
        self._steering[_MUTATIONS] = settings.mutations
        if saved:
            ids, genomes, verdicts = zip(*map(Members.restore, saved), strict=True)
            self._ids, self._genomes = np.array(ids), Genomes.join(genomes)
            self._scores, self._fitness = (
                np.array([verdict[field] for verdict in verdicts]) for field in range(2)
            )
            self._steering = np.array([record["steering"] for record in saved]).T.copy()

    def ask(self, generation: int, given: Sequence[Genomes] = ()) -> Brood:
        self._generation, breeder = generation, self._breeder
        if not generation:
            self._brood = breeder.founders(self._settings.founders, given)
            return self._brood
        counts = (
            self._steering[_MUTATIONS] + uniforms(breeder.selection_keys(generation)[0], 1)[:, 0]
        ).astype(np.int64)
        birth = np.array([self._settings.founders + generation - 1])
        self._brood = breeder.mutants(birth, self._genomes, self._ids, self._fitness, counts)
        return self._brood

    def tell(self, verdict: Verdict) -> None:
        brood, runs = self._brood, self._runs
        if not self._generation:
            best = verdict.log_fitness.argmax(axis=1)
            self._ids, self._genomes = brood.ids[best, None], brood.genomes.take(runs * len(brood.ids) + best)
            self._scores = verdict.scores[runs, best, None]
            self._fitness = verdict.log_fitness[runs, best, None]
            return
        # Against the best so far: against the parent, small losses would add up.
        gain = (verdict.log_fitness - self._fitness)[:, 0] - self._steering[_SLACK]
        if (taken := gain >= -self._settings.tolerance).any():
            self._steering[_SLACK, taken] = np.maximum(-gain[taken], 0)
            self._genomes = self._genomes.take(runs + taken * len(runs), brood.genomes)
            self._ids[taken] = brood.ids
            self._scores[taken], self._fitness[taken] = verdict.scores[taken], verdict.log_fitness[taken]
        if self._settings.adaptive:
            self._steer(taken, improved=gain > self._settings.tolerance)

    def living(self, run: int) -> Array:
        return np.array(self._ids[run])

    def census(self) -> Census:
        return Census(self._scores, self._genomes.lengths[:, None], np.ones_like(self._runs))

    def save(self, run: int) -> Record:
        verdict = Verdict(
            self._scores[run].copy(), self._fitness[run].copy(), np.empty((1, 0)), np.empty((1, 0))
        )
        members = Members(self.living(run), self._genomes.take(self._runs[run, None]), verdict)
        return members.save() | {"steering": self._steering[:, run].copy()}

    def _steer(self, taken: Array, improved: Array) -> None:
        """If a share q of mutants with u mutations is neutral, u / -ln q mutations make that share 1/e."""
        steering, counts = self._steering, np.ones(len(taken), bool)
        if self._named:  # A mutant that could not but be neutral says nothing about the landscape.
            counts[:] = self._named.applied(self._brood.genomes)[:, ~self._named.neutral_by_design].any(
                axis=1
            )
        steering[_COUNTED] += counts
        steering[_NEUTRAL] += counts & taken
        steering[_COUNTED:, improved] = 0
        if (due := steering[_COUNTED] >= _MUTANTS_PER_ESTIMATE).any():
            share = (steering[_NEUTRAL, due] / _MUTANTS_PER_ESTIMATE).clip(_LEAST_SHARE, 1 - _LEAST_SHARE)
            wanted = steering[_MUTATIONS, due] * (-1 / np.log(share)).clip(1 / _MOST_CHANGE, _MOST_CHANGE)
            steering[_MUTATIONS, due] = wanted.clip(1, self._genomes.lengths[due])
            steering[_COUNTED:, due] = 0
