"""How the worlds of tasks look. A task without a scene is shown by its sensors and actions alone."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from animat.problems import Trace
from animat.report._agent._picture import FAINT, NODE_COLOURS, STRONG, WARM
from animat.tasks import BlockCatching, Task


class Shape(NamedTuple):
    """A filled polygon. Its corners are x, y, x, y and so on, from the top left of the scene."""

    colour: str
    corners: list[float]


class Scene(NamedTuple):
    """One episode: a frame for each step as it is sensed, and one more for the end."""

    caption: str
    width: float
    height: float
    frames: list[list[Shape]]


def scene_of(task: Task, trace: Trace, case: int, steps: int) -> Scene | None:
    """Up to this many steps of one case, from a trace of all the cases."""
    draw = SCENES.get(type(task))
    return draw(task, trace, case, steps) if draw else None


def _box(colour: str, left: float, top: float, width: float, height: float) -> Shape:
    right, bottom = left + width, top + height
    return Shape(
        colour, [round(float(value), 2) for value in (left, top, right, top, right, bottom, left, bottom)]
    )


def _block_catching(task: BlockCatching, trace: Trace, case: int, steps: int) -> Scene:
    sizes, width, span = task.catch + task.avoid, task.width, task.gap + 4
    coloured, plain_case = divmod(case, 2 * width * len(sizes))
    pattern, start = divmod(plain_case, width)
    size, drift = sizes[pattern // 2], 1 if pattern % 2 else -1
    left, right = (trace.actions[case, :steps] > 0).astype(int).T
    paddles = np.cumsum([0, *(right - left)])
    sensors, colour = (0, 1, span - 2, span - 1), STRONG if size in task.catch else WARM
    frames = []
    for step, paddle in enumerate(paddles):
        block = [(start + drift * step + part) % width for part in range(size)]
        depth = (width - 2) * step / task.steps
        frame = [_box("#ececec", cell, depth, 1, width - 1 - depth) for cell in block]
        frame += [_box(colour, cell, depth, 1, 1) for cell in block]
        for part in range(span):
            cell = (paddle + part) % width
            lit = "#1c1c1c" if cell in block else NODE_COLOURS["S"]
            frame.append(_box(lit if part in sensors else FAINT, cell, width - 1, 1, 1))
        frames.append(frame)
    aim, way = "catch" if size in task.catch else "avoid", "left" if drift < 0 else "right"
    caption = (
        f"A {'coloured ' * coloured}block of {size} to {aim}, drifting {way}. "
        "The paddle's sensors are dark while it covers them."
    )
    return Scene(caption, width, width, frames)


SCENES: dict[type[Task], Callable[[Any, Trace, int, int], Scene]] = {BlockCatching: _block_catching}
"""By the task's own type, as a subclass may have changed the rules."""
