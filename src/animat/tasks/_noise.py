"""Sensor noise, for every task (dissertation, section 2.3.5)."""

import numpy as np

from animat.kernels import Array, jit
from animat.kernels.streams import draw, normal, uniform
from animat.tasks._task import Task
from animat.tasks._trials import Stream, Trials


class SensorNoise:
    """It is drawn for each world, case, step and sensor, so all the agents of a world meet the same."""

    def __init__(self, task: Task, trials: Trials) -> None:
        self._task, self._trials, self._keys = task, trials, trials.case_keys(Stream.SENSOR_NOISE)

    def __call__(self, sensors: Array, step: int) -> Array:
        task, spread = self._task, self._trials.spread
        if task.real_sensors:
            return np.asarray(sensors + spread(_errors(self._keys, step, task.sensors, task.noise)))
        # A random bit is the wrong one half the time.
        return np.asarray(sensors ^ spread(_flips(self._keys, step, task.sensors, task.noise / 2)))


@jit
def _flips(keys: Array, step: int, sensors: int, chance: float) -> Array:
    worlds, cases = keys.shape
    words = np.zeros(((sensors + 7) // 8, worlds, cases), np.uint8)
    for world in range(worlds):
        for case in range(cases):
            key = draw(keys[world, case], step)
            for sensor in range(sensors):
                words[sensor // 8, world, case] |= (uniform(draw(key, sensor)) < chance) << sensor % 8
    return words


@jit
def _errors(keys: Array, step: int, sensors: int, deviation: float) -> Array:
    worlds, cases = keys.shape
    errors = np.empty((sensors, worlds, cases), np.float32)
    for world in range(worlds):
        for case in range(cases):
            for sensor in range(sensors):
                errors[sensor, world, case] = deviation * normal(draw(draw(keys[world, case], step), sensor))
    return errors
