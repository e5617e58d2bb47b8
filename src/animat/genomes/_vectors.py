"""Genomes that code for a fixed count of numbers, each from -1 to 1."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field

from animat.errors import InputError
from animat.genomes._creep import Creeping, creep_size, reflected
from animat.genomes._crossover import DEFAULT_CROSSOVER, Crossover, cross
from animat.genomes._encoding import BY_RATE, Coding, Genomes
from animat.kernels import Array, jit
from animat.kernels.streams import Key, below, draw, normal, random_bytes, uniform, uniforms

Start = Callable[[Array], Array]
"""Makes founders' numbers, `[genome, number]`, of evenly random ones."""

# The streams of one birth.
_COUNT, _PLACES, _SIZE, _VALUES = range(4)


class VectorCoding(Coding):
    crossover: Crossover = DEFAULT_CROSSOVER
    """How two parents are mixed, where the search has `crossover`."""

    @abstractmethod
    def encoding(self, count: int, start: Start = np.asarray) -> "VectorEncoding":
        """For this many numbers."""


class Reals(Creeping, VectorCoding):
    """A real for each number. One that creeps past an end of its range is reflected there."""

    kind: Literal["reals"] = "reals"
    creep_rate: float = Field(0.5, ge=0, le=1)
    """The chance that a number creeps at a birth."""
    large_rate: float = Field(0.005, ge=0, le=1)
    """The chance that it is drawn anew."""

    def encoding(self, count: int, start: Start = np.asarray) -> "VectorEncoding":
        return _RealEncoding(self, count, start)


class Bits(VectorCoding):
    """A few bits for each number, the highest first. Its values are evenly spaced, and reach both ends."""

    kind: Literal["bits"] = "bits"
    bits: int = Field(4, ge=1, le=32)
    """Bits for each number."""
    gray: bool = True
    """Whether they are in Gray's code, in which neighbouring values differ by one bit."""
    flip_rate: float | None = Field(None, ge=0, le=0.5)
    """The chance that a bit flips at a birth. Default: one over the genome's length."""

    def encoding(self, count: int, start: Start = np.asarray) -> "VectorEncoding":
        return _BitEncoding(self, count, start)


@dataclass(frozen=True)
class VectorEncoding:
    settings: Any
    count: int
    start: Start

    @property
    def longest(self) -> int:
        return self.count

    @property
    def working_bytes(self) -> int:
        return 32 * self.longest

    @abstractmethod
    def numbers(self, genomes: Genomes) -> Array:
        """`[genome, number]`."""

    @abstractmethod
    def nearest(self, numbers: Array) -> Genomes:
        """The genomes whose numbers are nearest to these."""

    @abstractmethod
    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes: ...

    @abstractmethod
    def read(self, genome: Any) -> Array: ...

    def random(self, keys: Array) -> Genomes:
        return self.nearest(self.start(self._even(keys)))

    def cross(self, genomes: Genomes, parents: Array, mates: Array, keys: Array) -> Genomes:
        return cross(genomes, parents, mates, keys, self.settings.crossover)

    def _even(self, keys: Array) -> Array:
        return np.asarray(2 * uniforms(keys, self.count) - 1)

    def _rows(self, genomes: Genomes) -> Array:
        return genomes.values.reshape(len(genomes), self.longest)

    def _checked(self, genome: Any, valid: Callable[[Array], Array], wanted: str) -> Array:
        sites = np.asarray(genome)
        if sites.shape != (self.longest,) or sites.dtype.kind not in "biuf" or not valid(sites).all():
            raise InputError(
                f"genome: got {sites.dtype} values of shape {sites.shape}. Pass {self.longest} {wanted}."
            )
        return sites


class _RealEncoding(VectorEncoding):
    def numbers(self, genomes: Genomes) -> Array:
        return self._rows(genomes)

    def nearest(self, numbers: Array) -> Genomes:
        return Genomes.of_rows(numbers.clip(-1.0, 1.0))

    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes:
        children, settings = self._rows(genomes)[parents], self.settings
        _mutate_reals(children, keys, counts, settings.creep_rate, settings.large_rate, settings.creep_range)
        return Genomes.of_rows(children)

    def read(self, genome: Any) -> Array:
        return self._checked(genome, lambda sites: abs(sites) <= 1, "numbers from -1 to 1").astype(float)


