"""Cutting real values into bits at their median.

Of the cuts between two distinct values, the one that splits the samples most evenly is taken; of two such,
the higher. So ties stay together, and a variable with two values keeps both.
"""

import math

import numpy as np

from animat.kernels import Array, apart, inline, jit
from animat.kernels.channels import copy_lanes, pack_above
from animat.kernels.maths import largest, maximum, minimum, smallest, total
from animat.kernels.tiles import TILE, full, lanes_of, load, where

# A bracket whose ends differ by more than this factor is halved in its logarithm.
_WIDE = 256.0
_TINY = 1e-37
_LARGEST = np.array([np.finfo(np.float32).max, np.finfo(np.float64).max])


@jit
def cut_at_medians(values: Array, alive: Array, planes: Array, first_plane: int) -> None:
    """Write finite floats `[step, node, agent, case]` as packed bits into `planes`, from `first_plane` on.

    Each node of each agent is cut on its own. If `alive`, `[step, agent, case]`, is not empty, only the
    samples that it marks decide where.
    """
    steps, nodes, agents, cases = values.shape
    plane = agents * cases
    samples, cuts = np.empty(steps * cases + TILE, values.dtype), np.empty(8, values.dtype)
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
            cuts[node % 8] = _even_cut(samples, count)
            if node % 8 < 7 and node < nodes - 1:
                continue
            for step in range(steps):
                source = (step * nodes + node // 8 * 8) * plane + agent * cases
                target = (step * planes.shape[1] + first_plane + node // 8) * plane + agent * cases
                pack_above(planes, target, values, source, cases, plane, cuts, node % 8 + 1)


@apart
def _even_cut(samples: Array, count: int) -> float:
    """The top of the lower side. Counting against a guess needs no branch, unlike sorting."""
    lanes = lanes_of(samples)
    for first in range(count, count + 2 * lanes):
        samples[first] = math.inf
    # The median lies from `low` to `high`. `under` samples are at most `before`, and `up_to` at most `high`.
    before, under, up_to = -math.inf, 0, count
    low, high = _ends(samples, count, before, _LARGEST[samples.itemsize // 8])
    while low < high and 2 * up_to > count + 1:
        guess = _between(low, high, samples)
        some = others = full(samples[0]) * 0
        for first in range(0, count, 2 * lanes):
            some = some + (load(samples, first, lanes) <= guess)
            others = others + (load(samples, first + lanes, lanes) <= guess)
        lower = int(total(some + others))
        stalled = lower in (under, up_to)
        if 2 * lower >= count:
            high, up_to = guess, lower
        else:
            before, low, under = guess, guess, lower
        if stalled:
            low, high = _ends(samples, count, before, high)
    return high if 2 * up_to - count <= count - 2 * under else before


@inline
def _ends(samples: Array, count: int, above: float, top: float) -> tuple[float, float]:
    """The smallest sample that is above one bound, and the largest that is at most the other."""
    lanes = lanes_of(samples)
    lows = full(samples[count])
    highs = 0 - lows
    for first in range(0, count, lanes):
        tile = load(samples, first, lanes)
        lows = minimum(where(tile > above, tile, math.inf), lows)
        highs = maximum(where(tile <= top, tile, -math.inf), highs)
    return np.float64(smallest(lows)), np.float64(largest(highs))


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
