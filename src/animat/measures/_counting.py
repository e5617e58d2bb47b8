"""Counting how often each state occurs. Beyond one fixed table, memory follows the samples.

A state is a column of 32-bit words, and a group of variables is a mask over those words.
"""

import functools
from typing import NamedTuple

import numpy as np

from animat.kernels import Array, apart, inline, jit
from animat.kernels.lookups import like
from animat.kernels.tiles import TILE, full, load, lowest_bit, nonzero, store

WORD_BITS = 32
ALL_ALIVE = np.empty((0, 0, 0), bool)

# States of up to this many bits index a table of counts; wider ones are hashed.
_TABLE_BITS = 21
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Tally(NamedTuple):
    """The distinct states of each agent, `[word, row]`, in rows `starts[agent]` to `starts[agent + 1]`."""

    states: Array
    counts: Array
    starts: Array


def n_log_n(samples: int) -> Array:
    """`n * log2(n)` for every count up to `samples`, and some more."""
    return _n_log_n(1 << samples.bit_length())


@functools.lru_cache(maxsize=8)
def _n_log_n(size: int) -> Array:
    counts = np.arange(size)
    table: Array = counts * np.log2(np.maximum(counts, 1))
    return table


@functools.cache
def blank_table() -> Array:
    """Counting leaves it blank again, so it is made once."""
    return np.zeros(1 << _TABLE_BITS, np.uint32)


@jit
def tally_samples(
    planes: Array, alive: Array, offsets: Array, mask: Array, blank: Array
) -> tuple[Array, Array, Array]:
    """Tally bytes `[step, plane, agent, case]`; each plane goes into the state at its offset in bits.

    If `alive`, `[step, agent, case]`, is not empty, only the samples that it marks count.
    """
    steps, _, agents, cases = planes.shape
    samples = steps * cases
    keys = np.empty((len(mask), samples + TILE), np.uint32)
    states, counts, starts, room = _allocate(mask, agents, agents * samples, samples, blank)
    for agent in range(agents):
        _join_planes(keys, planes, agent, offsets)
        kept = samples
        if len(alive):
            kept = 0
            for step in range(steps):
                for episode in range(cases):
                    for part in range(len(mask)):
                        keys[part, kept] = keys[part, step * cases + episode]
                    kept += alive[step, agent, episode]
        starts[agent + 1] = _count(keys, None, 0, kept, mask, room, states, counts, starts[agent])
    return states, counts, starts


@inline
def _join_planes(keys: Array, planes: Array, agent: int, offsets: Array) -> None:
    """One agent's states, `[word, step * case]`. Up to a tile is written past the last."""
    steps, count, agents, cases = planes.shape
    stop = 0
    for word in range(len(keys)):
        first = stop
        while stop < count and offsets[stop] < (word + 1) * WORD_BITS:
            stop += 1
        for step in range(steps):
            for case in range(0, cases, TILE):
                state = like(keys, full(0))
                for plane in range(first, stop):
                    bits = load(
                        planes, ((step * count + plane) * agents + agent) * cases + case, cases - case
                    )
                    state = state | like(keys, bits) << (offsets[np.uint64(plane)] & WORD_BITS - 1)
                store(keys, word * keys.shape[1] + step * cases + case, TILE, state)


@jit
def tally_marginal(
    keys: Array, weights: Array, key_starts: Array, mask: Array, blank: Array
) -> tuple[Array, Array, Array]:
    """Merge the rows of a tally that agree under a mask."""
    agents = len(key_starts) - 1
    states, counts, starts, room = _allocate(mask, agents, key_starts[-1], key_starts[-1], blank)
    for agent in range(agents):
        first, stop = key_starts[agent], key_starts[agent + 1]
        starts[agent + 1] = _count(keys, weights, first, stop, mask, room, states, counts, starts[agent])
    return states, counts, starts


@jit
def sum_by_agent(counts: Array, starts: Array, values: Array) -> Array:
    """For each agent, the sum of `values[count]` over its rows."""
    sums = np.empty(len(starts) - 1)
    for agent in range(len(sums)):
        total = 0.0
        for row in range(np.uint64(starts[agent]), np.uint64(starts[agent + 1])):
            total += values[counts[row]]
        sums[agent] = total
    return sums


@jit
def marginal_sums(
    keys: Array, weights: Array, key_starts: Array, masks: Array, values: Array, blank: Array
) -> Array:
    """`sum_by_agent` of several marginals, `[group, mask, agent]`. A group's first mask holds its others.

    The others are taken from the first's marginal, which has fewer rows than the tally.
    """
    sums = np.empty((masks.shape[0], masks.shape[1], len(key_starts) - 1))
    for group in range(masks.shape[0]):
        wide, wide_counts, wide_starts = tally_marginal(keys, weights, key_starts, masks[group, 0], blank)
        sums[group, 0] = sum_by_agent(wide_counts, wide_starts, values)
        for part in range(1, masks.shape[1]):
            _, counts, starts = tally_marginal(wide, wide_counts, wide_starts, masks[group, part], blank)
            sums[group, part] = sum_by_agent(counts, starts, values)
    return sums


