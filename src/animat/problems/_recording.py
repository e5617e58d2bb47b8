"""What happened in every step of a rollout, and the measures of it."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from animat.brains import Brain
from animat.kernels import Array, convert, unpack, words_for
from animat.measures import ALL_ALIVE, ALL_MEASURES, States, cut_at_medians
from animat.tasks import Task

# So that rounding in a sum can never decide a selection.
_MEASURE_DECIMALS = 9

_SENSORS, _CONCEPTS, _MEMORY = range(3)


@dataclass(frozen=True, eq=False)
class Trace:
    """What happened in each step, as arrays `[case, step, channel]`.

    Sensors and concepts are taken before the step's update; memory and actions after it. Real values are not
    yet cut into bits. Where `alive`, `[case, step]`, is false the episode is over, and they mean nothing.
    """

    sensors: Array
    concepts: Array
    memory: Array
    actions: Array
    alive: Array


class Recording:
    """Sensors as the brain gets them, and concepts, before each update; memory and actions after it.

    Args:
        traced: Whether to keep every channel as it was, for `trace`, as well as the bits that R needs.
    """

    def __init__(self, brain: Brain, task: Task, agents: int, cases: int, traced: bool = False) -> None:
        self._widths = _widths(brain, task)
        self._actions, self._steps = task.actions, 0
        self._first_planes = np.cumsum([0, *(words_for(sum(widths)) for widths in self._widths)]).tolist()
        self._planes = np.empty((task.duration, self._first_planes[-1], agents, cases), np.uint8)
        self._bits = [
            self._planes[:, self._first_planes[group] : self._first_planes[group + 1]] for group in range(3)
        ]
        # A median is known only at the end, so these wait as reals.
        self._reals = {
            group: np.empty((task.duration, len(self._widths[group]), agents, cases), np.float32)
            for group in _cut_at_median(brain, task)
        }
        self._alive = ALL_ALIVE
        self._trace: list[tuple[Array, ...]] | None = [] if traced else None

    @staticmethod
    def bytes_per_episode(brain: Brain, task: Task) -> int:
        counts = list(map(sum, _widths(brain, task)))
        reals = sum(4 * counts[group] for group in _cut_at_median(brain, task))
        return task.duration * (sum(map(words_for, counts)) + reals)

    def add(
        self, sensors: Array, concepts: Array, memory: Array, actions: Array, alive: Array | None
    ) -> None:
        step = self._steps
        for group, channels in enumerate((sensors, concepts, memory)):
            if group in self._reals:
                self._reals[group][step] = channels
            else:
                self._bits[group][step] = convert(channels, 0, real=False)
        if alive is not None:
            if self._alive is ALL_ALIVE:
                self._alive = np.ones((len(self._planes), *alive.shape), bool)
            self._alive[step] = alive
        if self._trace is not None:
            self._trace.append(tuple(channels.copy() for channels in (sensors, concepts, memory, actions)))
        self._steps += 1

    @functools.cached_property
    def states(self) -> States:
        planes, alive = self._planes[: self._steps], self._alive[: self._steps]
        for group, reals in self._reals.items():
            cut_at_medians(reals[: self._steps], alive, planes, self._first_planes[group])
        return States(planes, *self._widths, alive)

    def measure(self, names: Iterable[str]) -> dict[str, Array]:
        """The named measures, one value for each agent. Without concepts, those about them are NaN."""
        return {
            name: ALL_MEASURES[name](self.states).round(_MEASURE_DECIMALS)
            if self._widths[_CONCEPTS] or name == "memory_entropy"
            else np.full(self._planes.shape[2], np.nan)
            for name in names
        }

    def trace(self, agent: int) -> dict[str, Array]:
        """One agent's channels, each `[case, step, channel]`, and `alive`, `[case, step]`."""
        counts = *map(sum, self._widths), self._actions
        steps = (
            np.array(channels)[:, :, agent].transpose(2, 0, 1)
            for channels in zip(*self._trace or (), strict=True)
        )
        sensors, bits, memory, actions = (
            unpack(values, count, axis=2) if values.dtype == np.uint8 else np.ascontiguousarray(values)
            for values, count in zip(steps, counts, strict=True)
        )
        widths = self._widths[_CONCEPTS]
        concepts = np.zeros(
            (*bits.shape[:2], len(widths)), np.min_scalar_type((1 << max(widths, default=1)) - 1)
        )
        for index, own in enumerate(np.split(bits, np.cumsum(widths, dtype=int), axis=2)[:-1]):
            concepts[..., index] = own @ (1 << np.arange(widths[index]))
        alive = self._alive[: self._steps, agent].T if len(self._alive) else np.ones(bits.shape[:2], bool)
        return {
            "sensors": sensors,
            "concepts": concepts,
            "memory": memory,
            "actions": actions,
            "alive": alive,
        }


def _widths(brain: Brain, task: Task) -> tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...]]:
    return (1,) * task.sensors, task.concept_bits, (1,) * brain.hidden


def _cut_at_median(brain: Brain, task: Task) -> tuple[int, ...]:
    if not (brain.real and brain.binarize == "median"):
        return ()
    return (_SENSORS, _MEMORY) if task.real_sensors else (_MEMORY,)
