"""Channels, and the one adapter between their two forms.

Real channels are single floats, `[channel, agent, case]`. Binary ones travel packed, `[word, agent, case]`:
channel `c` is bit `c % 8` of word `c // 8`. A real value reads as 1 when it is above zero.
"""

import numpy as np

from animat.kernels._jit import inline, jit
from animat.kernels._ragged import Array
from animat.kernels.tiles import REALS, TILE, Tile, full, load, nonzero, store, where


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
        for lane in range(0, plane, TILE):
            on = nonzero(load(words, channel // 8 * plane + lane, plane - lane) & 1 << channel % 8)
            for part in range(0, min(TILE, plane - lane), REALS):
                ones = where(on >> np.uint64(part), full(np.float32(1)), 0)
                store(reals, channel * plane + lane + part, plane - lane - part, ones)
    return reals


@jit
def _as_words(reals: Array) -> Array:
    count, agents, cases = reals.shape
    plane = agents * cases
    words = np.empty(((count + 7) // 8, agents, cases), np.uint8)
    for word in range(len(words)):
        for lane in range(0, plane, TILE):
            bits = full(0)
            for channel in range(8 * word, min(8 * word + 8, count)):
                bits = bits | above(reals, channel * plane + lane, plane - lane, 0.0, 1 << channel % 8)
            store(words, word * plane + lane, plane - lane, bits)
    return words


@inline
def above(reals: Array, start: int, count: int, cut: float, bit: int) -> Tile:
    """A tile of bytes for up to 64 floats from a flat index: `bit` where the float is above the cut."""
    on, lanes = np.uint64(0), TILE // reals.itemsize
    for part in range(0, min(TILE, count), lanes):
        on |= nonzero(load(reals, start + part, count - part) > cut) << np.uint64(part)
    return where(on, full(bit), 0)


@inline
def copy_lanes(target: Array, to: int, source: Array, start: int, count: int) -> None:
    """Copy a short stretch between flat indices, without the cost of a call."""
    for part in range(0, count, TILE // source.itemsize):
        store(target, to + part, count - part, load(source, start + part, count - part))
