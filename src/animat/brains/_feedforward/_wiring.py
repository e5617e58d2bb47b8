"""Networks of logistic units without loops, and their training by backpropagation."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from animat.brains._feedforward._passes import activate, descend
from animat.kernels import Array
from animat.kernels.tiles import REALS, aligned_zeros

BIAS = -1

MAX_WEIGHT = 1e6
"""Keeps every sum finite."""


class Wiring:
    """Units are numbered from the inputs to the outputs. Weights go unit by unit, each with its bias first.

    Methods take the `weights` of several networks, `[network, weight]`. `examples` are rows of the inputs and
    then the targets, and `rows` says which of them each network is shown, `[network, turn]`.

    Args:
        spans: For each unit after the inputs, the first unit that it reads, and the one after its last.

    Attributes:
        targets, sources: The two units of each weight; the source may be `BIAS`.
    """

    def __init__(self, inputs: int, outputs: int, spans: Sequence[tuple[int, int]]) -> None:
        self.inputs, self.outputs, self.units = inputs, outputs, inputs + len(spans)
        self._spans = np.array(spans)
        self.sources = np.concatenate([[BIAS, *range(*span)] for span in spans])
        self.targets = inputs - 1 + np.cumsum(self.sources == BIAS)

    @classmethod
    def layered(cls, sizes: Sequence[int]) -> Self:
        """Each layer reads the one before."""
        layers = pairwise(np.cumsum([0, *sizes]).tolist())
        return cls(
            sizes[0],
            sizes[-1],
            [span for span, size in zip(layers, sizes[1:], strict=False) for _ in range(size)],
        )

    @classmethod
    def complete(cls, inputs: int, hidden: int, outputs: int) -> Self:
        """Each unit reads all the inputs and all the hidden units before it."""
        return cls(inputs, outputs, [(0, inputs + min(unit, hidden)) for unit in range(hidden + outputs)])

    def __len__(self) -> int:
        return len(self.sources)

    def respond(self, weights: Array, inputs: Array, units: int | None = None) -> Array:
        """The outputs, or the last `units`, from the inputs. Both are `[unit, network, case]`."""
        return activate(self._spans, _single(weights), _single(inputs), units or self.outputs)

    def misses(self, weights: Array, examples: Array, rows: Array) -> Array:
        """Each output less its target, `[network, output, turn]`."""
        inputs, targets = np.split(examples.T[:, rows], [self.inputs])
        return np.ascontiguousarray((self.respond(weights, inputs) - targets).swapaxes(0, 1), float)

    def errors(self, weights: Array, examples: Array, rows: Array) -> Array:
        """The sum of each network's squared errors."""
        return np.asarray(
            np.square(self.misses(weights, examples, rows)).reshape(len(weights), -1).sum(axis=1)
        )

    def gradient(self, weights: Array, examples: Array, rows: Array) -> Array:
        """That of `errors`."""
        state = weights, 0, -2, -np.inf, np.inf  # At this rate, the change is the gradient.
        return np.asarray(self._descend(state, examples, rows, rows.shape[1], 1, 0.0)[1])

    def train(
        self,
        weights: Array,
        examples: Array,
        rows: Array,
        rate: ArrayLike,
        *,
        batch: int = 1,
        epochs: int = 1,
        momentum: float = 0.0,
        limits: tuple[ArrayLike, ArrayLike] = (-MAX_WEIGHT, MAX_WEIGHT),
    ) -> Array:
        """The weights after descending the mean gradient of half the squared error of each `batch` of turns.

        The rate and the limits may differ from weight to weight.
        """
        state = weights, 0, np.divide(rate, batch), *limits
        return np.asarray(self._descend(state, examples, rows, batch, epochs, momentum)[0])

    def _descend(
        self,
        state: Sequence[ArrayLike],
        examples: Array,
        rows: Array,
        batch: int,
        epochs: int,
        momentum: float,
    ) -> Array:
        parts = np.empty((len(state), len(rows), len(self)), np.float32)
        for part, values in zip(parts, state, strict=True):
            part[:] = values
        tiles, examples = aligned_zeros((len(state), len(self), REALS), np.float32), _single(examples)
        for first in range(0, len(rows), REALS):
            own, shown = parts[:, first : first + REALS].swapaxes(1, 2), rows[first : first + REALS].copy()
            tiles[..., : len(shown)] = own
            descend(self._spans, tiles, examples, self.inputs, shown, batch, epochs, float(momentum))
            own[:] = tiles[..., : len(shown)]
        return parts


def _single(values: Array) -> Array:
    return np.require(values, np.float32, ["C", "W"])
