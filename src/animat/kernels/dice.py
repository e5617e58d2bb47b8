"""Random numbers for users' code, which like all others do not depend on the batch."""

from collections.abc import Callable

import numpy as np

from animat.kernels._jit import jit
from animat.kernels._ragged import Array
from animat.kernels.streams import draw, normal, uniform


class Dice:
    """Each call gives a number for every agent and case, `[agent, case]`.

    A number follows from its episode, the step, and how many calls came before it in that step. So make the
    same calls in a step whatever has happened, and choose among the results with `np.where`.
    """

    def __init__(self, keys: Array, spread: Callable[[Array], Array] = np.asarray) -> None:
        self._keys, self._spread = keys, spread
        self._turn = self._calls = 0

    def next_turn(self) -> None:
        self._turn, self._calls = self._turn + 1, 0

    def uniform(self, low: float = 0.0, high: float = 1.0) -> Array:
        """From `low` up to, but not including, `high`."""
        return low + (high - low) * self._throw(bell=False)

    def integers(self, low: int, high: int | None = None) -> Array:
        """From `low` to `high` - 1, or with one argument from 0 to `low` - 1."""
        low, high = (0, low) if high is None else (low, high)
        return low + ((high - low) * self._throw(bell=False)).astype(np.int64)

    def normal(self, mean: float = 0.0, deviation: float = 1.0) -> Array:
        return mean + deviation * self._throw(bell=True)

    def _throw(self, bell: bool) -> Array:
        self._calls += 1
        return self._spread(_throw(self._keys, self._turn, self._calls, bell))


@jit
def _throw(keys: Array, turn: int, call: int, bell: bool) -> Array:
    numbers = np.empty(keys.shape)
    for row in range(len(keys)):
        for column in range(keys.shape[1]):
            bits = draw(draw(keys[row, column], turn), call)
            numbers[row, column] = normal(bits) if bell else uniform(bits)
    return numbers
