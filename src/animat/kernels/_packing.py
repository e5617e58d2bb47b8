"""Binary channels travel packed: channel `c` is bit `c % 8` of word `c // 8`."""

import numpy as np

from animat.kernels._ragged import Array


def words_for(channels: int) -> int:
    """How many words hold this many channels."""
    return -(-channels // 8)


def pack(channels: Array, axis: int = 0) -> Array:
    """Turn an axis of channels, each 0 or 1, into an axis of words."""
    return np.ascontiguousarray(np.packbits(channels, axis=axis, bitorder="little"))


def unpack(words: Array, channels: int, axis: int = 0) -> Array:
    """Turn an axis of words into an axis of channels."""
    return np.unpackbits(words, axis=axis, count=channels, bitorder="little")
