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

    def take(self, indices: Array) -> Self:
        """A copy of the chosen items, in the order given."""
        raw, starts = _take(self.values.view(np.uint8), self.values.itemsize, self.starts, indices)
        return type(self)(raw.view(self.values.dtype), starts)


@jit
def enlarged(values: Array, used: int, size: int) -> Array:
    """Room for at least `size` values, of which the first `used` are kept. It is for kernels."""
    larger = np.empty(2 * size, values.dtype)
    for index in range(used):
        larger[index] = values[index]
    return larger


@jit
def _take(raw: Array, itemsize: int, starts: Array, indices: Array) -> tuple[Array, Array]:
    new_starts = np.zeros(len(indices) + 1, np.int64)
    for position, index in enumerate(indices):
        new_starts[position + 1] = new_starts[position] + starts[index + 1] - starts[index]
    taken = np.empty(new_starts[-1] * itemsize, np.uint8)
    for position, index in enumerate(indices):
        size = (starts[index + 1] - starts[index]) * itemsize
        copy_bytes(taken, new_starts[position] * itemsize, raw, starts[index] * itemsize, size)
    return taken, new_starts
