"""Beer's walker with one leg."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.kernels import Array, jit
from animat.kernels.maths import clip, narrowed
from animat.kernels.tiles import lanes_of, where
from animat.tasks._bodies._lanes import read, read_action, write, write_channel
from animat.tasks._bodies._legs import (
    ANGLE_LIMIT,
    FIRST_LEG,
    MAX_FORCE,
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
from animat.tasks._trials import Trials

_MAX_SPEED, _SENSOR_AT_LIMIT = 6.0, 5.0
_FORWARD, _BACKWARD = OWN_ROWS, OWN_ROWS + 1


class Walker(Legged):
    """Walk as far as possible on one leg, which pushes while its foot is down and swings while it is up.

    The actions are the foot, which is down above 0, and the muscles that push the body forward and backward.
    The score is the mean velocity, and at least 0; the best stride has 0.627. See [bodies](bodies.md).
    """

    kind: Literal["walker"] = "walker"
    sensor: bool = False
    """Whether the leg's angle is sensed, as 5 at the forward limit and -5 at the backward one."""
    drive: Literal["three-neurons", "one-neuron"] = "three-neurons"
    """With one neuron there is one action: above 0 it stands and pushes forward, and below it swings."""
    goal: float = Field(0.6, gt=0)
    """The score that counts as solving the task."""

    legs: ClassVar[tuple[str, ...]] = ("leg",)

    @model_validator(mode="after")
    def _check_sensor(self) -> Self:
        if self.noise and not self.sensor:
            problem = "would have no effect, as there is no sensor. Leave it out, or set sensor = true."
            raise SettingsError(("noise",), problem)
        return self

    @property
    def sensors(self) -> int:
        return int(self.sensor)

    @property
    def actions(self) -> int:
        return 1 if self.drive == "one-neuron" else 3

    @property
    def concepts(self) -> tuple[str, ...]:
        return "foot down", "leg forward"

    @property
    def cases(self) -> int:
        return 1

    def start(self, trials: Trials) -> "_Walkers":
        return _Walkers(self, trials)


class _Walkers(Walks):
    def __init__(self, task: Walker, trials: Trials) -> None:
        super().__init__(task, trials, ANGLE_LIMIT)
        self.step(self._lanes.channels(task.actions))

    def step(self, actions: Array) -> None:
        _step(self._state, actions, self.sensors, self.concepts, self._dt, self._steps)
        self._steps += 1


@jit
def _step(state: Array, actions: Array, sensors: Array, concepts: Array, dt: float, step: int) -> None:
    for tile in range(len(state)):
        body, lane = tile * state.shape[1], tile * lanes_of(state)
        if len(actions) == 1:
            # Each muscle keeps its force while the other is being set.
            action = read_action(actions, 0, lane)
            down = action > 0
            forward = where(down, action * MAX_FORCE, read(state, body + _FORWARD))
            backward = where(down, read(state, body + _BACKWARD), action * -MAX_FORCE)
            write(state, body + _FORWARD, forward)
            write(state, body + _BACKWARD, backward)
            force = forward - backward
        else:
            down, force = drive(actions, 0, lane)
        leg = body + FIRST_LEG
        velocity = clip(read(state, body + VELOCITY) + thrust(state, leg, down, force) * dt, _MAX_SPEED)
        write(state, body + POSITION, read(state, body + POSITION) + velocity * dt)
        angle, ahead, _ = move_leg(state, leg, down, force, velocity * dt, dt, step)
        write(state, body + VELOCITY, where(down, where(ahead < -MAX_TRAIL, 0, velocity), 0))
        if len(sensors):
            write_channel(sensors, 0, lane, narrowed(angle * (_SENSOR_AT_LIMIT / ANGLE_LIMIT)))
        write_channel(concepts, 0, lane, down + where(angle > 0, 2, 0))