class _BitEncoding(VectorEncoding):
    def random(self, keys: Array) -> Genomes:
        if self.settings.bits > 1 or self.start is not np.asarray:
            return super().random(keys)
        # A plain string of bits need not be drawn as numbers.
        return Genomes.of_rows(
            np.unpackbits(random_bytes(keys, -(-self.count // 8)).T, axis=1, count=self.count)
        )

    @property
    def longest(self) -> int:
        return int(self.count * self.settings.bits)

    def numbers(self, genomes: Genomes) -> Array:
        bits = genomes.values.reshape(len(genomes), self.count, self.settings.bits)
        plain = np.bitwise_xor.accumulate(bits, axis=2) if self.settings.gray else bits
        return np.asarray(2 * (plain @ (1 << self._shifts)) / self._top - 1)

    def nearest(self, numbers: Array) -> Genomes:
        levels = np.rint((numbers.clip(-1, 1) + 1) / 2 * self._top).astype(np.int64)
        coded = levels ^ levels >> 1 if self.settings.gray else levels
        return Genomes.of_rows(
            (coded[..., None] >> self._shifts & 1).astype(np.uint8).reshape(len(numbers), -1)
        )

    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes:
        children, rate = self._rows(genomes)[parents], self.settings.flip_rate
        _flip(children, keys, counts, min(0.5, 1 / self.longest) if rate is None else rate)
        return Genomes.of_rows(children)

    def read(self, genome: Any) -> Array:
        return self._checked(genome, lambda sites: np.isin(sites, (0, 1)), "bits, each 0 or 1").astype(
            np.uint8
        )

    def _even(self, keys: Array) -> Array:
        """Rounding would make the two end values half as likely as the others."""
        return np.asarray(2 * np.floor(uniforms(keys, self.count) * (self._top + 1)) / self._top - 1)

    @property
    def _shifts(self) -> Array:
        return np.arange(self.settings.bits)[::-1]

    @property
    def _top(self) -> int:
        return int(2**self.settings.bits - 1)


@jit
def _mutate_reals(
    children: Array,
    keys: Array,
    counts: Array,
    creep_rate: float,
    large_rate: float,
    creep: tuple[float, float],
) -> None:
    length, changing = children.shape[1], creep_rate + large_rate - creep_rate * large_rate
    for child, key in enumerate(keys):
        size, places, values = creep_size(draw(key, _SIZE), creep), draw(key, _PLACES), draw(key, _VALUES)
        for turn in range(counts[child] if len(counts) else length):
            site, luck = turn, uniform(draw(places, turn))
            if len(counts):
                site, luck = below(draw(draw(key, _COUNT), turn), length), luck * changing
            if luck < large_rate:
                children[child, site] = 2 * uniform(draw(values, turn)) - 1
            elif luck < changing:
                children[child, site] = reflected(children[child, site] + size * normal(draw(values, turn)))


@jit
def _flip(children: Array, keys: Array, counts: Array, rate: float) -> None:
    length = children.shape[1]
    for child, key in enumerate(keys):
        if len(counts):
            # Each site in turn is taken with the chance that leaves exactly this many.
            left = counts[child]
            for site in range(length):
                if below(draw(key, site), length - site) < left:
                    children[child, site] ^= 1
                    left -= 1
        elif rate:
            site, turn = gap_to_flip(draw(key, 0), rate, length) - 1, 0
            while site < length:
                children[child, site] ^= 1
                turn += 1
                site += gap_to_flip(draw(key, turn), rate, length)


@jit
def gap_to_flip(bits: Key, rate: float, length: int) -> int:
    """The sites from one flip to the next, which are geometric. The rate must be above 0."""
    return 1 + math.floor(min(math.log(1 - uniform(bits)) / math.log1p(-rate), length))
