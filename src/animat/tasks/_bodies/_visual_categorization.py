"""Beer's visual categorization: catching circles and avoiding diamonds."""

import math
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.kernels import Array, inline, jit
from animat.kernels.maths import absolute, clip, maximum, minimum, sqrt
from animat.kernels.tiles import Tile, lanes_of, load, where
from animat.settings import OneOrMore
from animat.tasks._bodies._lanes import Lanes, read, write, write_channel
from animat.tasks._task import Task
from animat.tasks._trials import Trials

RADIUS = 15.0
"""Of the agent and of the circle; also half of the line, and of the diamond's side."""
HALF_DIAGONAL = RADIUS * math.sqrt(2)
START_HEIGHT, RAY_LENGTH, SENSOR_AT_CONTACT = 275.0, 220.0, 10.0
RAYS = tuple((math.sin(ray * math.pi / 36), math.cos(ray * math.pi / 36)) for ray in range(-3, 4))
"""The direction of each, as x and y."""

_WALL, _MAX_SPEED, _FAR_ENOUGH = 200.0, 5.0, 45.0
_USUAL_OFFSETS = tuple(50 * place / 11 for place in range(-11, 12, 2))
_MAX_STEPS = 1_000_000
_AGENT, _OBJECT, _CIRCLE, _ROWS = range(4)


class VisualCategorization(Task):
    """Move under a falling circle, and away from a diamond, with seven rays to see them by.

    Sensors run from the ray towards -x. The first action moves the agent towards +x, and the second towards
    -x. A case scores from 0 to 1, by the distance at the end. Circles come first among the cases, each shape
    in the order of the offsets. See [bodies](bodies.md).
    """

    kind: Literal["visual-categorization"] = "visual-categorization"
    avoid: Literal["diamond", "line"] = "diamond"
    """The shape to avoid."""
    offsets: OneOrMore[Annotated[float, Field(ge=-_WALL, le=_WALL)]] = ()
    """Where objects fall, with the agent at 0. Default: 12 places, evenly from -50 to 50."""
    symmetric: bool = False
    """Whether to leave out the negative offsets, which a symmetric brain meets as their mirror images."""
    speed: float = Field(3.0, gt=0)
    """How fast objects fall."""
    dt: float = Field(0.1, gt=0, le=1)
    """The time that a step takes. A brain in continuous time should have the same."""
    goal: float = Field(0.95, gt=0, le=1)
    """The score that counts as solving the task."""

    real_sensors: ClassVar[bool] = True
    real_actions: ClassVar[bool] = True

    @model_validator(mode="after")
    def _check_cases(self) -> Self:
        offsets = set(self.offsets)
        if len(offsets) < len(self.offsets):
            raise SettingsError(("offsets",), "an offset is listed twice. List each once.")
        if self.symmetric and (0 in offsets or offsets != {-offset for offset in offsets}):
            raise SettingsError(
                ("symmetric",),
                "the offsets are not pairs of mirror images, so half cannot stand for all. "
                "Leave it out, or list each offset with both signs and without 0.",
            )
        if self.speed * self.dt * _MAX_STEPS < START_HEIGHT - RADIUS:
            raise SettingsError(
                ("speed" if "speed" in self.model_fields_set else "dt",),
                f"a fall would take more than {_MAX_STEPS:,} steps. Raise speed or dt.",
            )
        return self

    @property
    def sensors(self) -> int:
        return len(RAYS)

    @property
    def actions(self) -> int:
        return 2

    @property
    def concepts(self) -> tuple[str, ...]:
        return "circle", "on the left"

    @property
    def reports(self) -> tuple[str, ...]:
        return "caught", "avoided"

    @property
    def cases(self) -> int:
        return 2 * len(self._places)

    @property
    def duration(self) -> int:
        return max(1, math.ceil(round((START_HEIGHT - RADIUS) / (self.speed * self.dt), 6)))

    @property
    def _places(self) -> list[float]:
        return [offset for offset in self.offsets or _USUAL_OFFSETS if offset > 0 or not self.symmetric]

    def start(self, trials: Trials) -> "_Falls":
        return _Falls(self, trials)

    def solved(self, scores: Array) -> Array:
        return scores >= self.goal

    def merit(self, scores: Array, cases: int) -> Array:
        """A hundredth more of score multiplies fitness by the base, however many cases there are."""
        return 100 * scores


