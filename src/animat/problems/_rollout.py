"""The one rollout loop."""

import functools
from collections.abc import Iterable

import numpy as np

from animat.brains import Brain, Networks
from animat.kernels import Array, unpack, words_for
from animat.measures import MEASURES, States
from animat.tasks import Task

# So that rounding in a sum can never decide a selection.
_MEASURE_DECIMALS = 9


class Recording:
    """Every step of a rollout: sensors and concepts before the update, memory and actions after it."""

    def __init__(self, brain: Brain, task: Task, agents: int) -> None:
        self._channels = _channels(brain, task)
        sensors, concepts, memory, actions = map(words_for, self._channels.values())
        self._observed = np.empty((task.duration, sensors + concepts + memory, agents, task.cases), np.uint8)
        self.sensors = self._observed[:, :sensors]
        self.concepts = self._observed[:, sensors : sensors + concepts]
        self.memory = self._observed[:, sensors + concepts :]
        self.actions = np.empty((task.duration, actions, agents, task.cases), np.uint8)

    @staticmethod
    def bytes_per_agent(brain: Brain, task: Task) -> int:
        return task.duration * task.cases * sum(map(words_for, _channels(brain, task).values()))

    @functools.cached_property
    def states(self) -> States:
        sensors, concepts, memory, _ = ((1,) * count for count in self._channels.values())
        return States(self._observed, sensors, concepts, memory)

    def measure(self, names: Iterable[str]) -> dict[str, Array]:
        """The named measures, one value for each agent."""
        return {name: MEASURES[name](self.states).round(_MEASURE_DECIMALS) for name in names}

    def unpacked(self, agent: int) -> dict[str, Array]:
        """One agent's channels, each `[case, step, channel]`."""
        return {
            name: unpack(getattr(self, name)[:, :, agent].transpose(2, 0, 1), count, axis=2)
            for name, count in self._channels.items()
        }


def _channels(brain: Brain, task: Task) -> dict[str, int]:
    return {
        "sensors": task.sensors,
        "concepts": len(task.concepts),
        "memory": brain.memory_nodes,
        "actions": task.actions,
    }


def roll_out(networks: Networks, task: Task, recording: Recording | None) -> Array:
    """Run every network on every case, and return the scores, `[agent, case]`."""
    episodes = task.start(np.tile(np.arange(task.cases), (len(networks.signatures), 1)))
    activity = networks.start(task.cases)
    for step in range(task.duration):
        actions = activity.step(episodes.sensors)
        if recording is not None:
            recording.sensors[step] = episodes.sensors
            recording.concepts[step] = episodes.concepts
            recording.memory[step] = activity.memory
            recording.actions[step] = actions
        episodes.step(actions)
    return episodes.scores()
