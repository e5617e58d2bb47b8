"""A batch of arrays of different lengths, laid end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from animat.kernels._jit import jit
from animat.kernels.tiles import copy_bytes

Array = NDArray[Any]


@dataclass(frozen=True, slots=True)
class Ragged:
    """Item `i` is `values[starts[i]:starts[i + 1]]`; `values` is contiguous and has one axis."""

    values: Array
    starts: Array

    @classmethod
    def of(cls, items: Sequence[Array]) -> Self:
        """A batch of one or more items."""
        return cls(np.concatenate(items), np.cumsum([0, *map(len, items)]))

    @classmethod
    def of_rows(cls, rows: Array) -> Self:
        """A batch of items of one length."""
        return cls(np.ascontiguousarray(rows).reshape(-1), np.arange(len(rows) + 1) * rows.shape[1])

    @classmethod
    def join(cls, batches: Sequence[Self]) -> Self:
        """The items of one or more batches, in order."""
        lengths = np.concatenate([[0], *(batch.lengths for batch in batches)])
        return cls(np.concatenate([batch.values for batch in batches]), np.cumsum(lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Array:
        return self.values[self.starts[index] : self.starts[index + 1]]

    @property
    def lengths(self) -> Array:
        lengths: Array = self.starts[1:] - self.starts[:-1]
        return lengths

    def take(self, indices: Array, more: Self | None = None) -> Self:
        """A copy of the chosen items, in the order given. Those of `more` are numbered on from the last."""
        own = self.values.view(np.uint8), self.starts
        others = own if more is None else (more.values.view(np.uint8), more.starts)
        raw, starts = _take(*own, *others, self.values.itemsize, indices)
        return type(self)(raw.view(self.values.dtype), starts)


@jit
def enlarged(values: Array, used: int, size: int) -> Array:
    """Room for at least `size` values, of which the first `used` are kept. It is for kernels."""
    larger = np.empty(2 * size, values.dtype)
    for index in range(used):
        larger[index] = values[index]
    return larger


@jit
def _take(
    raw: Array, starts: Array, more: Array, more_starts: Array, itemsize: int, indices: Array
) -> tuple[Array, Array]:
    count, firsts = len(starts) - 1, np.empty(len(indices), np.int64)
    new_starts = np.zeros(len(indices) + 1, np.int64)
    for position, index in enumerate(indices):
        if index < count:
            firsts[position], stop = starts[index], starts[index + 1]
        else:
            firsts[position], stop = more_starts[index - count], more_starts[index - count + 1]
        new_starts[position + 1] = new_starts[position] + stop - firsts[position]
    taken = np.empty(new_starts[-1] * itemsize, np.uint8)
    for position, index in enumerate(indices):
        to, start = new_starts[position] * itemsize, firsts[position] * itemsize
        copy_bytes(taken, to, raw if index < count else more, start, new_starts[position + 1] * itemsize - to)
    return taken, new_starts
