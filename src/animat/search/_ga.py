"""The generational genetic algorithm (dissertation, section 2.3.4)."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field

from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.kernels.records import Record, nest_ragged, nested_ragged
from animat.kernels.streams import Purpose, stream_keys
from animat.search._search import NO_PARENT, Brood, Search, birth_keys
from animat.search._selection import roulette


class GA(Search):
    """Each generation is replaced whole by mutated copies of parents drawn from it."""

    kind: Literal["ga"] = "ga"
    selection: Literal["roulette"] = "roulette"
    """How parents are drawn. Roulette draws them in proportion to fitness."""
    population: int = Field(100, ge=1, le=1_000_000)
    """Agents in each generation."""

    @property
    def brood_size(self) -> int:
        return self.population

    def shortened(self) -> Self:
        return super().shortened().model_copy(update={"population": 2})

    def populations(self, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> "_Generations":
        return _Generations(self.population, encoding, seeds, saved)


class _Generations:
    def __init__(self, size: int, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> None:
        self._size, self._encoding, self._seeds = size, encoding, seeds
        self._first_agents = size * np.arange(len(seeds))[:, None]
        if saved:
            self._genomes = Genomes.join([nested_ragged("genomes", record) for record in saved])
            self._log_fitness = np.array([record["log_fitness"] for record in saved])
            self._ids = saved[0]["ids"]

    def ask(self, generation: int) -> Brood:
        ids = np.arange(generation * self._size, (generation + 1) * self._size)
        keys = birth_keys(self._seeds, ids)
        if generation == 0:
            self._genomes = self._encoding.random(keys)
            parents = np.full((len(self._seeds), self._size), NO_PARENT)
        else:
            wheels = stream_keys(self._seeds, Purpose.SELECTION, np.array([generation]))
            chosen = roulette(self._log_fitness, wheels)
            self._genomes = self._encoding.mutate(self._genomes, (chosen + self._first_agents).ravel(), keys)
            parents = self._ids[chosen]
        self._ids = ids
        return Brood(self._genomes, ids, parents)

    def tell(self, log_fitness: Array) -> None:
        self._log_fitness = log_fitness

    def living(self, run: int) -> Array:
        return self._ids

    def fittest(self, run: int) -> int:
        return int(self._ids[self._log_fitness[run].argmax()])

    def save(self, run: int) -> Record:
        genomes = self._genomes.take(self._first_agents[run] + np.arange(self._size))
        return {"ids": self._ids, "log_fitness": self._log_fitness[run], **nest_ragged("genomes", genomes)}
