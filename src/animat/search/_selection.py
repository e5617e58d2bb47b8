"""Choosing parents."""

import math

import numpy as np

from animat.kernels import Array, jit
from animat.kernels.streams import draw, uniform


@jit
def roulette(log_fitness: Array, keys: Array) -> Array:
    """For each run, as many parents as there are agents, each drawn in proportion to fitness.

    Args:
        log_fitness: `[run, agent]`. Weights are formed relative to each run's best, so none overflows.
        keys: A random key for each run.
    """
    runs, agents = log_fitness.shape
    parents = np.empty((runs, agents), np.int64)
    cumulative = np.empty(agents)
    for run in range(runs):
        best = -math.inf
        for agent in range(agents):
            best = max(best, log_fitness[run, agent])
        total = 0.0
        for agent in range(agents):
            total += math.exp(log_fitness[run, agent] - best)
            cumulative[agent] = total
        for child in range(agents):
            ball = uniform(draw(keys[run], child)) * total
            # Bisection that cannot leave the wheel, whatever the rounding.
            first, span = 0, agents
            while span > 1:
                half = span // 2
                first += half * (cumulative[first + half - 1] <= ball)
                span -= half
            parents[run, child] = first
    return parents
