"""Double pole balancing, with its three ways of scoring."""

import math
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import InputError, SettingsError
from animat.kernels import Array
from animat.tasks._bodies._cart import MAX_FORCE, MOTION, SURVIVED, UP, WOBBLES, step_carts
from animat.tasks._bodies._lanes import Lanes
from animat.tasks._task import Task
from animat.tasks._trials import Trials

_LONG_RUN, _SHORT_RUN, _DAMPED_STEPS = 100_000, 1_000, 100
_LASTING_WEIGHT, _DAMPING_WEIGHT = 0.1, 0.9 * 0.75

# The generalization test varies the place and the velocity of the cart and of the long pole.
_RANGES, _FRACTIONS = (2.16, 1.35, 0.06283152, 0.15009752), (0.05, 0.25, 0.5, 0.75, 0.95)
_STARTS = np.reshape(
    np.meshgrid(*np.outer(_RANGES, 2 * np.array(_FRACTIONS) - 1), indexing="ij"), (len(_RANGES), -1)
)
_STARTS_TO_PASS = 200


class DoublePole(Task):
    """Push a cart so that a long and a short pole stay within 36 degrees of upright, and it on its track.

    The sensors are the cart's place and the angles of the long and the short pole, each followed by its
    velocity. The action is the force, in tens of newtons. See [bodies](bodies.md).
    """

    kind: Literal["double-pole"] = "double-pole"
    velocities: bool = True
    """Whether the three velocities are sensed."""
    scoring: Literal["steps", "damping", "generalization"] = "steps"
    """The steps survived; Gruau's damping fitness; or the share of 625 starts from which the agent lasts."""
    steps: int | None = Field(None, ge=1, le=10_000_000)
    """The most steps in an episode. Default: 100,000 if the score is the steps, and otherwise 1,000."""
    generalize: bool | None = None
    """Whether a solution must also last 1,000 steps from 200 of the 625 starts. Default: under damping."""
    start_angle: float = Field(4.0, gt=-36, lt=36)
    """Of the long pole, in degrees. The 625 starts have their own."""
    cart_friction: float = Field(0.0005, ge=0, le=1)
    """The force, in newtons, with which the track brakes the cart."""
    hinge_friction: float = Field(0.000002, ge=0, le=0.001)
    """The torque that brakes a pole, for each radian a second."""
    minimum_force: float = Field(MAX_FORCE / 256, ge=0, le=MAX_FORCE)
    """A weaker push is raised to this many newtons; one of 0 goes towards +x."""
    with_concepts: bool = False
    """Whether the signs of the three velocities are concepts. R then records every step, which takes time."""

    real_sensors: ClassVar[bool] = True
    real_actions: ClassVar[bool] = True

    # Under "generalization", `generalize` and `start_angle` are let pass: a test inherits them from its run.
    @model_validator(mode="after")
    def _check_scoring(self) -> Self:
        if self.scoring == "damping" and self.duration < _DAMPED_STEPS:
            problem = f"damping is measured over the last {_DAMPED_STEPS} steps. Give at least that many."
            raise SettingsError(("steps",), problem)
        return self

    @property
    def sensors(self) -> int:
        return MOTION if self.velocities else MOTION // 2

    @property
    def actions(self) -> int:
        return 1

    @property
    def concepts(self) -> tuple[str, ...]:
        return ("cart going right", "long pole going right", "short pole going right") * self.with_concepts

    @property
    def reports(self) -> tuple[str, ...]:
        return ("survived",)

    @property
    def cases(self) -> int:
        return _STARTS.shape[1] if self.scoring == "generalization" else 1

    @property
    def duration(self) -> int:
        return self.steps or (_LONG_RUN if self.scoring == "steps" else _SHORT_RUN)

    @property
    def proofs(self) -> tuple["DoublePole", ...]:
        """Under damping the first is the episode itself, as an agent that fell may still score over 0.1."""
        damping, wanted = self.scoring == "damping", []
        if damping:
            wanted.append(("steps", self.duration))
        if self.scoring != "generalization" and (damping if self.generalize is None else self.generalize):
            wanted.append(("generalization", _SHORT_RUN))
        if damping and self.duration < _LONG_RUN:
            wanted.append(("steps", _LONG_RUN))
        plain = {"generalize": None, "with_concepts": False}
        return tuple(
            self.model_copy(update={**plain, "scoring": scoring, "steps": steps}) for scoring, steps in wanted
        )

    def start(self, trials: Trials) -> "_Carts":
        return _Carts(self, trials)

    def solved(self, scores: Array) -> Array:
        if self.scoring == "damping":
            return scores > _LASTING_WEIGHT
        return scores >= (self.duration if self.scoring == "steps" else _STARTS_TO_PASS / self.cases)

    def merit(self, scores: Array, cases: int) -> Array:
        """Scores span powers of ten, so at the usual base fitness goes nearly as their square."""
        unit = {"steps": 1, "damping": _LASTING_WEIGHT / self.duration, "generalization": 1 / self.cases}
        return np.asarray(20 * np.arcsinh(scores / unit[self.scoring]))


