"""What scenes are made from, and made of."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from animat.kernels import Array
from animat.tasks import Task, Trials

DARK, PALE = "#1c1c1c", "#ececec"

# This keeps the page small.
_MAX_FRAMES = 300


class Episode(NamedTuple):
    """One case as an agent lived it, with its `actions`, `[step, action]`."""

    case: int
    seed: int
    actions: Array

    def shown(self, most: int = _MAX_FRAMES, from_end: bool = False) -> range:
        """The steps to show: up to `most` from one end, evenly thinned."""
        length = len(self.actions)
        span = min(length, most)
        first = (length - span) * from_end
        return range(first, first + span, -(-span // _MAX_FRAMES))

    def replay(self, task: Task, shown: range) -> Iterator[Any]:
        """The task's own episodes, as they stand before each step that is shown and after the last."""
        episodes = task.start(Trials.alike(np.array([self.case]), 1, self.seed))
        actions, done = self.actions.astype(np.float32, order="C")[..., None, None], 0
        for step in (*shown, shown.stop):
            for own in actions[done:step]:
                episodes.step(own)
            done = step
            yield episodes


class Shape(NamedTuple):
    """A filled polygon, or with a `width` a line with round ends.

    Its corners are x, y, x, y and so on, from the top left of the scene.
    """

    colour: str
    corners: list[float]
    width: float = 0


class Scene(NamedTuple):
    """A frame for each step that is shown, as it is sensed, and one more for the end."""

    caption: str
    width: float
    height: float
    shown: range
    frames: list[list[Shape]]


def shape(colour: str, *points: complex, width: float = 0) -> Shape:
    """Points are x + yj. One alone, with a width, is a disc."""
    return Shape(
        colour, [round(float(part), 2) for point in points for part in (point.real, point.imag)], width
    )


def box(colour: str, left: float, top: float, width: float, height: float) -> Shape:
    return shape(
        colour, *(complex(left, top) + step for step in (0, width, width + height * 1j, height * 1j))
    )
