"""The operators on weights that consult a run's training cases."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from animat.brains._feedforward._genome import PLACES, WeightEncoding
from animat.brains._feedforward._wiring import BIAS
from animat.errors import InputError
from animat.genomes import Examples, Informed
from animat.kernels import Array
from animat.kernels.streams import branch, uniforms

OPERATORS = "weakest-node", "hillclimb", "backprop", "features"

_AFTER_GAIN, _AFTER_LOSS = 1.4, 0.4


@dataclass(frozen=True)
class InformedEncoding(WeightEncoding, Informed):
    """`rows` are the training cases of each child in hand."""

    layers: tuple[int, ...]
    examples: Examples | None = None
    rows: Array | None = None

    def shown(self, examples: Examples) -> Self:
        return replace(self, examples=examples)

    def in_runs(self, seeds: Array) -> Self:
        return replace(self, rows=self.examples and np.array([*map(self.examples.training, seeds.tolist())]))

    def _of(self, children: Array) -> Self:
        return self if self.rows is None else replace(self, rows=self.rows[children])

    @property
    def _lesson(self) -> tuple[Array, Array]:
        if self.examples is None or self.rows is None:
            raise InputError("brain.genome: these operators need examples. Pass a classification task.")
        return self.examples.table, self.rows

    def _backprop(self, sites: Array, keys: Array) -> Array:
        (table, rows), epochs = self._lesson, self.settings.epochs
        luck = uniforms(branch(keys, PLACES), math.ceil(epochs) * rows.shape[1])
        order = luck.reshape(len(keys), -1, rows.shape[1]).argsort(axis=2).reshape(len(keys), -1)
        shown = np.take_along_axis(rows, order[:, : math.ceil(epochs * rows.shape[1])], axis=1)
        return self.wiring.train(self._weights(sites), table, shown, self.settings.learning_rate)

    def _hillclimb(self, sites: Array, keys: Array) -> Array:
        wiring, before, steps = self.wiring, self._weights(sites), sites[:, -1:]
        slope = wiring.gradient(before, *self._lesson).astype(float)
        after = before - steps * slope / np.maximum(
            np.sqrt(np.square(slope).sum(axis=1, keepdims=True)), 1e-30
        )
        gained = wiring.errors(after, *self._lesson) < wiring.errors(before, *self._lesson)
        return np.hstack([after, steps * np.where(gained, _AFTER_GAIN, _AFTER_LOSS)[:, None]])

    def _weakest_node(self, sites: Array, keys: Array) -> Array:
        """A hidden unit's strength is how far the error rises without it."""
        wiring, weights = self.wiring, self._weights(sites)
        hidden = np.arange(wiring.inputs, wiring.units - wiring.outputs)
        without = np.array(
            [wiring.errors(weights * (wiring.sources != unit), *self._lesson) for unit in hidden]
        )
        weakest = hidden[without.argmin(axis=0), None]
        is_harmful = without.min(axis=0) < wiring.errors(weights, *self._lesson)
        changed = weights * ~is_harmful[:, None] + self._draws(keys)
        return np.where((wiring.sources == weakest) | (wiring.targets == weakest), changed, weights)

    def _aligned(self, mates: Array, parents: Array) -> Array:
        """For `features`: each mate with its hidden units in the order that best matches its parent's."""
        if self.settings.crossover != "features" or not len(mates):
            return mates
        from scipy.optimize import linear_sum_assignment

        wiring, (table, rows) = self.wiring, self._lesson
        own, other = (
            wiring.respond(weights, table.T[: wiring.inputs, rows], wiring.units).swapaxes(0, 1).astype(float)
            for weights in (parents, mates)
        )
        units, first = np.tile([*range(wiring.units), BIAS], (len(mates), 1)), wiring.inputs
        for size in self.layers:
            layer = slice(first, first + size)
            for child in range(len(mates)):
                costs = np.square(own[child, layer, None] - other[child, None, layer]).sum(axis=2)
                units[child, layer] = first + linear_sum_assignment(costs)[1]
            first += size
        places = np.zeros((wiring.units, wiring.units + 1), np.int64)
        places[wiring.targets, wiring.sources] = np.arange(len(wiring))
        return np.take_along_axis(mates, places[units[:, wiring.targets], units[:, wiring.sources]], axis=1)
