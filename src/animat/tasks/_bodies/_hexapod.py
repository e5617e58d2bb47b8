"""Beer's walker with six legs, on Izquierdo's body."""

from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.kernels import Array, inline, jit
from animat.kernels.maths import clip, narrowed
from animat.kernels.streams import uniforms
from animat.kernels.tiles import Tile, full, lanes_of, where
from animat.tasks._bodies._lanes import read, write, write_channel
from animat.tasks._bodies._legs import (
    ANGLE_LIMIT,
    FIRST_LEG,
    LEG_ROWS,
    MAX_TRAIL,
    OWN_ROWS,
    POSITION,
    VELOCITY,
    Legged,
    Walks,
    drive,
    move_leg,
    thrust,
)
from animat.tasks._bodies._tripod import rhythm_of
from animat.tasks._trials import Trials

JOINT_SPACING, JOINT_ASIDE = 12.5, 5.0
"""Along the body, and from its axis."""

_MAX_SPEED = 1.0
_SENSING = OWN_ROWS
_SENSORS_ON = {"reflexive": (1,), "central": (0,), "mixed": (1, 0)}


class Hexapod(Legged):
    """Walk as far as possible on six legs. The body stops whenever its feet do not surround its centre.

    Each leg has a sensor, its angle in radians, and the three actions of the walker. Legs are in the order
    left front, middle and rear, then right front, middle and rear. The score is the mean velocity, from 0 to
    1. The task reports `tripod`. See [bodies](bodies.md).
    """

    kind: Literal["hexapod"] = "hexapod"
    generator: Literal["reflexive", "central", "mixed"] = "reflexive"
    """The pattern generator that is asked for: sensors work, or show 0, or there is a case of each."""
    start_angles: Literal["random", "middle"] = "random"
    """Each leg starts anywhere within its limits, afresh in each generation, or midway between them."""
    starts: int = Field(1, ge=1, le=10_000)
    """How many random starts the score is the mean of. A mixed generator has that many of each kind."""
    goal: float = Field(0.8, gt=0, le=1)
    """The score that counts as solving the task."""

    legs: ClassVar[tuple[str, ...]] = tuple(
        f"{side} {place}" for side in ("left", "right") for place in ("front", "middle", "rear")
    )

    @model_validator(mode="after")
    def _check_starts(self) -> Self:
        if self.starts > 1 and not self.chance:
            problem = (
                'would have no effect, as all starts are alike. Leave it out, or set start_angles = "random".'
            )
            raise SettingsError(("starts",), problem)
        return self

    @property
    def sensors(self) -> int:
        return len(self.legs)

    @property
    def actions(self) -> int:
        return 3 * len(self.legs)

    @property
    def concepts(self) -> tuple[str, ...]:
        return tuple(f"{leg} down" for leg in self.legs)

    @property
    def reports(self) -> tuple[str, ...]:
        return ("tripod",)

    @property
    def cases(self) -> int:
        return len(self.sensing)

    @property
    def sensing(self) -> tuple[int, ...]:
        """For each case, 1 if the sensors work. Those of a mixed generator alternate."""
        return _SENSORS_ON[self.generator] * self.starts

    @property
    def chance(self) -> bool:
        return self.start_angles == "random"

    def start(self, trials: Trials) -> "_Hexapods":
        return _Hexapods(self, trials)


class _Hexapods(Walks):
    def __init__(self, task: Hexapod, trials: Trials) -> None:
        shares = np.zeros(1)
        if task.chance:
            drawn = uniforms(trials.case_keys().ravel(), len(task.legs))
            shares = trials.spread(2 * drawn.T.reshape(-1, *trials.cases.shape) - 1)
        super().__init__(task, trials, shares * ANGLE_LIMIT)
        self._lanes[_SENSING] = trials.spread(np.take(task.sensing, trials.cases))
        self.step(self._lanes.channels(task.actions))

    def step(self, actions: Array) -> None:
        _step(self._state, actions, self.sensors, self.concepts, self._dt, self._steps)
        self._steps += 1

    def reported(self) -> list[Array]:
        return [rhythm_of(self.landings, self._steps).tripod.astype(float)]


@jit
def _step(state: Array, actions: Array, sensors: Array, concepts: Array, dt: float, step: int) -> None:
    for tile in range(len(state)):
        body, lane = tile * state.shape[1], tile * lanes_of(state)
        velocity, sensing = read(state, body + VELOCITY), read(state, body + _SENSING)
        pushed = feet = zero = full(0.0)
        left = right = (zero, zero, zero, zero)
        for number in range(len(sensors)):
            leg = body + FIRST_LEG + number * LEG_ROWS
            down, force = drive(actions, 3 * number, lane)
            pushed = pushed + thrust(state, leg, down, force)
            # The body moves last in a step, so the legs follow its move in the step before.
            angle, ahead, aside = move_leg(state, leg, down, force, velocity * dt, dt, step)
            write_channel(sensors, number, lane, narrowed(where(sensing, angle, 0)))
            feet = feet + where(down, 1 << number, 0)
            if number == 3:  # What has been gathered so far is the left side.
                left, right = right, left
            bears = where(ahead > -MAX_TRAIL, down, 0)
            right = _with_foot(right, bears, ahead + JOINT_SPACING * (1 - number % 3), aside + JOINT_ASIDE)
        velocity = where(_surround_centre(left, right), clip(velocity + pushed * dt, _MAX_SPEED), 0)
        write(state, body + VELOCITY, velocity)
        write(state, body + POSITION, read(state, body + POSITION) + velocity * dt)
        write_channel(concepts, 0, lane, feet)


_Side = tuple[Tile, Tile, Tile, Tile]
"""How far ahead of the centre and aside the first foot that bears weight is, and the last; zeros if none."""


@inline
def _with_foot(side: _Side, bears: Tile, ahead: Tile, aside: Tile) -> _Side:
    is_first = where(side[1], 0, bears)
    return (
        where(is_first, ahead, side[0]),
        where(is_first, aside, side[1]),
        where(bears, ahead, side[2]),
        where(bears, aside, side[3]),
    )


@inline
def _surround_centre(left: _Side, right: _Side) -> Tile:
    """Only two edges of the feet's polygon cross the body's axis, and the centre must lie between them.

    With fewer than three feet, or none on one side, the two crossings are the same.
    """
    front, rear = left[0] * right[1] + right[0] * left[1], left[2] * right[3] + right[2] * left[3]
    return front * rear < 0
