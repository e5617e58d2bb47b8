"""Block catching at its defaults, as a user would write it in NumPy with some care for speed."""

import numpy as np

import animat

WIDTH, PADDLE, SENSOR_CELLS = 16, 6, (0, 1, 4, 5)


def on_ring(cells):
    return cells & (WIDTH - 1)


class Blocks(animat.tasks.NumpyTask):
    sensors = 4
    actions = 2
    cases = 4 * WIDTH
    duration = 34
    concepts = ("to catch", "moving left", "on the left")
    goal = 1

    def begin(self, world):
        case = world.case.astype(np.int8)
        world.catch, world.left = case < 2 * WIDTH, case & WIDTH == 0
        world.size = 4 - 2 * world.catch.astype(np.int8)
        world.drift = 1 - 2 * world.left.astype(np.int8)
        world.offset = on_ring(case)

    def sense(self, world):
        return [on_ring(cell - world.offset) < world.size for cell in SENSOR_CELLS]

    def truth(self, world):
        return [world.catch, world.left, on_ring(world.offset + (world.size - PADDLE) // 2) >= WIDTH // 2]

    def act(self, world, actions):
        left, right = actions.view(np.int8)
        world.offset = on_ring(world.offset + world.drift + left - right)
        if world.step < self.duration - 1:
            return None
        return ((world.offset < PADDLE) | (WIDTH - world.offset < world.size)) == world.catch
