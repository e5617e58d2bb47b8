"""Crossover of rows of sites. Sites keep their positions, as many brains read them by position."""

from typing import Literal

import numpy as np

from animat.genomes._encoding import Genomes
from animat.kernels import Array, jit
from animat.kernels.streams import below, draw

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
        first, stop = 1 + below(draw(key, 0), shared - 1), shared
        if cuts == 2:
            first = below(draw(key, 0), shared)
            stop = first + 1 + below(draw(key, 1), shared - 1)
        for site in range(first, min(stop, shared)):
            own[np.uint64(site)] = other[np.uint64(site)]
        for site in range(stop - shared):
            own[np.uint64(site)] = other[np.uint64(site)]
