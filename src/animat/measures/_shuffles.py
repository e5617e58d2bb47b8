"""What the counts of world and memory together would be, on average, if the world were shuffled."""

import functools

import numpy as np

from animat.kernels import Array, apart, inline, jit
from animat.kernels.streams import GOLDEN_RATIO
from animat.kernels.tiles import TILE
from animat.measures._counting import Tally
from animat.measures._slots import hash_bits, hash_slots

# Terms this far below the largest cannot change a float.
_NEGLIGIBLE = 1e-18
# The same three counts come up again and again, so their means are kept, each in the one place of its hash.
_KEPT_BITS, _COUNT_BITS = 18, 21
_END = -1


def expected_sum(first: Tally, second: Tally, strata: Array, n_log_n: Array) -> Array:
    """For each agent, the expected sum of n log n over the counts of the joint states of two tallies.

    The expectation is over all ways to pair their samples within a stratum, which is a state under the mask
    `strata`. The count of each joint state is then hypergeometric.
    """
    most = int((np.diff(first.starts) + np.diff(second.starts)).max())
    return _expected_sums(*first, *second, strata, most, n_log_n, _kept_means())


@functools.cache
def _kept_means() -> Array:
    return np.zeros(1 << _KEPT_BITS, [("counts", np.uint64), ("mean", float)])


@jit
def _expected_sums(
    states: Array,
    counts: Array,
    starts: Array,
    other_states: Array,
    other_counts: Array,
    other_starts: Array,
    strata: Array,
    most: int,
    n_log_n: Array,
    kept: Array,
) -> Array:
    """`most` is the most rows that an agent has in the two tallies."""
    keys, slots = np.empty((len(strata), most + TILE), np.uint32), np.empty(most + TILE, np.uint32)
    table, clashes = np.zeros(1 << hash_bits(most), np.uint32), np.empty(most + TILE, np.uint8)
    # For each tally, a stratum's rows are a chain.
    heads, links = np.full((2, len(table)), _END, np.int32), np.empty(most, np.int32)
    listed, beside = np.empty((2, most), np.int64), np.empty((2, most), np.int64)
    repeats, sums = np.zeros(len(n_log_n), np.uint32), np.zeros(len(starts) - 1)
    for agent in range(len(sums)):
        own, other = starts[agent], other_starts[agent]
        split = starts[agent + 1] - own
        rows = split + other_starts[agent + 1] - other
        for word in range(len(strata)):
            for row in range(split):
                keys[word, row] = states[word, own + row]
            for row in range(split, rows):
                keys[word, row] = other_states[word, other + row - split]
        hash_slots(keys, 0, rows, strata, table, slots, clashes)
        for row in range(rows):
            side, slot = np.uint64(row >= split), slots[row]
            links[row], heads[side, slot] = heads[side, slot], row
        for stratum in slots[:split]:
            head, other_head = heads[0, stratum], heads[1, stratum]
            if head != _END:
                size = _list_counts(head, links, counts, own, repeats, listed)
                other_size = _list_counts(other_head, links, other_counts, other - split, repeats, beside)
                sums[agent] += _stratum_sum(listed, size, beside, other_size, n_log_n, kept)
                heads[0, stratum] = heads[1, stratum] = _END
    return sums


@inline
def _list_counts(row: int, links: Array, counts: Array, first: int, repeats: Array, listed: Array) -> int:
    """List the distinct counts along a chain, above how many rows have each. `repeats` is left blank."""
    size = np.uint64(0)
    while row != _END:
        count = listed[0, size] = counts[np.uint64(first + row)]
        size += np.uint64(repeats[count] == 0)
        repeats[count] += 1
        row = links[np.uint64(row)]
    for place in range(size):
        count = np.uint64(listed[0, place])
        listed[1, place], repeats[count] = repeats[count], 0
    return int(np.int64(size))


@apart
def _stratum_sum(own: Array, size: int, other: Array, other_size: int, n_log_n: Array, kept: Array) -> float:
    samples, total = 0, 0.0
    for place in range(size):
        samples += own[0, place] * own[1, place]
    for place in range(size):
        marked, part = own[0, place], 0.0
        # A lone sample can only give a count of 0 or 1.
        for beside in range(other_size * (marked > 1)):
            drawn = other[0, beside]
            key = np.uint64((samples << _COUNT_BITS | marked) << _COUNT_BITS | drawn)
            entry = kept[key * GOLDEN_RATIO >> np.uint64(64 - _KEPT_BITS)]
            if samples >> _COUNT_BITS or entry.counts != key:
                entry.mean = _hypergeometric_mean(samples, marked, drawn, n_log_n)
                entry.counts = np.uint64(0) if samples >> _COUNT_BITS else key
            part += other[1, beside] * entry.mean
        total += own[1, place] * part
    return total


@apart
def _hypergeometric_mean(samples: int, marked: int, drawn: int, values: Array) -> float:
    """The mean of `values[k]` for `k` marked samples among those drawn, summed outwards from the mode."""
    neither = samples - marked - drawn
    mode = (marked + 1) * (drawn + 1) // (samples + 2)
    total, weighted = 1.0, values[mode]
    weight = 1.0
    for k in range(mode + 1, min(marked, drawn) + 1):
        weight *= (marked - k + 1) * (drawn - k + 1) / (k * (neither + k))
        if weight < _NEGLIGIBLE:
            break
        total += weight
        weighted += weight * values[k]
    weight = 1.0
    for k in range(mode, max(0, -neither), -1):
        weight *= k * (neither + k) / ((marked - k + 1) * (drawn - k + 1))
        if weight < _NEGLIGIBLE:
            break
        total += weight
        weighted += weight * values[k - 1]
    return float(weighted / total)
