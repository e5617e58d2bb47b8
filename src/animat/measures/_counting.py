"""Counting how often each state occurs. Beyond one fixed table, memory follows the samples.

A state is a column of 32-bit words, and a group of variables is a mask over those words.
"""

import functools
from typing import NamedTuple

import numpy as np

from animat.kernels import Array, apart, inline, jit
from animat.kernels.lookups import like
from animat.kernels.tiles import TILE, first_lanes, full, load, lowest_bit, nonzero, store
from animat.measures._slots import Room, blank_table, find_slots, fits_table, make_room

WORD_BITS = 32
ALL_ALIVE = np.empty((0, 0, 0), bool)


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


def tally_samples(planes: Array, alive: Array, offsets: Array, mask: Array) -> Tally:
    """Tally bytes `[step, plane, agent, case]`; each plane goes into the state at its offset in bits.

    If `alive`, `[step, agent, case]`, is not empty, only the samples that it marks count.
    """
    narrow = len(mask) == 1 and mask[0] < 1 << 16
    keys = np.empty((len(mask), planes.shape[0] * planes.shape[3] + TILE), np.uint16 if narrow else np.uint32)
    return Tally(*_tally_samples(planes, alive, offsets, mask, keys, blank_table()))


@jit
def _tally_samples(
    planes: Array, alive: Array, offsets: Array, mask: Array, keys: Array, blank: Array
) -> tuple[Array, Array, Array]:
    steps, _, agents, cases = planes.shape
    samples = steps * cases
    states, counts, starts = _allocate(mask, agents, agents * samples)
    room = make_room(samples, blank)
    for agent in range(agents):
        _join_planes(keys, planes, agent, offsets, mask)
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
def _join_planes(keys: Array, planes: Array, agent: int, offsets: Array, mask: Array) -> None:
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
                store(keys, word * keys.shape[1] + step * cases + case, TILE, state & mask[word])


@jit
def tally_marginal(
    keys: Array, weights: Array, key_starts: Array, mask: Array, blank: Array
) -> tuple[Array, Array, Array]:
    """Merge the rows of a tally that agree under a mask."""
    agents = len(key_starts) - 1
    states, counts, starts = _allocate(mask, agents, key_starts[-1])
    room = make_room(most_rows(key_starts), blank)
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
def _allocate(mask: Array, agents: int, rows: int) -> tuple[Array, Array, Array]:
    return np.empty((len(mask), rows), np.uint32), np.empty(rows, np.uint32), np.zeros(agents + 1, np.int64)


@inline
def most_rows(starts: Array) -> int:
    """Of any agent in a tally."""
    most = 0
    for agent in range(len(starts) - 1):
        most = max(most, starts[agent + 1] - starts[agent])
    return most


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
    table, slots, before = room
    samples = stop - first
    if weights is None and fits_table(mask):
        # Samples are masked already, and so are their own slots.
        end = _count_numbers(
            keys[0, first:], weights, first, samples, table, before, states[0], counts, start
        )
    else:
        find_slots(keys, first, samples, mask, room)
        end = _count_numbers(slots, weights, first, samples, table, before, states[0], counts, start)
    # Downwards, as the first word holds the samples' positions until its turn.
    for word in range(len(mask) - 1, -1, -1):
        own, kept = keys[word, first:], mask[word]
        for row in range(np.uint64(start), end):
            states[word, row] = own[states[0, row]] & kept
    return int(np.int64(end))


@apart
def _count_numbers(
    numbers: Array,
    weights: Array | None,
    first: int,
    samples: int,
    table: Array,
    before: Array,
    examples: Array,
    counts: Array,
    start: int,
) -> np.uint64:
    """From row `start`, write the position of one sample with each number, and the count of that number."""
    for block in range(0, samples - TILE + 1, TILE):
        # Neighbours are often in one state, and adding twice in a row to one count is slow.
        for sample in range(block, block + 8):
            for ahead in range(0, TILE, 8):
                _add(numbers, weights, first, sample + ahead, table, before)
    for sample in range(samples & -TILE, samples):
        _add(numbers, weights, first, sample, table, before)
    # Listed while they were counted, each number's row would hold up the stores after it.
    end = np.uint64(start)
    for block in range(0, samples, TILE):
        left = nonzero(load(before, block, TILE) == 0) & first_lanes(samples - block)
        while left:
            example, left = np.uint64(block + lowest_bit(left)), left & left - np.uint64(1)
            number = numbers[example]
            if table[number]:
                examples[end], counts[end], table[number] = example, table[number], 0
                end += np.uint64(1)
    return end


@inline
def _add(numbers: Array, weights: Array | None, first: int, sample: int, table: Array, before: Array) -> None:
    """`before` gets the lowest byte of the count so far, so a number's first sample is among its zeros."""
    number = numbers[np.uint64(sample)]
    before[np.uint64(sample)] = seen = table[number]
    table[number] = seen + (1 if weights is None else weights[np.uint64(first + sample)])
