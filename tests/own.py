"""Tasks, brains and functions as users write them."""

import numpy as np

from animat.brains import NumpyBrain
from animat.tasks import NumpyTask


class Corridor(NumpyTask):
    """Walk to the end, then turn as the cue said. It has chance, early ends and a three-valued concept."""

    length: int = 3

    sensors = 3
    actions = 2
    cases = 12
    duration = 9
    concepts = {"cue": 2, "third": 3}  # noqa: RUF012
    chance = True
    goal = 1
    reports = ("steps",)

    def begin(self, world):
        world.cue = world.case % 2 == 1
        world.place = np.zeros_like(world.case)
        world.end = world.random.integers(1, self.length + 1)

    def sense(self, world):
        return [world.cue & (world.step == 0), world.place >= world.end, world.random.uniform() < 0.5]

    def truth(self, world):
        return [world.cue, world.case % 3]

    def act(self, world, actions):
        forward, right = actions
        world.ended = forward & (world.place >= world.end)
        world.place += forward
        return world.ended & (right == world.cue)

    def report(self, world):
        return [world.step]


class Follow(NumpyTask):
    """Real sensors and actions, and scores below zero."""

    sensors = 2
    actions = 1
    cases = 10
    duration = 6
    concepts = ("rising",)
    real_sensors = real_actions = True

    def begin(self, world):
        world.speed = (world.case - 4.5) / 10

    def sense(self, world):
        return [world.speed * world.step, np.cos(world.step)]

    def truth(self, world):
        return [world.speed > 0]

    def act(self, world, actions):
        return -abs(actions[0].clip(-9, 9) - world.speed)


class Leaky(NumpyBrain):
    rate: float = 0.5

    def shapes(self, sensors, actions):
        return {"inward": (self.hidden, sensors + self.hidden), "outward": (actions, self.hidden)}

    def step(self, weights, sensors, memory):
        memory = memory + self.rate * (np.tanh(weights.inward @ np.hstack([sensors, memory])) - memory)
        return weights.outward @ memory, memory


def busyness(trace):
    return (trace.actions > 0).sum() / trace.alive.size


def squared(scores):
    return scores**2
