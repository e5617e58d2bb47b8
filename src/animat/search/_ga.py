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
    """Each generation is replaced, by default whole, by mutated copies of parents drawn from it."""

    kind: Literal["ga"] = "ga"
    selection: Literal["roulette", "tournament", "rank", "lexicase"] = "roulette"
    """How parents are drawn. To solve a task soonest, try lexicase."""
    tournament_size: int = Field(_TOURNAMENT_SIZE, ge=1, le=1_000)
    """Agents in each tournament."""
    population: int = Field(100, ge=1, le=1_000_000)
    """Agents in each generation."""
    elites: int = Field(0, ge=0)
    """How many of the fittest pass into the next generation unchanged. They are scored again there."""
    offspring: int | None = Field(None, ge=1)
    """For a steady state: the children in each generation, who replace the least fit. Default: all."""
    parent_scalar: float | None = Field(None, gt=0, lt=1)
    """In rank selection, an agent's chance over the next fitter one's. Default: chances rise evenly."""
    mutate_crossed: bool = True
    """Whether a child of two parents is mutated too."""

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.tournament_size != _TOURNAMENT_SIZE and self.selection != "tournament":
            problem = 'would have no effect. Leave it out, or set selection = "tournament".'
            raise SettingsError(("tournament_size",), problem)
        for name, is_idle, remedy in (
            ("parent_scalar", self.parent_scalar and self.selection != "rank", 'set selection = "rank"'),
            ("mutate_crossed", not (self.mutate_crossed or self.crossover), "set crossover above 0"),
            (
                "elites",
                self.elites and self.offspring,
                "leave out offspring, under which the fittest stay anyway",
            ),
        ):
            if is_idle:
                raise SettingsError((name,), f"would have no effect. Leave it out, or {remedy}.")
        if (self.offspring or 0) >= self.population:
            problem = (
                f"this replaces everyone. Leave it out, or give fewer than the population, {self.population}."
            )
            raise SettingsError(("offspring",), problem)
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
    def is_simple(self) -> bool:
        """Whether it is the GA that the schema theorem is about."""
        return self.selection == "roulette" and not (self.elites or self.offspring)

    @property
    def brood_size(self) -> int:
        return self.offspring or self.population

    @property
    def founder_count(self) -> int:
        return self.population

    @property
    def room(self) -> int:
        return self.population

    def shortened(self) -> Self:
        small = {"population": 2, "elites": min(self.elites, 1), "offspring": self.offspring and 1}
        return super().shortened().model_copy(update=small)

    def populations(self, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> "_Generations":
        return (_SteadyState if self.offspring else _Generations)(self, encoding, seeds, saved)

    def select(self, verdict: Verdict, keys: Array) -> Array:
        """The position of each child's parent, `[run, child]`, given a random key for each run."""
        if self.selection == "lexicase":
            return lexicase(verdict.case_scores, keys)
        if self.selection == "tournament":
            return tournament(verdict.log_fitness, keys, self.tournament_size)
        if self.selection == "rank":
            return rank(verdict.log_fitness, keys, self.parent_scalar)
        return roulette(verdict.log_fitness, keys)


class _Generations:
    def __init__(self, settings: GA, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> None:
        self._settings, self._size = settings, settings.population
        self._breeder = Breeder(encoding, seeds, settings.crossover, settings.mutate_crossed)
        self._first_agents = self._size * np.arange(len(seeds))[:, None]
        self._counts = np.full(len(seeds), self._size)
        if saved:
            ids, genomes, verdicts = zip(*map(Members.restore, saved), strict=True)
            self._ids = np.array(ids)
            self._genomes = Genomes.join(genomes)
            self._verdict = Verdict._make(map(np.array, zip(*verdicts, strict=True)))

    def ask(self, generation: int, given: Sequence[Genomes] = ()) -> Brood:
        brood = self._offspring(generation) if generation else self._breeder.founders(self._size, given)
        self._genomes, self._ids = brood.genomes, brood.ids[None].repeat(len(self._counts), axis=0)
        return brood

    def tell(self, verdict: Verdict) -> None:
        self._verdict = verdict

    def living(self, run: int) -> Array:
        return np.array(self._ids[run])

    def census(self) -> Census:
        return Census(self._verdict.scores, self._genomes.lengths.reshape(-1, self._size), self._counts)

    def save(self, run: int) -> Record:
        genomes = self._genomes.take(self._first_agents[run] + np.arange(self._size))
        return Members(self.living(run), genomes, self._verdict.of_run(run)).save()

    def _offspring(self, generation: int) -> Brood:
        count = self._settings.brood_size
        chosen = [
            self._settings.select(self._verdict, keys)[:, :count]
            for keys in self._breeder.selection_keys(generation)
        ]
        if elites := self._settings.elites:
            chosen[0][:, :elites] = (-self._verdict.log_fitness).argsort(axis=1, kind="stable")[:, :elites]
        places = [own + self._first_agents for own in chosen]
        ids = self._size + (generation - 1) * count + np.arange(count)
        parents, fitness = [self._ids.take(own) for own in places], self._verdict.log_fitness.take(places[0])
        return self._breeder.offspring(ids, self._genomes, places, parents, fitness, elites)


class _SteadyState(_Generations):
    """Children take the places of the least fit, however they do themselves; in a tie, of the oldest."""

    _newborn: Brood | None = None

    def ask(self, generation: int, given: Sequence[Genomes] = ()) -> Brood:
        if not generation:
            return super().ask(generation, given)
        self._newborn = self._offspring(generation)
        return self._newborn

    def tell(self, verdict: Verdict) -> None:
        if (brood := self._newborn) is None:
            super().tell(Verdict._make(values.copy() for values in verdict))
            return
        least = np.lexsort([self._ids, self._verdict.log_fitness])[:, : len(brood.ids)]
        runs, order = np.arange(len(least))[:, None], np.arange(self._ids.size)
        for kept, new in zip((self._ids, *self._verdict), (brood.ids, *verdict), strict=True):
            kept[runs, least] = new
        order[(least + self._first_agents).ravel()] = len(order) + np.arange(least.size)
        self._genomes = self._genomes.take(order, brood.genomes)
