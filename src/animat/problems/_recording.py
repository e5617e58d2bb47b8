"""What happened in every step of a rollout."""

import functools
from dataclasses import dataclass

import numpy as np

from animat.brains import Brain
from animat.kernels import Array, convert, unpack, words_for
from animat.measures import ALL_ALIVE, States, cut_at_medians
from animat.tasks import Task

_SENSORS, _CONCEPTS, _MEMORY, _ACTIONS = range(4)


@dataclass(frozen=True, eq=False)
class Trace:
    """What happened in each step, as arrays `[case, step, channel]`.

    Sensors and concepts are taken before the step's update; memory and actions after it. Real values are not
    yet cut into bits. Where `alive`, `[case, step]`, is false the episode is over, and they are 0.
    """

    sensors: Array
    concepts: Array
    memory: Array
    actions: Array
    alive: Array


class Recording:
    """Sensors as the brain gets them, and concepts, before each update; memory and actions after it.

    Args:
        traced: Whether to keep every channel as it was, for `traces`, as well as the bits that R needs.
        with_actions: Whether to keep the actions as bits too.
    """

    def __init__(
        self,
        brain: Brain,
        task: Task,
        agents: int,
        cases: int,
        traced: bool = False,
        with_actions: bool = False,
    ) -> None:
        self._irrelevant, self._steps = task.irrelevant_concepts, 0
        self._widths = _widths(brain, task)
        self._first_planes = np.cumsum([0, *(words_for(sum(widths)) for widths in self._widths)]).tolist()
        self._planes = np.empty((task.duration, self._first_planes[_ACTIONS], agents, cases), np.uint8)
        self._bits = [
            self._planes[:, self._first_planes[group] : self._first_planes[group + 1]] for group in range(3)
        ]
        if with_actions:
            self._bits.append(np.empty((task.duration, words_for(task.actions), agents, cases), np.uint8))
        # A median is known only at the end, so these wait as reals.
        self._reals = {
            group: np.empty((task.duration, len(self._widths[group]), agents, cases), np.float32)
            for group in _cut_at_median(brain, task)
        }
        self._alive = ALL_ALIVE
        self._trace: list[tuple[Array, ...]] | None = [] if traced else None

    @staticmethod
    def bytes_per_episode(brain: Brain, task: Task, traced: bool) -> int:
        counts = list(map(sum, _widths(brain, task)))
        reals = sum(counts[group] for group in _cut_at_median(brain, task)) + traced * sum(counts)
        return task.duration * (sum(map(words_for, counts[:_ACTIONS])) + 4 * reals)

    def add(
        self, sensors: Array, concepts: Array, memory: Array, actions: Array, alive: Array | None
    ) -> None:
        step, groups = self._steps, (sensors, concepts, memory, actions)
        for group, bits in enumerate(self._bits):
            if group in self._reals:
                self._reals[group][step] = groups[group]
            else:
                bits[step] = convert(groups[group], 0, real=False)
        if alive is not None:
            if self._alive is ALL_ALIVE:
                self._alive = np.ones((len(self._planes), *alive.shape), bool)
            self._alive[step] = alive
        if self._trace is not None:
            self._trace.append(tuple(channels.copy() for channels in groups))
        self._steps += 1

    @functools.cached_property
    def states(self) -> States:
        self._cut_reals()
        planes, alive = self._planes[: self._steps], self._alive[: self._steps]
        sensors, concepts, memory, _ = self._widths
        return States(planes, sensors, concepts, memory, alive, self._irrelevant)

    @property
    def node_steps(self) -> States:
        nodes = _SENSORS, _MEMORY, _ACTIONS
        return self._pairs(nodes, nodes, lag=1)

    @property
    def sensor_steps(self) -> States:
        return self._pairs((_SENSORS,), (_SENSORS,), lag=1)

    @property
    def reflexes(self) -> States:
        return self._pairs((_SENSORS,), (_ACTIONS,), lag=0)

    @functools.cached_property
    def traces(self) -> list[Trace]:
        """Each agent's, which ends with its own longest episode."""
        shape = self._steps, *self._planes.shape[2:]
        alive = (self._alive[: self._steps] if len(self._alive) else np.ones(shape, bool)).transpose(1, 2, 0)
        groups = (np.array(steps).transpose(2, 3, 0, 1) for steps in zip(*self._trace or (), strict=True))
        sensors, bits, memory, actions = (
            unpack(values, sum(widths), axis=3) if values.dtype == np.uint8 else values
            for values, widths in zip(groups, self._widths, strict=True)
        )
        widths = self._widths[_CONCEPTS]
        concepts = np.zeros(
            (*alive.shape, len(widths)), np.min_scalar_type((1 << max(widths, default=1)) - 1)
        )
        for index, own in enumerate(np.split(bits, np.cumsum(widths, dtype=int), axis=3)[:-1]):
            concepts[..., index] = own @ (1 << np.arange(widths[index]))
        fields = [np.where(alive[..., None], values, 0) for values in (sensors, concepts, memory, actions)]
        return [
            Trace(*(values[agent, :, :steps].copy() for values in (*fields, alive)))
            for agent, steps in enumerate(alive.any(axis=1).sum(axis=1))
        ]

    def _cut_reals(self) -> None:
        steps = self._steps
        while self._reals:
            group, reals = self._reals.popitem()
            cut_at_medians(
                reals[:steps], self._alive[:steps], self._planes[:steps], self._first_planes[group]
            )

    def _pairs(self, first: tuple[int, ...], second: tuple[int, ...], lag: int) -> States:
        """Some groups of channels as the world, and others, this many steps later, as the memory."""
        self._cut_reals()
        earlier, later = slice(self._steps - lag), slice(lag, self._steps)
        planes = [self._bits[group][earlier] for group in first] + [
            self._bits[group][later] for group in second
        ]
        world, memory = (
            tuple(width for group in groups for width in _filling_words(self._widths[group]))
            for groups in (first, second)
        )
        return States(np.concatenate(planes, axis=1), (), world, memory, self._alive[later])


def _widths(brain: Brain, task: Task) -> tuple[tuple[int, ...], ...]:
    return (1,) * task.sensors, task.concept_bits, (1,) * brain.hidden, (1,) * task.actions


def _filling_words(widths: tuple[int, ...]) -> tuple[int, ...]:
    """The last variable takes the zeros that follow it in its word."""
    return widths and (*widths[:-1], widths[-1] + -sum(widths) % 8)


def _cut_at_median(brain: Brain, task: Task) -> tuple[int, ...]:
    if not (brain.real and brain.binarize == "median"):
        return ()
    return (_SENSORS, _MEMORY) if task.real_sensors else (_MEMORY,)