@jit
def _fits_table(mask: Array) -> bool:
    return len(mask) == 1 and bool(mask[0] < 1 << _TABLE_BITS)


@jit
def _hash_bits(rows: int) -> int:
    bits = 1
    while 1 << bits < 2 * rows:
        bits += 1
    return bits


@jit
def _allocate(
    mask: Array, agents: int, rows: int, agent_rows: int, blank: Array
) -> tuple[Array, Array, Array, tuple[Array, Array]]:
    # Hashing writes one row ahead.
    states = np.empty((len(mask), rows + 1), np.uint32)
    table = blank if _fits_table(mask) else np.zeros(1 << _hash_bits(agent_rows), np.uint32)
    is_first = np.empty(agent_rows + TILE, np.uint8)
    return states, np.empty(rows, np.uint32), np.zeros(agents + 1, np.int64), (table, is_first)


@inline
def _count(
    keys: Array,
    weights: Array | None,
    first: int,
    stop: int,
    mask: Array,
    room: tuple[Array, Array],
    states: Array,
    counts: Array,
    start: int,
) -> int:
    """Write one agent's distinct states from row `start`, and return the next free row."""
    if _fits_table(mask):
        return _count_directly(keys, weights, first, stop, mask[0], room[0], room[1], states, counts, start)
    return _count_hashed(keys, weights, first, stop, mask, room[0], states, counts, start)


@inline
def _weight(weights: Array | None, sample: np.uint64) -> np.uint32:
    return np.uint32(1) if weights is None else weights[sample]


@apart
def _count_directly(
    keys: Array,
    weights: Array | None,
    first: int,
    stop: int,
    mask: np.uint32,
    table: Array,
    is_first: Array,
    states: Array,
    counts: Array,
    start: int,
) -> int:
    """The states are listed after the counting, whose stores would otherwise each wait for the last."""
    samples = stop - first
    for block in range(0, samples - TILE + 1, TILE):
        # Neighbours are often in one state, and adding twice in a row to one count is slow.
        for sample in range(block, block + 8):
            for ahead in range(0, TILE, 8):
                _add(keys, weights, first, sample + ahead, mask, table, is_first)
    for sample in range(samples & -TILE, samples):
        _add(keys, weights, first, sample, mask, table, is_first)
    end = np.uint64(start)
    for block in range(0, samples, TILE):
        firsts = nonzero(load(is_first, block, samples - block))
        while firsts:
            key = keys[0, np.uint64(first + block + lowest_bit(firsts))] & mask
            states[0, end], counts[end], table[key] = key, table[key], 0
            end, firsts = end + np.uint64(1), firsts & firsts - np.uint64(1)
    return int(np.int64(end))


@inline
def _add(
    keys: Array,
    weights: Array | None,
    first: int,
    sample: int,
    mask: np.uint32,
    table: Array,
    is_first: Array,
) -> None:
    key = keys[0, np.uint64(first + sample)] & mask
    seen = table[key]
    table[key], is_first[np.uint64(sample)] = seen + _weight(weights, np.uint64(first + sample)), seen == 0


@apart
def _count_hashed(
    keys: Array,
    weights: Array | None,
    first: int,
    stop: int,
    mask: Array,
    table: Array,
    states: Array,
    counts: Array,
    start: int,
) -> int:
    """Here the table holds row numbers, from 1."""
    end, bits = np.uint64(start), _hash_bits(stop - first)
    for sample in range(np.uint64(first), np.uint64(stop)):
        mixed = np.uint64(0)
        for word in range(len(mask)):
            states[word, end] = keys[word, sample] & mask[word]
            mixed = (mixed ^ (mixed >> np.uint64(32)) ^ states[word, end]) * _HASH_MULTIPLIER
        slot = mixed >> np.uint64(64 - bits)
        while table[slot]:
            twin = np.uint64(start + table[slot] - 1)
            differs = np.uint32(0)
            for word in range(len(mask)):
                differs |= states[word, twin] ^ states[word, end]
            if not differs:
                counts[twin] += _weight(weights, sample)
                break
            slot = (slot + np.uint64(1)) & np.uint64((1 << bits) - 1)
        else:
            counts[end] = _weight(weights, sample)
            end += np.uint64(1)
            table[slot] = np.int64(end) - start
    table[: 1 << bits] = 0
    return int(np.int64(end))
