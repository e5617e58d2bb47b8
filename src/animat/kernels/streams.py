"""Random numbers as hashes.

A stream is a 64-bit key, and `draw(key, i)` is its i-th number, which can serve as the key of another
stream. A number thus depends on what it is for, and never on the worker, the order or the batch.
"""

import math
from enum import IntEnum

import numpy as np

from animat.kernels._jit import jit
from animat.kernels._ragged import Array

Key = np.uint64

# The first 64 bits of its fraction. Its multiples spread evenly, so hashes use it too.
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)

# The constants of SplitMix64.
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)

# exp(-mean) must stay well inside the range of a float.
_LARGEST_POISSON_MEAN = 500.0


class Purpose(IntEnum):
    """The streams of a run. Changing a number changes every result."""

    BIRTH = 0
    SELECTION = 1
    BRAIN = 2
    WORLD = 3
    WITHHOLDING = 4
    RESCORING = 5
    TESTING = 6
    MATING = 7
    CROSSING = 8


@jit
def draw(key: Key, index: int) -> Key:
    """64 random bits."""
    bits = key + (np.uint64(index) + np.uint64(1)) * GOLDEN_RATIO
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MULTIPLIER
    return bits ^ (bits >> np.uint64(31))


@jit
def below(bits: Key, bound: int) -> int:
    """An integer from 0 to `bound` - 1, made from the upper 32 of the random bits."""
    return int(np.int64(((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)))


@jit
def uniform(bits: Key) -> float:
    """A real in [0, 1)."""
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@jit
def normal(bits: Key) -> float:
    """A standard normal, by Box and Muller's method."""
    return math.sqrt(-2 * math.log(1 - uniform(bits))) * math.cos(2 * math.pi * uniform(draw(bits, 0)))


@jit
def poisson(key: Key, mean: float) -> int:
    """A Poisson count, by inversion."""
    total = 0
    parts = int(mean / _LARGEST_POISSON_MEAN) + 1
    part_mean = mean / parts
    for part in range(parts):
        left = uniform(draw(key, part))
        probability = math.exp(-part_mean)
        count = 0
        # Rounding can leave a draw above the sum of all probabilities; they then underflow to zero.
        while left >= probability > 0:
            left -= probability
            count += 1
            probability *= part_mean / count
        total += count
    return total


@jit
def draws(keys: Array, indices: Array) -> Array:
    """64 random bits for each of a key's own indices, `[key, index]`."""
    bits = np.empty(indices.shape, np.uint64)
    for row, key in enumerate(keys):
        for column in range(indices.shape[1]):
            bits[row, column] = draw(key, indices[row, column])
    return bits


def uniforms(keys: Array, count: int) -> Array:
    """This many reals in [0, 1) for each key, `[key, count]`."""
    return np.asarray((draws(keys, np.tile(np.arange(count), (len(keys), 1))) >> np.uint64(11)) * 2.0**-53)


def random_bytes(keys: Array, count: int) -> Array:
    """This many bytes for each of the keys, `[byte, *keys.shape]`."""
    indices = np.tile(np.arange(-(-count // 8)), (keys.size, 1))
    return np.ascontiguousarray(draws(keys.ravel(), indices).view(np.uint8).T[:count]).reshape(
        -1, *keys.shape
    )


@jit
def branch(keys: Array, index: int) -> Array:
    """The key of a further stream for each key."""
    branches = np.empty(len(keys), np.uint64)
    for row, key in enumerate(keys):
        branches[row] = draw(key, index)
    return branches


def stream_keys(seeds: Array, purpose: Purpose, indices: Array) -> Array:
    """The key of each run's stream for each index (a birth or a generation): `[run * index]`."""
    return _stream_keys(seeds, purpose.value, indices)


@jit
def _stream_keys(seeds: Array, purpose: int, indices: Array) -> Array:
    keys = np.empty(len(seeds) * len(indices), np.uint64)
    for run, seed in enumerate(seeds):
        stream = draw(np.uint64(seed), purpose)
        for position, index in enumerate(indices):
            keys[run * len(indices) + position] = draw(stream, index)
    return keys
