"""A brain written in plain NumPy, and what stands between it and the engine."""

import math
import numbers
from abc import abstractmethod
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from animat import own_code
from animat.brains._weights import WeightBrain
from animat.errors import OwnCodeError
from animat.kernels import Array

Shapes = Mapping[str, int | tuple[int, ...]]


class NumpyBrain(WeightBrain):
    """A brain of your own, with weights that evolve. docs/own-code.md has an example.

    Attributes with a type are settings; `hidden`, `binarize` and `genome` come with it.
    """

    @abstractmethod
    def shapes(self, sensors: int, actions: int) -> Shapes:
        """The shape of each array of weights, by name."""

    @abstractmethod
    def step(self, weights: Any, sensors: Array, memory: Array) -> tuple[Array, Array]:
        """The actions and the new memory. These four are `[agent, channel, case]`; memory starts as zeros.

        `weights` has an attribute for each name in `shapes`: `[agent, *shape]`, with values from -1 to 1.
        """

    def count_weights(self, sensors: int, actions: int) -> int:
        return sum(map(math.prod, _shapes(self, sensors, actions).values()))

    def activity(self, weights: Array, sensors: int, actions: int, cases: int) -> "_Stepping":
        shapes = _shapes(self, sensors, actions)
        parts = np.split(weights, np.cumsum([math.prod(shape) for shape in shapes.values()]), axis=1)
        named = {
            name: part.reshape(len(part), *shapes[name]).copy()
            for name, part in zip(shapes, parts, strict=False)
        }
        return _Stepping(
            self, named, np.zeros((actions + self.hidden, len(weights), cases), np.float32), actions
        )


def _shapes(brain: NumpyBrain, sensors: int, actions: int) -> dict[str, tuple[int, ...]]:
    given = own_code.call(brain.shapes, sensors, actions)
    if isinstance(given, Mapping) and given:
        shapes = {
            name: tuple(shape) if isinstance(shape, tuple | list) else (shape,)
            for name, shape in given.items()
        }
        if all(
            isinstance(size, numbers.Integral) and size >= 0 for shape in shapes.values() for size in shape
        ):
            return shapes
    raise OwnCodeError(
        f"{type(brain).__name__}.shapes: it returned {given!r:.80}. "
        'Return shapes by name, as in {"links": (actions, sensors)}.'
    )


class _Stepping:
    def __init__(self, brain: NumpyBrain, weights: dict[str, Array], written: Array, actions: int) -> None:
        self._brain, self._weights = brain, weights
        self._actions, self.memory = written[:actions], written[actions:]
        for values in weights.values():
            values.flags.writeable = False

    def set_memory(self, memory: Array) -> None:
        self.memory[:] = memory

    def step(self, sensors: Array, running: Array) -> Array:
        agents = running if len(running) < sensors.shape[1] else slice(None)
        weights = SimpleNamespace(**{name: values[agents] for name, values in self._weights.items()})
        inputs = (channels.swapaxes(0, 1)[agents].copy() for channels in (sensors, self.memory))
        given = own_code.call(self._brain.step, weights, *inputs)
        if not (isinstance(given, tuple | list) and len(given) == 2):
            raise self._error("it must return two arrays. End it with: return actions, memory")
        for name, values, kept in zip(
            ("actions", "memory"), given, (self._actions, self.memory), strict=True
        ):
            shape = len(running), len(kept), kept.shape[2]
            if np.shape(values) != shape:
                raise self._error(
                    f"it gave {name} of shape {np.shape(values)}. Give {shape}: [agent, channel, case]."
                )
            with np.errstate(over="ignore"):
                kept.swapaxes(0, 1)[agents] = values
            if not np.isfinite(kept).all():
                raise self._error(
                    f"it gave {kept[~np.isfinite(kept)][0]} in its {name}. Keep every value finite for any "
                    "weights, for example with np.tanh or np.clip."
                )
        return self._actions

    def _error(self, problem: str) -> OwnCodeError:
        return OwnCodeError(f"{type(self._brain).__name__}.step: {problem}")
