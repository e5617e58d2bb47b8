"""The states that an agent's memory passes through."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from animat.inspection._samples import sample
from animat.kernels import Array
from animat.problems import Agent
from animat.tasks import Task


def state_transitions(
    agent: Agent, task: Task | None = None, *, cases: ArrayLike | None = None, seed: int = 0
) -> pl.DataFrame:
    """A row for each update that was seen, the commonest first.

    It has the memory `before`, the `sensors`, the memory `after` and the `actions`, each as bits with node 0
    on the left; how often it happened, `count`; and how often as an episode's first step, `starts`.
    """
    samples = sample(agent, task, cases, seed)
    states = {
        "before": _written(samples.memory_before),
        "sensors": _written(samples.sensors),
        "after": _written(samples.memory),
        "actions": _written(samples.actions),
    }
    return (
        pl.DataFrame({**states, "starts": samples.step == 0})
        .group_by(*states)
        .agg(count=pl.len().cast(pl.Int64), starts=pl.col("starts").sum().cast(pl.Int64))
        .sort(-pl.col("count"), *states)
    )


def _written(bits: Array) -> list[str]:
    return [row.tobytes().decode() for row in bits + np.uint8(ord("0"))]
