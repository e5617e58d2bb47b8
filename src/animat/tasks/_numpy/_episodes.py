"""What stands between a task in plain NumPy and the engine: it checks, packs and keeps the score."""

from collections.abc import Collection, Mapping
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from animat import own_code
from animat.errors import OwnCodeError
from animat.kernels import Array, words_for
from animat.kernels.dice import Dice
from animat.tasks._trials import Trials

if TYPE_CHECKING:
    from animat.tasks._numpy._task import NumpyTask

_BITS = np.array([1 << bit for bit in range(8)], np.uint8)


class World(SimpleNamespace):
    """The state of many episodes at once. Keep what you like on it, as arrays `[agent, case]`.

    Attributes:
        case: The number of each episode's case.
        step: The steps taken so far.
        ended: Set it where an episode is over. Such an episode earns nothing more, and adds nothing to R.
        random: With `chance = True`, the source of `uniform`, `integers` and `normal` numbers.
    """

    def __getattr__(self, name: str) -> Any:
        hint = (
            "Set chance = True in the class, and draw nothing in truth() or report()."
            if name == "random"
            else "Set it in begin()."
        )
        raise AttributeError(f"the world has no {name}. {hint}")


class NumpyEpisodes:
    def __init__(self, task: "NumpyTask", trials: Trials) -> None:
        self._task, self._shape = task, (len(trials.worlds), trials.cases.shape[1])
        self._cases = trials.spread(trials.cases)
        self._cases.flags.writeable = False
        self._sensors = dict.fromkeys((f"sensor {number}" for number in range(task.sensors)), 2)
        self._concepts = {f'concept "{name}"': values for name, values in task.concept_values.items()}
        self._concept_bits = task.concept_bits
        self._masks = np.tile(_BITS, words_for(task.actions))[: task.actions, None, None]
        self._world = World(case=self._cases, step=0, ended=np.zeros(self._shape, bool))
        self._dice = Dice(trials.case_keys(), trials.spread) if getattr(task, "chance", False) else None
        if self._dice:
            self._world.random = self._dice
        self._scores, self._step = np.zeros(self._shape), 0
        self._reports = {f'"{name}"': np.zeros(self._shape) for name in task.report_names}
        self.alive: Array | None = None
        own_code.call(task.begin, self._world)

    @property
    def sensors(self) -> Array:
        channels = self._channels("sense", self._sensors)
        if not self._task.real_sensors:
            return self._packed("sense", self._sensors, (1,) * len(channels), channels)
        reals = np.empty((len(channels), *self._shape), np.float32)
        for row, name, values in zip(reals, self._sensors, channels, strict=True):
            with np.errstate(over="ignore"):
                row[:] = values
            row[:] = self._finite("sense", name, row)
        return reals

    @property
    def concepts(self) -> Array:
        return self._packed(
            "truth", self._concepts, self._concept_bits, self._looking("truth", self._concepts)
        )

    def step(self, actions: Array) -> None:
        if not self._task.real_actions:
            actions = (
                actions if len(actions) == 1 else actions.repeat(8, 0)[: len(self._masks)]
            ) & self._masks != 0
        elif self.alive is not None:
            actions = actions * self.alive
        else:
            actions = actions.copy()  # The task may change it, and it is the brain's own.
        earned = own_code.call(self._task.act, self._world, actions)
        if earned is not None:
            earned = self._finite("act", "the reward", self._array("act", "the reward", earned))
            if earned.ndim or earned:
                self._scores += earned if self.alive is None else earned * self.alive
        ended, alive = self._array("act", "world.ended", self._world.ended), self.alive
        if ended.any():
            self.alive = np.broadcast_to(ended == 0, self._shape) & (True if alive is None else alive)
        self._world.step = self._step = self._step + 1
        if self._reports and (ended.any() or self._step == self._task.duration):
            for kept, values in zip(
                self._reports.values(), self._looking("report", self._reports), strict=True
            ):
                np.copyto(kept, values, where=True if alive is None else alive)
        if self._dice:
            self._dice.next_turn()

    def scores(self) -> Array:
        return self._scores

    def reported(self) -> list[Array]:
        return list(self._reports.values())

    def _looking(self, method: str, names: Collection[str]) -> list[Array]:
        """These calls are not made in every step, and so must not change the draws that follow."""
        self._world.__dict__.pop("random", None)
        channels = self._channels(method, names)
        if self._dice:
            self._world.random = self._dice
        return channels

    def _channels(self, method: str, names: Collection[str]) -> list[Array]:
        given = own_code.call(getattr(self._task, method), self._world)
        is_list = isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim == 3)
        if not is_list or len(given) != len(names):
            found = (
                f"{len(given)} arrays"
                if is_list
                else "one array"
                if hasattr(given, "shape")
                else repr(given)[:40]
            )
            counted = {"sense": "sensors", "truth": "concepts", "report": "reports"}[method]
            raise self._error(
                method, f"it returned {found}. Return a list of {len(names)}, as `{counted}` says."
            )
        return [self._array(method, name, values) for name, values in zip(names, given, strict=True)]

    def _array(self, method: str, name: str, given: Any) -> Array:
        values = own_code.call(np.asarray, given)
        if values.dtype.kind not in "biuf":
            raise self._error(method, f"{name} holds {values.dtype} values. Give numbers, or true and false.")
        if values.shape != self._shape and values.ndim:
            raise self._error(
                method,
                f"{name} has shape {values.shape}. Give a value for each agent and case: "
                f"shape {self._shape}, like world.case.",
            )
        return values

    def _finite(self, method: str, name: str, values: Array) -> Array:
        if values.dtype.kind != "f" or np.isfinite(values).all():
            return values
        remedy = "Look for a division by zero, an overflow, or the root or logarithm of a negative number."
        return self._refuse_alive(method, name, values, ~np.isfinite(values), remedy)

    def _packed(
        self, method: str, names: Mapping[str, int], widths: tuple[int, ...], channels: list[Array]
    ) -> Array:
        bits: list[Array] = []
        for (name, count), width, values in zip(names.items(), widths, channels, strict=True):
            if values.dtype != bool:
                values = self._labels(method, name, values, count)
            bits += (
                [values]
                if values.dtype == bool and width == 1
                else [values >> bit & 1 != 0 for bit in range(width)]
            )
        words = np.zeros((words_for(len(bits)), *self._shape), np.uint8)
        for channel, values in enumerate(bits):
            words[channel // 8] |= values.view(np.uint8) * _BITS[channel % 8]
        return words

    def _labels(self, method: str, name: str, values: Array, count: int) -> Array:
        if values.dtype.kind == "f" or values.min() < 0 or values.max() >= count:
            wrong = ~((values >= 0) & (values < count) & (values == np.rint(values)))
            remedy = (
                "A sensor is 0 or 1. For other values, set real_sensors = True in the class."
                if method == "sense"
                else f"R needs discrete concepts, and this one takes whole numbers from 0 to {count - 1}. "
                "Bin it, as in x > 0, or say how many values it has, as in concepts = {'name': 3}."
            )
            values = self._refuse_alive(method, name, values, wrong, remedy).astype(np.int64)
        return values

    def _refuse_alive(self, method: str, name: str, values: Array, wrong: Array, remedy: str) -> Array:
        """In an episode that has ended a wrong value does no harm, and becomes 0."""
        matters = np.broadcast_to(wrong if self.alive is None else wrong & self.alive, self._shape)
        if matters.any():
            value = np.broadcast_to(values, self._shape)[matters][0]
            raise self._error(method, f"{name} is {value:g} in case {self._cases[matters][0]}. {remedy}")
        return np.where(wrong, 0, values)

    def _error(self, method: str, problem: str) -> OwnCodeError:
        return OwnCodeError(f"{type(self._task).__name__}.{method}, in step {self._step}: {problem}")
