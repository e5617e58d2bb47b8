"""Crossover of rows of sites. Sites keep their positions, as many brains read them by position."""

from typing import Literal

import numpy as np

from animat.genomes._encoding import Genomes
from animat.kernels import Array, jit
from animat.kernels.streams import Key, below, draw

Crossover = Literal["one-point", "two-point", "uniform"]
DEFAULT_CROSSOVER: Crossover = "two-point"


def cross(genomes: Genomes, parents: Array, mates: Array, keys: Array, kind: Crossover) -> Genomes:
    """Each child is its parent, with some of the sites that both have taken from its mate.

    One cut falls between two sites, and the mate gives what follows. Two cuts fall anywhere on a ring, and
    the mate gives what lies from the first to the second. Uniform crossover tosses a coin for each site.
    """
    children, cuts = genomes.take(parents), {"uniform": 0, "one-point": 1, "two-point": 2}[kind]
    _cross(children.values, children.starts, genomes.values, genomes.starts, mates, keys, cuts)
    return children


def from_mate(keys: Array, parts: int, kind: Crossover) -> Array:
    """Which of a genome's parts each child takes from its mate, `[child, part]`."""
    sides = Genomes.of_rows(np.arange(2, dtype=np.uint8)[:, None].repeat(parts, 1))
    parents = np.zeros(len(keys), np.int64)
    return cross(sides, parents, parents + 1, keys, kind).values.view(bool).reshape(-1, parts)


@jit
def _cross(
    children: Array, child_starts: Array, sites: Array, starts: Array, mates: Array, keys: Array, cuts: int
) -> None:
    for child, mate in enumerate(mates):
        shared = min(child_starts[child + 1] - child_starts[child], starts[mate + 1] - starts[mate])
        own, other = children[child_starts[child] :], sites[starts[mate] :]
        key = keys[child]
        if cuts == 0:
            for site in range(shared):
                if draw(key, site // 64) >> np.uint64(site % 64) & np.uint64(1):
                    own[site] = other[site]
            continue
        first, stop = mates_stretch(key, shared, cuts)
        for site in range(first, min(stop, shared)):
            own[np.uint64(site)] = other[np.uint64(site)]
        for site in range(stop - shared):
            own[np.uint64(site)] = other[np.uint64(site)]


@jit
def mates_stretch(key: Key, length: int, cuts: int) -> tuple[int, int]:
    """The first site that the mate gives, and the one after its last. Past the length, they wrap round."""
    if cuts == 1:
        return 1 + below(draw(key, 0), length - 1), length
    first = below(draw(key, 0), length)
    return first, first + 1 + below(draw(key, 1), length - 1)
