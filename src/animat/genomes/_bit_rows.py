"""Bit strings that are crossed only between rows, so that what a row codes for stays whole."""

from typing import Any, Literal

import numpy as np

from animat.genomes._crossover import Crossover, from_mate
from animat.genomes._encoding import BY_RATE, Genomes
from animat.genomes._vectors import Bits
from animat.kernels import Array
from animat.kernels.streams import uniforms


class BitRows:
    def __init__(
        self, rows: int, width: int, flip_rate: float, crossover: Crossover | Literal["one-row"]
    ) -> None:
        self.rows, self.longest, self._crossover = rows, rows * width, crossover
        self._bits = Bits(bits=1, flip_rate=flip_rate).encoding(self.longest)

    @property
    def working_bytes(self) -> int:
        return self._bits.working_bytes

    def random(self, keys: Array) -> Genomes:
        return self._bits.random(keys)

    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes:
        return self._bits.mutate(genomes, parents, keys, counts)

    def cross(self, genomes: Genomes, parents: Array, mates: Array, keys: Array) -> Genomes:
        if self._crossover == "one-row":
            taken = (uniforms(keys, 1) * self.rows).astype(int) == np.arange(self.rows)
        else:
            taken = from_mate(keys, self.rows, self._crossover)
        rows = genomes.values.reshape(len(genomes), self.rows, -1)
        return Genomes.of_rows(
            np.where(taken[..., None], rows[mates], rows[parents]).reshape(-1, self.longest)
        )

    def read(self, genome: Any) -> Array:
        return self._bits.read(genome)
