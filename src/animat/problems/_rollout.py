"""The one rollout loop."""

import numpy as np

from animat.brains import Brain, Networks
from animat.kernels import Array, convert
from animat.problems._recording import Recording
from animat.tasks import Episodes, SensorNoise, Task, Trials


def roll_out(
    brain: Brain, networks: Networks, keys: Array, task: Task, trials: Trials, recording: Recording | None
) -> Episodes:
    """Run each network, with its random key, on its cases, and return the finished episodes."""
    episodes, activity = task.start(trials), networks.start(trials.cases.shape[1], keys)
    noise = SensorNoise(task, trials) if task.noise else None
    sensors, actions, real, real_actions = task.sensors, task.actions, brain.real, task.real_actions
    running, alive = np.arange(len(keys)), None
    for step in range(task.duration):
        if episodes.alive is not alive:
            alive = episodes.alive
            if alive is not None and not len(running := np.flatnonzero(alive.any(axis=1))):
                break
        sensed = episodes.sensors if noise is None else noise(episodes.sensors, step)
        given = convert(sensed, sensors, real)
        acted = activity.step(given, running)
        if recording is not None:
            recording.add(
                given if sensed.dtype != np.uint8 else sensed,
                episodes.concepts,
                activity.memory,
                acted,
                alive,
            )
        episodes.step(convert(acted, actions, real_actions))
    return episodes