class _Carts:
    """`alive` becomes a new array whenever an episode ends, and is never changed in place."""

    alive: Array | None = None

    def __init__(self, task: DoublePole, trials: Trials) -> None:
        self._task = task
        self._lanes = lanes = Lanes(trials, WOBBLES + _DAMPED_STEPS * (task.scoring == "damping"))
        if task.scoring == "generalization":
            lanes[: len(_STARTS)] = trials.spread(_STARTS[:, trials.cases])
        else:
            lanes[2] = math.radians(task.start_angle)
        lanes[UP] = 1
        self._state, self._steps, tiles = lanes.tiles, -1, len(lanes.tiles)
        self._flags = lanes.channels(1 + task.with_concepts, np.uint8) + 1
        self._busy = np.array([tiles, *range(tiles)])
        self._least, self._cart, self._hinge = task.minimum_force, task.cart_friction, task.hinge_friction
        self.sensors, self.concepts = lanes.channels(task.sensors), self._flags[1:]
        self.step(lanes.channels(1))

    def step(self, actions: Array) -> None:
        self._steps = step = self._steps + 1
        if step_carts(
            self._state,
            actions,
            self.sensors,
            self._flags,
            self._busy,
            step,
            self._least,
            self._cart,
            self._hinge,
        ):
            self.alive = self._flags[0].astype(bool)

    @property
    def pose(self) -> Array:
        """The six values that the sensors would show, unscaled, `[value, agent, case]`."""
        return self._lanes[:MOTION]

    def scores(self) -> Array:
        task, survived = self._task, self._lanes[SURVIVED]
        if task.scoring == "steps":
            return survived
        if task.scoring == "generalization":
            return np.asarray(survived == task.duration, float)
        # Row by row, as NumPy would sum a lone episode in another order. Perfect stillness must stay finite.
        wobble = np.maximum(np.cumsum(self._lanes[WOBBLES:], axis=0)[-1], np.finfo(float).eps)
        damping = np.where(survived < _DAMPED_STEPS, 0, _DAMPING_WEIGHT / wobble)
        return np.asarray(_LASTING_WEIGHT * (survived / task.duration) + damping)

    def reported(self) -> list[Array]:
        return [self._lanes[SURVIVED]]


class PoleEpisode:
    """One episode of a `DoublePole`, for a controller outside animat. It runs the task's own kernel.

    `task.noise` is not applied.

    Attributes:
        sensors: What is sensed now, as a list.
    """

    def __init__(self, task: DoublePole, case: int = 0) -> None:
        if case not in range(task.cases):
            raise InputError(f"case: got {case!r}. Pass a whole number from 0 to {task.cases - 1}.")
        self._carts, self._steps_left = task.start(Trials.alike(np.array([int(case)]), 1)), task.duration
        self._actions = np.zeros((1, 1, 1), np.float32)
        # Views of memory, as they give and take Python's floats faster than arrays do.
        self._action, self._sensed = self._actions.ravel().data, self._carts.sensors.ravel().data
        self.sensors = self._sensed.tolist()

    def step(self, action: float) -> bool:
        """Push with an action from -1 to 1, and say whether the episode goes on. Once over, it stays so."""
        if self._steps_left:
            self._action[0] = action  # type: ignore[call-overload]
            self._carts.step(self._actions)
            self.sensors = self._sensed.tolist()
            self._steps_left = self._steps_left - 1 if self._carts.alive is None else 0
        return self._steps_left > 0

    @property
    def score(self) -> float:
        return float(self._carts.scores()[0, 0])