class Fall(NamedTuple):
    """The x of the `agent` and of the `object`, and whether that is a `circle`, `[agent, case]`."""

    agent: Array
    object: Array
    circle: Array
    height: float


class _Falls:
    alive = None

    def __init__(self, task: VisualCategorization, trials: Trials) -> None:
        self._lanes = lanes = Lanes(trials, _ROWS, np.float32)
        shapes, places = np.divmod(trials.spread(trials.cases), len(task._places))
        lanes[_OBJECT], lanes[_CIRCLE] = np.take(task._places, places), shapes == 0
        self._state, self._dt, self._lines = lanes.tiles, task.dt, task.avoid == "line"
        self._drop, self._steps = task.speed * task.dt, -1
        self.sensors, self.concepts = lanes.channels(task.sensors), lanes.channels(1, np.uint8)
        self.step(lanes.channels(task.actions))

    def step(self, actions: Array) -> None:
        self._steps += 1
        self._height = START_HEIGHT - self._steps * self._drop
        _step(self._state, actions, self.sensors, self.concepts, self._height, self._dt, self._lines)

    @property
    def pose(self) -> Fall:
        agent, falling, circle = self._lanes[:].astype(float)
        return Fall(agent, falling, circle > 0, self._height)

    def scores(self) -> Array:
        pose = self.pose
        distance = np.minimum(abs(pose.agent - pose.object) / _FAR_ENOUGH, 1)
        return np.where(pose.circle, 1 - distance, distance)

    def reported(self) -> list[Array]:
        circle = self.pose.circle
        return [np.where(counted, self.scores(), np.nan) for counted in (circle, ~circle)]


@jit
def _step(
    state: Array, actions: Array, sensors: Array, concepts: Array, height: float, dt: float, lines: bool
) -> None:
    """Move the agents, and look at objects of this height. A mirrored world rounds in just the same way."""
    plane = actions.shape[1] * actions.shape[2]
    for tile in range(len(state)):
        first, lane = tile * _ROWS, tile * lanes_of(state)
        right, left = load(actions, lane, plane - lane), load(actions, plane + lane, plane - lane)
        moved = (clip(right, 1.0) - clip(left, 1.0)) * (dt * _MAX_SPEED / 2)
        agent, circle = clip(read(state, first + _AGENT) + moved, _WALL), read(state, first + _CIRCLE)
        write(state, first + _AGENT, agent)
        gap = read(state, first + _OBJECT) - agent
        for ray in range(len(RAYS)):
            x, y = RAYS[ray]
            other = _to_line(gap, height, x, y) if lines else _to_diamond(gap, height, x, y)
            distance = minimum(where(circle, _to_circle(gap, height, x, y), other), RAY_LENGTH)
            write_channel(sensors, ray, lane, (RAY_LENGTH - distance) * (SENSOR_AT_CONTACT / RAY_LENGTH))
        write_channel(concepts, 0, lane, circle + where(gap < 0, 2, 0))


# Each gives the distance from the agent's rim to the nearest crossing of the ray's line, ahead or behind.


@inline
def _to_circle(gap: Tile, height: float, x: float, y: float) -> Tile:
    along, across = gap * x + (height * y - RADIUS), gap * y - height * x
    inside = (RADIUS - across) * (RADIUS + across)
    return where(inside < 0, RAY_LENGTH, absolute(absolute(along) - sqrt(absolute(inside))))


@inline
def _to_line(gap: Tile, height: float, x: float, y: float) -> Tile:
    return where(absolute(gap - height * x / y) > RADIUS, RAY_LENGTH, abs(height / y - RADIUS))


@inline
def _to_diamond(gap: Tile, height: float, x: float, y: float) -> Tile:
    """A diamond is where two slanting strips overlap."""
    below, above, rising, falling = height - HALF_DIAGONAL, height + HALF_DIAGONAL, 1 / (y + x), 1 / (y - x)
    enters = maximum((below + gap) * rising, (below - gap) * falling)
    leaves = minimum((above + gap) * rising, (above - gap) * falling)
    return where(enters > leaves, RAY_LENGTH, minimum(absolute(enters - RADIUS), absolute(leaves - RADIUS)))
