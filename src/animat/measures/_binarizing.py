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
    plane, samples = agents * cases, steps * cases
    own, cuts = np.empty((8, samples + TILE), values.dtype), np.empty(8, values.dtype)
    marked, words = np.empty(samples + TILE, values.dtype), np.empty(samples + TILE, np.uint8)
    for agent in range(agents):
        for word in range((nodes + 7) // 8):
            channels = min(8, nodes - 8 * word)
            for channel in range(channels):
                row, count = own[channel], samples
                for step in range(steps):
                    start = (step * nodes + 8 * word + channel) * plane + agent * cases
                    copy_lanes(row, step * cases, values, start, cases)
                if len(alive):
                    row, count = marked, _keep_alive(marked, row, alive, agent)
                cuts[channel] = _even_cut(row, count)
            pack_above(words, 0, own, 0, samples, own.shape[1], cuts, channels)
            for step in range(steps):
                target = (step * planes.shape[1] + first_plane + word) * plane + agent * cases
                copy_lanes(planes, target, words, step * cases, cases)


@apart
def _keep_alive(kept: Array, samples: Array, alive: Array, agent: int) -> int:
    steps, _, cases = alive.shape
    count = np.uint64(0)
    for step in range(np.uint64(steps)):
        for case in range(np.uint64(cases)):
            kept[count] = samples[step * np.uint64(cases) + case]
            count += np.uint64(alive[step, np.uint64(agent), case])
    return int(np.int64(count))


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
