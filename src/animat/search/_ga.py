"""The generational genetic algorithm (dissertation, section 2.3.4)."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.kernels.records import Record, nest_ragged, nested_ragged
from animat.kernels.streams import Purpose, stream_keys
from animat.search._search import NO_PARENT, Brood, Search, Verdict, birth_keys
from animat.search._selection import lexicase, rank, roulette, tournament

_TOURNAMENT_SIZE = 5


class GA(Search):
    """Each generation is replaced whole by mutated copies of parents drawn from it."""

    kind: Literal["ga"] = "ga"
    selection: Literal["roulette", "tournament", "rank", "lexicase"] = "roulette"
    """How parents are drawn. To solve a task soonest, try lexicase."""
    tournament_size: int = Field(_TOURNAMENT_SIZE, ge=1, le=1_000)
    """Agents in each tournament."""
    population: int = Field(100, ge=1, le=1_000_000)
    """Agents in each generation."""

    @model_validator(mode="after")
    def _check_tournament(self) -> Self:
        if self.tournament_size != _TOURNAMENT_SIZE and self.selection != "tournament":
            problem = 'would have no effect. Leave it out, or set selection = "tournament".'
            raise SettingsError(("tournament_size",), problem)
        return self

    @property
    def wants_cases(self) -> bool:
        return self.selection == "lexicase"

    @property
    def brood_size(self) -> int:
        return self.population

    def shortened(self) -> Self:
        return super().shortened().model_copy(update={"population": 2})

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
        self._select, self._size = settings.select, settings.population
        self._encoding, self._seeds = encoding, seeds
        self._first_agents = self._size * np.arange(len(seeds))[:, None]
        if saved:
            self._genomes = Genomes.join([nested_ragged("genomes", record) for record in saved])
            self._verdict = Verdict(
                *(np.array([record[name] for record in saved]) for name in Verdict._fields)
            )
            self._ids = saved[0]["ids"]

    def ask(self, generation: int) -> Brood:
        ids = np.arange(generation * self._size, (generation + 1) * self._size)
        keys = birth_keys(self._seeds, ids)
        if generation == 0:
            self._genomes = self._encoding.random(keys)
            parents = np.full((len(self._seeds), self._size), NO_PARENT)
        else:
            wheels = stream_keys(self._seeds, Purpose.SELECTION, np.array([generation]))
            chosen = self._select(self._verdict, wheels)
            self._genomes = self._encoding.mutate(self._genomes, (chosen + self._first_agents).ravel(), keys)
            parents = self._ids[chosen]
        self._ids = ids
        return Brood(self._genomes, ids, parents)

    def tell(self, verdict: Verdict) -> None:
        self._verdict = verdict

    def living(self, run: int) -> Array:
        return self._ids

    def fittest(self, run: int) -> int:
        return int(self._ids[self._verdict.log_fitness[run].argmax()])

    def save(self, run: int) -> Record:
        genomes = self._genomes.take(self._first_agents[run] + np.arange(self._size))
        verdict = {name: values[run] for name, values in self._verdict._asdict().items()}
        return {"ids": self._ids, **verdict, **nest_ragged("genomes", genomes)}
