"""The generational genetic algorithm (dissertation, section 2.3.4)."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.kernels.records import Record
from animat.search._breeding import Breeder, Brood
from animat.search._search import Census, MatingSearch, Members, Verdict
from animat.search._selection import lexicase, rank, roulette, tournament

_TOURNAMENT_SIZE = 5


class GA(MatingSearch):
    """Each generation is replaced whole by mutated copies of parents drawn from it."""

    kind: Literal["ga"] = "ga"
    selection: Literal["roulette", "tournament", "rank", "lexicase"] = "roulette"
    """How parents are drawn. To solve a task soonest, try lexicase."""
    tournament_size: int = Field(_TOURNAMENT_SIZE, ge=1, le=1_000)
    """Agents in each tournament."""
    population: int = Field(100, ge=1, le=1_000_000)
    """Agents in each generation."""
    elites: int = Field(0, ge=0)
    """How many of the fittest pass into the next generation unchanged. They are scored again there."""

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.tournament_size != _TOURNAMENT_SIZE and self.selection != "tournament":
            problem = 'would have no effect. Leave it out, or set selection = "tournament".'
            raise SettingsError(("tournament_size",), problem)
        if self.elites >= self.population:
            problem = (
                f"{self.elites} leaves no room for offspring. Give fewer than the population, "
                f"{self.population}."
            )
            raise SettingsError(("elites",), problem)
        return self

    @property
    def wants_cases(self) -> bool:
        return self.selection == "lexicase"

    @property
    def uses_ratios(self) -> bool:
        return self.selection == "roulette"

    @property
    def brood_size(self) -> int:
        return self.population

    def shortened(self) -> Self:
        return super().shortened().model_copy(update={"population": 2, "elites": min(self.elites, 1)})

    def populations(self, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> "_Generations":
        return _Generations(self, encoding, seeds, saved)

    def select(self, verdict: Verdict, keys: Array) -> Array:
        """The position of each child's parent, `[run, child]`, given a random key for each run."""
        if self.selection == "lexicase":
            return lexicase(verdict.case_scores, keys)
        if self.selection == "tournament":
            return tournament(verdict.log_fitness, keys, self.tournament_size)
        return (rank if self.selection == "rank" else roulette)(verdict.log_fitness, keys)


class _Generations:
    def __init__(self, settings: GA, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> None:
        self._settings, self._size = settings, settings.population
        self._breeder = Breeder(encoding, seeds, settings.crossover)
        self._first_agents, self._counts = (
            self._size * np.arange(len(seeds))[:, None],
            np.full(len(seeds), self._size),
        )
        if saved:
            ids, genomes, verdicts = zip(*map(Members.restore, saved), strict=True)
            self._ids: Array = ids[0]
            self._genomes = Genomes.join(genomes)
            self._verdict = Verdict._make(map(np.array, zip(*verdicts, strict=True)))

    def ask(self, generation: int, given: Sequence[Genomes] = ()) -> Brood:
        brood = self._offspring(generation) if generation else self._breeder.founders(self._size, given)
        self._genomes, self._ids = brood.genomes, brood.ids
        return brood

    def tell(self, verdict: Verdict) -> None:
        self._verdict = verdict

    def living(self, run: int) -> Array:
        return self._ids

    def census(self) -> Census:
        return Census(self._verdict.scores, self._genomes.lengths.reshape(-1, self._size), self._counts)

    def save(self, run: int) -> Record:
        genomes = self._genomes.take(self._first_agents[run] + np.arange(self._size))
        return Members(self._ids, genomes, self._verdict.of_run(run)).save()

    def _offspring(self, generation: int) -> Brood:
        chosen = [
            self._settings.select(self._verdict, keys) for keys in self._breeder.selection_keys(generation)
        ]
        if elites := self._settings.elites:
            chosen[0][:, :elites] = (-self._verdict.log_fitness).argsort(axis=1, kind="stable")[:, :elites]
        places, parents = [own + self._first_agents for own in chosen], [self._ids[own] for own in chosen]
        fitness = self._verdict.log_fitness.take(places[0])
        return self._breeder.offspring(
            self._ids + self._size, self._genomes, places, parents, fitness, elites
        )
