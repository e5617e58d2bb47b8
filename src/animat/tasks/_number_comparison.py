"""Number comparison (dissertation, sections 1.5.2 and 6.3.2)."""

import functools
import math
from typing import Literal

import numpy as np
from pydantic import Field

from animat.kernels import Array, pack
from animat.kernels.streams import random_bytes
from animat.tasks._scripted import Scripted
from animat.tasks._task import Task
from animat.tasks._trials import Trials


class NumberComparison(Task):
    """Say whether the second of two numbers is the larger. A number is shown as how many inputs are on.

    The agent sees the first number, a gap, the second number and another gap. In one more step every input
    is off, and its action is the answer. Cases are all pairs of patterns with unequal numbers, ordered by
    the first pattern and then by the second.
    """

    kind: Literal["number-comparison"] = "number-comparison"
    inputs: int = Field(5, ge=1, le=8)
    """Sensors, and so the largest number."""
    gap: int = Field(3, ge=0, le=1_000)
    """Steps after each number."""
    filling: Literal["noise", "sparse-noise", "zeros", "ones"] = "noise"
    """What the inputs show in a gap. In noise each is on half of the time, and in sparse noise a quarter."""

    @property
    def sensors(self) -> int:
        return self.inputs

    @property
    def actions(self) -> int:
        return 1

    @property
    def concepts(self) -> tuple[str, ...]:
        return *(f"{number} in play" for number in range(self.inputs + 1)), "second larger"

    @property
    def cases(self) -> int:
        return int(4**self.inputs - math.comb(2 * self.inputs, self.inputs))

    @property
    def duration(self) -> int:
        return 2 * self.gap + 3

    @property
    def chance(self) -> bool:
        return self.filling.endswith("noise") and self.gap > 0

    def start(self, trials: Trials) -> Scripted:
        first, second, answers, *concepts = _case_table(self.inputs).take(trials.cases, axis=1)
        if self.chance:
            tosses = 1 + (self.filling == "sparse-noise")
            bits = random_bytes(trials.case_keys(), tosses * self.duration)
            shown = functools.reduce(np.bitwise_and, np.split(bits, tosses))
        else:
            shown = np.full((self.duration, *first.shape), 255 * (self.filling == "ones"), np.uint8)
        shown &= (1 << self.inputs) - 1
        shown[0], shown[self.gap + 1], shown[-1] = first, second, 0
        constant = np.broadcast_to(concepts, (self.duration, len(concepts), *first.shape))
        return Scripted(trials, shown[:, None], constant, answers[None, None], self.actions)


@functools.cache
def _case_table(inputs: int) -> Array:
    """The two patterns, the answer and the words of the concepts, `[fact, case]`."""
    patterns = np.indices((2**inputs, 2**inputs), np.uint8).reshape(2, -1)
    patterns = patterns[:, np.not_equal(*np.bitwise_count(patterns))]
    first, second = np.bitwise_count(patterns)
    in_play = [(first == number) | (second == number) for number in range(inputs + 1)]
    return np.vstack([patterns, second > first, pack(np.array([*in_play, second > first]))])
