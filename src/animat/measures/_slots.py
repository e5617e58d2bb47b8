"""Giving each state a slot in a table: a narrow state indexes it, and a wide one is hashed."""

import functools

import numpy as np

from animat.kernels import Array, apart, inline, jit
from animat.kernels.lookups import like
from animat.kernels.tiles import TILE, full, load, load_wide, lowest_bit, nonzero, store

_MULTIPLIER = 0x9E3779B1
_TABLE_BITS = 21

# A table of zeros, and for each of one agent's samples a word and a byte.
Room = tuple[Array, Array, Array]


@functools.cache
def blank_table() -> Array:
    """Whoever uses it leaves it blank again, so it is made once."""
    return np.zeros(1 << _TABLE_BITS, np.uint32)


@jit
def make_room(samples: int, blank: Array) -> Room:
    bits = hash_bits(samples)
    table = blank if bits <= _TABLE_BITS else np.zeros(1 << bits, np.uint32)
    return table, np.empty(samples + TILE, np.uint32), np.empty(samples + TILE, np.uint8)


@inline
def fits_table(mask: Array) -> bool:
    return len(mask) == 1 and bool(mask[0] < 1 << _TABLE_BITS)


@inline
def find_slots(keys: Array, first: int, samples: int, mask: Array, room: Room) -> None:
    """For each state `[word, sample]` from `first`, a slot that only its equals under the mask share."""
    table, slots, clashes = room
    if fits_table(mask):
        for sample in range(np.uint64(samples)):
            slots[sample] = keys[0, np.uint64(first) + sample] & mask[0]
    else:
        hash_slots(keys, first, samples, mask, table, slots, clashes)


@jit
def hash_bits(samples: int) -> int:
    """A table for `hash_slots` has two to this power of slots."""
    bits = 1
    while 1 << bits < 2 * samples:
        bits += 1
    return bits


@apart
def hash_slots(
    keys: Array, first: int, samples: int, mask: Array, table: Array, slots: Array, clashes: Array
) -> None:
    """As `find_slots`, in a table that is only as large as the samples need. It is blank before and after."""
    bits = hash_bits(samples)
    for block in range(0, samples, TILE):
        mixed = like(slots, full(0))
        for word in range(len(mask)):
            state = (
                like(slots, load_wide(keys, word * keys.shape[1] + first + block, samples - block))
                & mask[word]
            )
            mixed = (mixed ^ state) * _MULTIPLIER
            mixed = (mixed ^ mixed >> 15) * _MULTIPLIER
        store(slots, block, TILE, mixed >> 32 - bits)
    # Each slot goes to the last sample that wants it. Then only the few that differ from it must search.
    for sample in range(np.uint64(samples)):
        table[slots[sample]], clashes[sample] = sample + np.uint64(1), 0
    for word in range(len(mask)):
        own, kept = keys[word, first:], mask[word]
        for sample in range(np.uint64(samples)):
            clashes[sample] |= (own[np.uint64(table[slots[sample]]) - np.uint64(1)] ^ own[sample]) & kept != 0
    for block in range(0, samples, TILE):
        left = nonzero(load(clashes, block, samples - block))
        while left:
            other, left = block + lowest_bit(left), left & left - np.uint64(1)
            slot = slots[other]
            while table[slot] and _differ(keys, first + table[slot] - 1, first + other, mask):
                slot = np.uint32(slot + 1 & (1 << bits) - 1)
            table[slot], slots[other] = other + 1, slot
    table[: 1 << bits] = 0


@inline
def _differ(keys: Array, one: int, other: int, mask: Array) -> bool:
    differs = np.uint32(0)
    for word in range(len(mask)):
        differs |= (keys[word, one] ^ keys[word, other]) & mask[word]
    return bool(differs)
