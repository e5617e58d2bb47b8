"""Cutting real values into bits at their median.

Of the cuts between two distinct values, the one that splits the samples most evenly is taken; of two such,
the higher. So ties stay together, and a variable with two values keeps both.
"""

import math

import numpy as np

from animat.kernels import Array, inline, jit
from animat.kernels.channels import above, copy_lanes
from animat.kernels.maths import largest, maximum, minimum, smallest, total
from animat.kernels.tiles import TILE, full, load, store, where

# A bracket whose ends differ by more than this factor is halved in its logarithm.
_WIDE = 256.0
_TINY = 1e-37


@jit
def cut_at_medians(values: Array, alive: Array, planes: Array, first_plane: int) -> None:
    """Write finite floats `[step, node, agent, case]` as packed bits into `planes`, from `first_plane` on.

    Each node of each agent is cut on its own. If `alive`, `[step, agent, case]`, is not empty, only the
    samples that it marks decide where.
    """
    steps, nodes, agents, cases = values.shape
    plane = agents * cases
    samples = np.empty(steps * cases + TILE, values.dtype)
    for agent in range(agents):
        for node in range(nodes):
            count = 0
            for step in range(steps):
                if len(alive):
                    for case in range(cases):
                        samples[count] = values[step, node, agent, case]
                        count += alive[step, agent, case]
                else:
                    copy_lanes(samples, count, values, (step * nodes + node) * plane + agent * cases, cases)
                    count += cases
            cut = _even_cut(samples, count)
            for step in range(steps):
                source = (step * nodes + node) * plane + agent * cases
                target = (step * planes.shape[1] + first_plane + node // 8) * plane + agent * cases
                for case in range(0, cases, TILE):
                    bits = above(values, source + case, cases - case, cut, 1 << node % 8)
                    if node % 8:
                        bits = bits | load(planes, target + case, cases - case)
                    store(planes, target + case, cases - case, bits)


@inline
def _even_cut(samples: Array, count: int) -> float:
    """The highest value of the lower side. Counting against a guess needs no branch, unlike sorting."""
    lanes = TILE // samples.itemsize
    lows = highs = full(samples[0])
    store(samples, count, lanes, lows)
    for first in range(0, count, lanes):
        tile = load(samples, first, lanes)
        lows, highs = minimum(tile, lows), maximum(tile, highs)
    store(samples, count, lanes, lows + math.inf)

    # The median lies from `low` to `high`. `under` samples are below that, the highest being `before`.
    low, high, under, up_to = smallest(lows), largest(highs), 0, count
    before = high
    while low < high and 2 * up_to > count + 1:
        guess, counts = _between(low, high, samples), lows - lows
        lower, upper = full(low), full(high)
        for first in range(0, count, lanes):
            tile = load(samples, first, lanes)
            is_lower = tile <= guess
            counts = counts + is_lower
            lower = maximum(where(is_lower, tile, low), lower)
            upper = minimum(where(is_lower, high, tile), upper)
        if 2 * total(counts) >= count:
            high, up_to = largest(lower), int(total(counts))
        else:
            low, under, before = smallest(upper), int(total(counts)), largest(lower)
    return float(high if 2 * up_to - count <= count - 2 * under else before)


@inline
def _between(low: float, high: float, samples: Array) -> float:
    """A value of the samples' type from `low` up to, but not including, `high`."""
    middle = 0.5 * low + 0.5 * high
    near, far = min(abs(low), abs(high)), max(abs(low), abs(high))
    if low < 0 < high:
        middle = 0.0
    elif far > _WIDE * near:
        # Next to zero, one pass finds the nearest value that is not zero.
        middle = math.copysign(math.sqrt(near) * math.sqrt(far), middle) if near else -_TINY * (low < 0)
    samples[-1] = middle
    return samples[-1] if low <= samples[-1] < high else low
