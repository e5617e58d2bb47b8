"""The broods of several generations, gathered so that NumPy is called once for them all."""

import math

import numpy as np

from animat.genomes import Genomes
from animat.kernels import Array, jit
from animat.kernels.records import Record
from animat.search import Births, Brood, Census, is_kept

_MAX_GENERATIONS = 256
_MAX_BIRTHS = 200_000
_MAX_GENOME_BYTES = 16 << 20

_FIGURES = "best_score", "mean_score", "sd_score", "genome_length"


class Window:
    """Its room is taken once: small arrays kept among the large ones of genomes fragment the heap."""

    def __init__(self, runs: int, brood_size: int) -> None:
        room = min(_MAX_GENERATIONS, max(1, _MAX_BIRTHS // (runs * brood_size)))
        self._ids, self._sizes = np.empty((room, brood_size), np.int64), np.empty((room, runs), np.int64)
        self._parents, self._mates, self._operators, self._networks = np.empty(
            (4, room, runs, brood_size), np.int64
        )
        self._figures = np.empty((room, len(_FIGURES), runs))
        self.clear()

    def add(self, generation: int, brood: Brood, networks: Array, census: Census) -> None:
        row = len(self.generations)
        self.generations.append(generation)
        self._ids[row], self._parents[row], self._mates[row] = brood.ids, brood.parents, brood.mates
        self._operators[row], self._networks[row] = brood.operators, networks.reshape(brood.parents.shape)
        self._sizes[row] = census.counts
        _summarise(*census, self._figures[row])
        if is_kept(brood.operators.max()):
            self._genomes[row] = brood.genomes
            self._bytes += brood.genomes.values.nbytes

    def is_full(self) -> bool:
        return len(self.generations) == len(self._ids) or self._bytes > _MAX_GENOME_BYTES

    def clear(self) -> None:
        self.generations: list[int] = []
        self._genomes: dict[int, Genomes] = {}
        self._bytes = 0

    def births(self, run: int) -> Births:
        rows, brood_size = len(self.generations), self._ids.shape[1]
        own = (values[:rows, run].ravel() for values in (self._parents, self._mates, self._operators))
        return Births._make([self._ids[:rows].ravel(), *own, np.repeat(self.generations, brood_size)])

    def genomes(self, run: int, positions: Array) -> list[Genomes]:
        """Those of some of a run's `births` whose genomes are kept, in a batch for each generation."""
        rows, agents = np.divmod(positions, brood_size := self._ids.shape[1])
        return [
            self._genomes[row].take(run * brood_size + agents[rows == row])
            for row in np.unique(rows).tolist()
        ]

    def statistics(self, kept: Array) -> Record:
        """Figures of the population, where a mask `[generation, run]` says."""
        rows = len(self.generations)
        return {
            **{name: self._figures[:rows, index][kept] for index, name in enumerate(_FIGURES)},
            "population": self._sizes[:rows][kept],
            "distinct_networks": 1 + np.count_nonzero(np.diff(np.sort(self._networks[:rows][kept])), axis=1),
        }


@jit
def _summarise(scores: Array, lengths: Array, counts: Array, figures: Array) -> None:
    for run, count in enumerate(counts):
        best, total, sites, squares = -math.inf, 0.0, 0, 0.0
        for member in range(count):
            best = max(best, scores[run, member])
            total += scores[run, member]
            sites += lengths[run, member]
        for member in range(count):
            squares += (scores[run, member] - total / count) ** 2
        figures[0, run], figures[1, run] = best, total / count
        figures[2, run], figures[3, run] = math.sqrt(squares / count), sites / count
