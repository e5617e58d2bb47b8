"""The state of a batch of simulated bodies, laid out for kernels."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from animat.kernels import Array, inline
from animat.kernels.maths import clip, widened
from animat.kernels.tiles import TILE, Tile, aligned_zeros, lanes_of, load, store
from animat.tasks._trials import Trials


class Lanes:
    """Rows of floats, with a lane for each episode. Indexing by rows gives or takes `[..., agent, case]`.

    Attributes:
        tiles: `[tile, row, lane]`, so that a step reads memory in order and never takes part of a tile.
    """

    def __init__(self, trials: Trials, rows: int, dtype: Any = np.float64) -> None:
        self.shape = len(trials.worlds), trials.cases.shape[1]
        self._count, width = math.prod(self.shape), TILE // np.dtype(dtype).itemsize
        self.tiles = aligned_zeros((-(-self._count // width), rows, width), dtype)

    def __getitem__(self, rows: int | slice) -> Array:
        chosen = self.tiles.swapaxes(0, 1)[rows]
        outer = chosen.shape[:-2]
        return chosen.reshape(*outer, -1)[..., : self._count].reshape(*outer, *self.shape).copy()

    def __setitem__(self, rows: int | slice, values: ArrayLike) -> None:
        chosen = self.tiles.swapaxes(0, 1)[rows]
        outer, padded = chosen.shape[:-2], np.zeros(chosen.shape)
        padded.reshape(*outer, -1)[..., : self._count].reshape(*outer, *self.shape)[...] = values
        chosen[...] = padded

    def channels(self, count: int, dtype: Any = np.float32) -> Array:
        """Zeros, `[channel, agent, case]`."""
        return np.zeros((count, *self.shape), dtype)


@inline
def read(state: Array, row: int) -> Tile:
    """Rows are counted through all the tiles."""
    return load(state, row * lanes_of(state), lanes_of(state))


@inline
def write(state: Array, row: int, values: Tile) -> None:
    store(state, row * lanes_of(state), lanes_of(state), values)


@inline
def read_action(actions: Array, channel: int, lane: int) -> Tile:
    """As doubles, from -1 to 1."""
    plane = actions.shape[1] * actions.shape[2]
    return clip(widened(load(actions, channel * plane + lane, plane - lane)), 1.0)


@inline
def write_channel(channels: Array, channel: int, lane: int, values: Tile) -> None:
    plane = channels.shape[1] * channels.shape[2]
    store(channels, channel * plane + lane, plane - lane, values)
