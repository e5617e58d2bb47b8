"""The broods of several generations, gathered so that NumPy is called once for them all."""

import numpy as np

from animat.kernels import Array
from animat.kernels.records import Record
from animat.search import Brood

_MAX_GENERATIONS = 256
_MAX_BIRTHS = 200_000


class Window:
    """Its room is taken once: small arrays kept among the large ones of genomes fragment the heap."""

    def __init__(self, runs: int, brood_size: int) -> None:
        room = min(_MAX_GENERATIONS, max(1, _MAX_BIRTHS // (runs * brood_size)))
        self.generations: list[int] = []
        self._ids = np.empty((room, brood_size), np.int64)
        self._parents, self._networks, self._lengths = np.empty((3, room, runs, brood_size), np.int64)
        self._scores = np.empty((room, runs, brood_size))

    def add(self, generation: int, brood: Brood, found: Record) -> None:
        row, shape = len(self.generations), brood.parents.shape
        self.generations.append(generation)
        self._ids[row], self._parents[row] = brood.ids, brood.parents
        self._scores[row] = found["score"].reshape(shape)
        self._networks[row] = found["network"].reshape(shape)
        self._lengths[row] = brood.genomes.lengths.reshape(shape)

    def is_full(self) -> bool:
        return len(self.generations) == len(self._ids)

    def clear(self) -> None:
        self.generations = []

    def births(self, run: int) -> tuple[Array, Array, Array]:
        """One run's ids, parents and generations."""
        rows, brood_size = len(self.generations), self._ids.shape[1]
        return (
            self._ids[:rows].ravel(),
            self._parents[:rows, run].ravel(),
            np.repeat(self.generations, brood_size),
        )

    def statistics(self, rows: Array) -> Record:
        """Figures of the population, `[generation, run]`, for some positions in `generations`."""
        scores = self._scores[rows]
        return {
            "best_score": scores.max(axis=2),
            "mean_score": scores.mean(axis=2),
            "sd_score": scores.std(axis=2),
            "genome_length": self._lengths[rows].mean(axis=2),
            "distinct_networks": 1 + np.count_nonzero(np.diff(np.sort(self._networks[rows])), axis=2),
        }
