"""What Beer's walkers share: the mechanics of a leg, and the settings of a walk."""

import math
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.kernels import Array, inline, words_for
from animat.kernels.maths import absolute, atan2, clip, small_cos, small_sin
from animat.kernels.tiles import Tile, nonzero, where
from animat.tasks._bodies._lanes import Lanes, read, read_action, write
from animat.tasks._task import Task
from animat.tasks._trials import Trials

LEG_LENGTH, ANGLE_LIMIT, MAX_FORCE = 15.0, math.pi / 6, 0.05
MAX_TRAIL = 20.0
"""A foot that is further than this behind its joint bears no weight."""

_TORQUE, _MAX_SPIN = 0.5, 1.0
_MAX_STEPS = 1_000_000

# The rows of the state: the body's, two that each kind of body uses in its own way, and then each leg's. The
# foot's place is measured from the joint, and kept up only while it is down. Landings are numbers of steps.
POSITION, VELOCITY, OWN_ROWS, FIRST_LEG = 0, 1, 2, 4
_ANGLE, _SPIN, _DOWN, _AHEAD, _ASIDE, _LANDED, _LANDED_BEFORE, LEG_ROWS = range(8)


class Legged(Task):
    """A walk along a line. The score is the mean velocity, or 0 for a walk that ends behind its start."""

    time: float = Field(220.0, gt=0)
    """How long a walk lasts. It takes `time / dt` steps."""
    dt: float = Field(0.1, gt=0, le=1)
    """The time that a step takes. A brain in continuous time should have the same."""

    real_sensors: ClassVar[bool] = True
    real_actions: ClassVar[bool] = True
    legs: ClassVar[tuple[str, ...]]
    """Their names. Each has an equal run of the actions, of which the first is its foot."""

    if TYPE_CHECKING:

        @property
        def goal(self) -> float: ...

    @model_validator(mode="after")
    def _check_steps(self) -> Self:
        if not 1 <= self.time / self.dt <= _MAX_STEPS:
            raise SettingsError(
                ("time" if "time" in self.model_fields_set else "dt",),
                f"a time of {self.time:g} in steps of {self.dt:g} makes {self.time / self.dt:g} steps. "
                f"Change time or dt to make from 1 to {_MAX_STEPS:,}.",
            )
        return self

    @property
    def duration(self) -> int:
        return round(self.time / self.dt)

    def solved(self, scores: Array) -> Array:
        return scores >= self.goal

    def merit(self, scores: Array, cases: int) -> Array:
        """A hundredth more of velocity multiplies fitness by the base."""
        return 100 * scores


class Stance(NamedTuple):
    """The body's `position`, `[agent, case]`, and for each leg, `[leg, agent, case]`, where its foot is.

    Attributes:
        ahead, aside: From the joint.
    """

    position: Array
    down: Array
    ahead: Array
    aside: Array


class Walks:
    """Bodies at rest, with their feet up. A step with actions of 0 leaves them so, and fills the sensors."""

    alive = None

    def __init__(self, task: Legged, trials: Trials, angles: Array | float) -> None:
        self._lanes = lanes = Lanes(trials, FIRST_LEG + len(task.legs) * LEG_ROWS)
        self._state, self._dt, self._steps, self._duration = lanes.tiles, task.dt, -1, task.duration
        lanes[_of_each_leg(_ANGLE)], lanes[_of_each_leg(_LANDED)] = angles, np.nan
        lanes[_of_each_leg(_LANDED_BEFORE)] = np.nan
        self.sensors = lanes.channels(task.sensors)
        self.concepts = lanes.channels(words_for(len(task.concept_values)), np.uint8)

    def scores(self) -> Array:
        return np.asarray(np.maximum(self._lanes[POSITION] / (self._duration * self._dt), 0))

    @property
    def pose(self) -> Stance:
        down, angle, ahead, aside = (
            self._lanes[_of_each_leg(row)] for row in (_DOWN, _ANGLE, _AHEAD, _ASIDE)
        )
        return Stance(
            self._lanes[POSITION],
            down > 0,
            np.where(down, ahead, LEG_LENGTH * np.sin(angle)),
            np.where(down, aside, LEG_LENGTH * np.cos(angle)),
        )

    @property
    def landings(self) -> Array:
        """The last two steps in which each foot came down, `[2, leg, agent, case]`; NaN for too few."""
        return np.array([self._lanes[_of_each_leg(row)] for row in (_LANDED_BEFORE, _LANDED)])


def _of_each_leg(row: int) -> slice:
    return slice(FIRST_LEG + row, None, LEG_ROWS)


@inline
def drive(actions: Array, first: int, lane: int) -> tuple[Tile, Tile]:
    """Whether the foot is down, and the muscles' net force, from a leg's three actions."""
    forward, backward = read_action(actions, first + 1, lane), read_action(actions, first + 2, lane)
    return read_action(actions, first, lane) > 0, (forward - backward) * (MAX_FORCE / 2)


@inline
def thrust(state: Array, leg: int, down: Tile, force: Tile) -> Tile:
    """The force on the body. A leg that is past a limit can push only towards it."""
    angle = read(state, leg + _ANGLE)
    return where(down, where(where(force > 0, 0 - angle, angle) > ANGLE_LIMIT, 0, force), 0)


@inline
def move_leg(
    state: Array, leg: int, down: Tile, force: Tile, moved: Tile, dt: float, step: int
) -> tuple[Tile, Tile, Tile]:
    """Swing the leg, or turn it about its foot, after its joint has `moved`.

    Returns:
        Its angle, and if it is down how far ahead of the joint and aside the foot is.
    """
    angle, ahead, aside = read(state, leg + _ANGLE), read(state, leg + _AHEAD), read(state, leg + _ASIDE)
    lands = down > read(state, leg + _DOWN)
    if nonzero(lands):
        ahead = where(lands, LEG_LENGTH * small_sin(angle), ahead)
        aside = where(lands, LEG_LENGTH * small_cos(angle), aside)
        landed = read(state, leg + _LANDED)
        write(state, leg + _ASIDE, aside)
        write(state, leg + _LANDED_BEFORE, where(lands, landed, read(state, leg + _LANDED_BEFORE)))
        write(state, leg + _LANDED, where(lands, step, landed))
    ahead = ahead - moved
    # Rounding must not take a leg that rests at a limit past it.
    standing = where(moved == 0, angle, atan2(ahead, aside))
    spin = clip(read(state, leg + _SPIN) - force * (dt * _TORQUE), _MAX_SPIN)
    swinging = angle + spin * dt
    spin = where(down, (standing - angle) * (1 / dt), where(absolute(swinging) > ANGLE_LIMIT, 0, spin))
    angle = where(down, standing, clip(swinging, ANGLE_LIMIT))
    write(state, leg + _ANGLE, angle)
    write(state, leg + _SPIN, spin)
    write(state, leg + _DOWN, down)
    write(state, leg + _AHEAD, ahead)
    return angle, ahead, aside
