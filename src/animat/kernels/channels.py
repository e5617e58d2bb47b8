"""Channels, and the one adapter between their two forms.

Real channels are single floats, `[channel, agent, case]`. Binary ones travel packed, `[word, agent, case]`:
channel `c` is bit `c % 8` of word `c // 8`. A real value reads as 1 when it is above zero.
"""

import numpy as np

from animat.kernels._jit import inline, jit
from animat.kernels._ragged import Array
from animat.kernels.tiles import REALS, TILE, lanes_of, load, load_bit, load_wide, store

# So few items are copied sooner one by one than as a part of a tile.
_FEW = 4


def words_for(channels: int) -> int:
    """How many words hold this many channels."""
    return -(-channels // 8)


def pack(channels: Array, axis: int = 0) -> Array:
    """Turn an axis of channels, each 0 or 1, into an axis of words."""
    return np.ascontiguousarray(np.packbits(channels, axis=axis, bitorder="little"))


def unpack(words: Array, channels: int, axis: int = 0) -> Array:
    """Turn an axis of words into an axis of channels."""
    return np.unpackbits(words, axis=axis, count=channels, bitorder="little")


def convert(channels: Array, count: int, real: bool) -> Array:
    """`count` channels in either form, as reals or as words."""
    if real == (channels.dtype == np.float32):
        return channels
    return _as_reals(channels, count) if real else _as_words(channels)


@jit
def _as_reals(words: Array, count: int) -> Array:
    reals = np.empty((count, words.shape[1], words.shape[2]), np.float32)
    plane = words.shape[1] * words.shape[2]
    for channel in range(count):
        for lane in range(0, plane, REALS):
            bits = load_bit(words, channel // 8 * plane + lane, plane - lane, channel % 8)
            store(reals, channel * plane + lane, plane - lane, bits)
    return reals


@jit
def _as_words(reals: Array) -> Array:
    count, agents, cases = reals.shape
    plane = agents * cases
    words = np.empty(((count + 7) // 8, agents, cases), np.uint8)
    zeros = np.zeros(8, np.float32)
    for word in range(len(words)):
        pack_above(
            words, word * plane, reals, 8 * word * plane, plane, plane, zeros, min(8, count - 8 * word)
        )
    return words


@inline
def pack_above(
    words: Array, to: int, reals: Array, start: int, count: int, plane: int, cuts: Array, channels: int
) -> None:
    """Write `count` words for up to eight channels that lie a `plane` apart: is each float above its cut?"""
    for lane in range(0, count, lanes_of(reals)):
        word = load(reals, start + lane + (channels - 1) * plane, count - lane) > cuts[channels - 1]
        for channel in range(channels - 2, -1, -1):
            word = (
                word
                + word
                + (load(reals, start + lane + channel * plane, count - lane) > cuts[np.uint64(channel)])
            )
        store(words, to + lane, count - lane, word)


@inline
def copy_lanes(target: Array, to: int, source: Array, start: int, count: int) -> None:
    """Copy a short stretch between flat indices, without the cost of a call."""
    if count == TILE:
        store(target, to, TILE, load_wide(source, start, TILE))
    elif count <= _FEW:
        for lane in range(_FEW):
            if lane < count:
                target.flat[np.uint64(to + lane)] = source.flat[np.uint64(start + lane)]
    else:
        for part in range(0, count, lanes_of(source)):
            store(target, to + part, count - part, load(source, start + part, count - part))
