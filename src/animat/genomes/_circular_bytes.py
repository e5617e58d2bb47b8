"""The circular genome of bytes (dissertation, section 2.3.1)."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import InputError, SettingsError
from animat.genomes._crossover import DEFAULT_CROSSOVER, Crossover, cross
from animat.genomes._encoding import BY_RATE, Genomes
from animat.kernels import Array, jit
from animat.kernels.streams import Key, below, draw, poisson
from animat.kernels.tiles import copy_bytes
from animat.settings import Settings

_LONGEST = 1_000_000

# The streams of one birth.
_SITES, _CODONS, _POINT_COUNT, _POINTS, _COPY_COUNT, _COPIES, _DELETE_COUNT, _DELETIONS = range(8)


class CircularBytes(Settings):
    """A ring of bytes that changes by point, copy and delete mutations, in that order.

    The number of each kind follows from the parent's length. A segment may run over the end of the ring.
    A copy or a deletion that would cross a length limit is skipped.
    """

    length: int = Field(5_000, ge=2, le=_LONGEST)
    """Sites in a founder's genome."""
    min_length: int = Field(2_000, ge=2, le=_LONGEST)
    """No deletion makes a genome shorter."""
    max_length: int = Field(20_000, ge=2, le=_LONGEST)
    """No copy makes a genome longer."""
    point_rate: float = Field(0.005, ge=0, lt=1)
    """The chance that a site is redrawn at a birth."""
    copy_rate: float = Field(2e-5, ge=0, le=0.01)
    """Copies of a segment, each inserted anywhere, per site and birth."""
    delete_rate: float = Field(2e-5, ge=0, le=0.01)
    """Deletions of a segment per site and birth."""
    min_segment: int = Field(128, ge=1, le=_LONGEST)
    """The shortest segment that is copied or deleted."""
    max_segment: int = Field(512, ge=1, le=_LONGEST)
    """The longest segment that is copied or deleted."""
    crossover: Crossover = DEFAULT_CROSSOVER
    """How two parents are mixed, where the search has `crossover`."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        for low, high in (("min_length", "length"), ("length", "max_length"), ("min_segment", "max_segment")):
            if getattr(self, low) > getattr(self, high):
                raise SettingsError(
                    (low if low in self.model_fields_set else high,),
                    f"{low} ({getattr(self, low)}) is above {high} ({getattr(self, high)}). "
                    f"Lower {low} or raise {high}.",
                )
        return self

    def holding(self, sites: int) -> Self:
        """These settings, with the lengths raised where a genome could have fewer than this many sites."""
        lengths = {name: max(getattr(self, name), sites) for name in ("length", "min_length", "max_length")}
        return self.model_copy(update=lengths)

    def encoding(self, codons: tuple[int, ...] = ()) -> "_ByteEncoding":
        """The encoding, with the start codon `(c, 255 - c)` written into each founder for each `c`."""
        return _ByteEncoding(self, codons)


@jit
def signed(site: int) -> float:
    """A site as a real from -1 to 1."""
    return 2 * site / 255 - 1


@dataclass(frozen=True)
class _ByteEncoding:
    settings: CircularBytes
    codons: tuple[int, ...]

    @property
    def longest(self) -> int:
        return self.settings.max_length

    @property
    def working_bytes(self) -> int:
        return 4 * self.settings.length

    def random(self, keys: Array) -> Genomes:
        length = self.settings.length
        sites = _random(keys, length, np.array(self.codons, np.uint8))
        return Genomes(sites.reshape(-1), np.arange(len(keys) + 1) * length)

    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes:
        settings = self.settings
        # Hits may fall on one site twice. At this mean, the chance of at least one is the stated rate.
        hits_per_site = -math.log1p(-settings.point_rate)
        rates = hits_per_site, settings.delete_rate
        limits = settings.min_length, settings.max_length, settings.min_segment, settings.max_segment
        copies, room = _count_copies(genomes.starts, parents, keys, settings.copy_rate, limits)
        children = np.empty(room, np.uint8)  # NumPy asks for huge pages, which spare a large brood's faults.
        starts = _mutate(
            children, genomes.values, genomes.starts, parents, keys, counts, copies, rates, limits
        )
        return Genomes(children[: starts[-1]], starts)

    def cross(self, genomes: Genomes, parents: Array, mates: Array, keys: Array) -> Genomes:
        return cross(genomes, parents, mates, keys, self.settings.crossover)

    def read(self, genome: Any) -> Array:
        sites = np.frombuffer(genome, np.uint8) if isinstance(genome, bytes) else np.asarray(genome)
        if sites.ndim != 1 or len(sites) == 0 or sites.dtype.kind not in "iu":
            raise InputError(
                f"genome: got {sites.dtype} values of shape {sites.shape}. "
                "Pass bytes, or one row of whole numbers from 0 to 255."
            )
        if len(outside := np.flatnonzero((sites < 0) | (sites > 255))):
            raise InputError(f"genome: site {outside[0]} is {sites[outside[0]]}. Sites run from 0 to 255.")
        return sites.astype(np.uint8)


@jit
def _random(keys: Array, length: int, codons: Array) -> Array:
    genomes = np.empty((len(keys), length), np.uint8)
    for founder, key in enumerate(keys):
        stream = draw(key, _SITES)
        for site in range(length):
            genomes[founder, site] = np.uint8(draw(stream, site))
        for number, codon in enumerate(codons):
            site = below(draw(draw(key, _CODONS), number), length)
            genomes[founder, site] = codon
            genomes[founder, (site + 1) % length] = 255 - codon
    return genomes


@jit
def _count_copies(
    starts: Array, parents: Array, keys: Array, rate: float, limits: tuple[int, int, int, int]
) -> tuple[Array, int]:
    """The copy mutations of each child, and the most sites that the children can have."""
    _, max_length, _, max_segment = limits
    copies, room = np.empty(len(parents), np.int64), 0
    for child, parent in enumerate(parents):
        length = starts[parent + 1] - starts[parent]
        copies[child] = poisson(draw(keys[child], _COPY_COUNT), length * rate)
        room += length + min(copies[child] * max_segment, max_length)
    return copies, room


@jit
def _mutate(
    children: Array,
    sites: Array,
    starts: Array,
    parents: Array,
    keys: Array,
    counts: Array,
    copies: Array,
    rates: tuple[float, float],
    limits: tuple[int, int, int, int],
) -> Array:
    """Write the children, and return where each starts."""
    point_rate, delete_rate = rates
    min_length, max_length, min_segment, max_segment = limits
    child_starts = np.zeros(len(parents) + 1, np.int64)
    segment = np.empty(max_segment, np.uint8)
    for child, parent in enumerate(parents):
        key, start = keys[child], child_starts[child]
        length = starts[parent + 1] - starts[parent]
        points = counts[child] if len(counts) else poisson(draw(key, _POINT_COUNT), length * point_rate)
        deletions = poisson(draw(key, _DELETE_COUNT), length * delete_rate)
        copy_bytes(children, start, sites, starts[parent], length)
        stream = draw(key, _POINTS)
        for point in range(points):
            bits = draw(stream, point)
            children[np.uint64(start + below(bits, length))] = np.uint8(bits)
        for number in range(copies[child]):
            stream = draw(draw(key, _COPIES), number)
            first, size = _pick_segment(stream, length, min_segment, max_segment)
            if size <= min(length, max_length - length):
                before_end = min(size, length - first)
                copy_bytes(segment, 0, children, start + first, before_end)
                copy_bytes(segment, before_end, children, start, size - before_end)
                gap = below(draw(stream, 2), length + 1)
                copy_bytes(children, start + gap + size, children, start + gap, length - gap)
                copy_bytes(children, start + gap, segment, 0, size)
                length += size
        for number in range(deletions):
            first, size = _pick_segment(draw(draw(key, _DELETIONS), number), length, min_segment, max_segment)
            if length - size >= min_length:
                if first + size <= length:
                    copy_bytes(children, start + first, children, start + first + size, length - first - size)
                else:
                    copy_bytes(children, start, children, start + first + size - length, length - size)
                length -= size
        child_starts[child + 1] = start + length
    return child_starts


@jit
def _pick_segment(key: Key, length: int, min_segment: int, max_segment: int) -> tuple[int, int]:
    return below(draw(key, 0), length), min_segment + below(draw(key, 1), max_segment - min_segment + 1)
