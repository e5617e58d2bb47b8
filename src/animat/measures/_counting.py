"""Counting how often each state occurs. Beyond one fixed table, memory follows the samples.

A state is a column of 32-bit words, and a group of variables is a mask over those words.
"""

import functools
from typing import NamedTuple

import numpy as np

from animat.kernels import Array, apart, inline, jit
from animat.kernels.lookups import like
from animat.kernels.tiles import TILE, full, load, lowest_bit, nonzero, store
from animat.measures._slots import find_slots, hash_bits

WORD_BITS = 32
ALL_ALIVE = np.empty((0, 0, 0), bool)

# States of up to this many bits index a table of counts; wider ones are hashed.
_TABLE_BITS = 21


# A table of zeros, and for each of one agent's samples a byte and a word.
Room = tuple[Array, Array, Array]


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
    most = 0
    for agent in range(agents):
        most = max(most, key_starts[agent + 1] - key_starts[agent])
    states, counts, starts, room = _allocate(mask, agents, key_starts[-1], most, blank)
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
def _allocate(
    mask: Array, agents: int, rows: int, agent_rows: int, blank: Array
) -> tuple[Array, Array, Array, Room]:
    hashed_rows = 0 if _fits_table(mask) else agent_rows
    table = np.zeros(1 << hash_bits(hashed_rows), np.uint32) if hashed_rows else blank
    room = table, np.empty(agent_rows + TILE, np.uint8), np.empty(hashed_rows + TILE, np.uint32)
    states, counts = np.empty((len(mask), rows), np.uint32), np.empty(rows, np.uint32)
    return states, counts, np.zeros(agents + 1, np.int64), room


@inline
def _count(
    keys: Array,
    weights: Array | None,
    first: int,
    stop: int,
    mask: Array,
    room: Room,
    states: Array,
    counts: Array,
    start: int,
) -> int:
    """Write one agent's distinct states from row `start`, and return the next free row."""
    table, is_first, slots = room
    samples, end = stop - first, np.uint64(start)
    if _fits_table(mask):
        numbers, kept = keys[0, first:], mask[0]
    else:
        numbers, kept = slots, ~np.uint32(0)
        find_slots(keys, first, samples, mask, table, slots, is_first)
    _add_all(numbers, np.uint32(kept), weights, first, samples, table, is_first)
    # Listed while they were counted, each state's place would hold up the stores after it.
    for block in range(0, samples, TILE):
        firsts = nonzero(load(is_first, block, samples - block))
        while firsts:
            sample = block + lowest_bit(firsts)
            number = np.uint32(numbers[np.uint64(sample)] & kept)
            counts[end], table[number], states[0, end] = table[number], 0, number
            if not _fits_table(mask):
                for word in range(len(mask)):
                    states[word, end] = keys[word, np.uint64(first + sample)] & mask[word]
            end, firsts = end + np.uint64(1), firsts & firsts - np.uint64(1)
    return int(np.int64(end))


@apart
def _add_all(
    numbers: Array, mask: int, weights: Array | None, first: int, samples: int, table: Array, is_first: Array
) -> None:
    for block in range(0, samples - TILE + 1, TILE):
        # Neighbours are often in one state, and adding twice in a row to one count is slow.
        for sample in range(block, block + 8):
            for ahead in range(0, TILE, 8):
                _add(numbers, mask, weights, first, sample + ahead, table, is_first)
    for sample in range(samples & -TILE, samples):
        _add(numbers, mask, weights, first, sample, table, is_first)


@inline
def _add(
    numbers: Array, mask: int, weights: Array | None, first: int, sample: int, table: Array, is_first: Array
) -> None:
    number = numbers[np.uint64(sample)] & mask
    seen, weight = table[number], 1 if weights is None else weights[np.uint64(first + sample)]
    table[number], is_first[np.uint64(sample)] = seen + weight, seen == 0
