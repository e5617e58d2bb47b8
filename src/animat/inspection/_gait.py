"""When the feet of a walker are down, and whether a hexapod's make a tripod gait."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from animat.errors import InputError
from animat.inspection._samples import observe
from animat.kernels import Array
from animat.problems import Agent, chosen_trials
from animat.tasks import Hexapod, Legged, Task, rhythm_of


def gait(
    agent: Agent, task: Task | None = None, *, cases: ArrayLike | None = None, seed: int = 0
) -> pl.DataFrame:
    """A row for each stance: the `case`, the `leg`, and the times of its `start` and its `end`.

    A foot that is still down when the walk is over has that time as its `end`.
    """
    task, _ = agent.on(task)
    if not isinstance(task, Legged):
        raise InputError("task: it has no legs, and so no gait. Pass a walker or a hexapod.")
    changes = _changes(agent, task, cases, seed)
    (episodes, legs, starts), (*_, ends) = np.nonzero(changes > 0), np.nonzero(changes < 0)
    return pl.DataFrame(
        {
            "case": chosen_trials(task, cases, seed).cases[0, episodes],
            "leg": pl.Series([task.legs[leg] for leg in legs], dtype=pl.String),
            "start": starts * task.dt,
            "end": ends * task.dt,
        }
    )


def tripod(
    agent: Agent, task: Task | None = None, *, cases: ArrayLike | None = None, seed: int = 0
) -> pl.DataFrame:
    """For each `case` of a hexapod, whether its last cycle is a `tripod` gait, as the task reports it.

    `cycle` is that cycle's time, and `phases` how far into it each foot lands, from the left front one. Both
    are null unless all six legs keep one rhythm up to the end.
    """
    task, _ = agent.on(task)
    if not isinstance(task, Hexapod):
        raise InputError("task: a tripod gait takes six legs. Pass a hexapod.")
    lands = _changes(agent, task, cases, seed) > 0
    steps = np.sort(np.where(lands, np.arange(task.duration + 1), -1))[..., -2:].T
    rhythm = rhythm_of(np.where(steps < 0, np.nan, steps), task.duration)
    table = pl.DataFrame(
        {
            "case": chosen_trials(task, cases, seed).cases[0],
            "tripod": rhythm.tripod,
            "cycle": pl.Series(rhythm.cycle * task.dt, nan_to_null=True),
            "phases": rhythm.phases.tolist(),
        }
    )
    return table.with_columns(phases=pl.when(pl.col("cycle").is_not_null()).then("phases"))


def _changes(agent: Agent, task: Legged, cases: ArrayLike | None, seed: int) -> Array:
    """1 where a foot lands and -1 where it lifts, `[case, leg, step]`. All lift after the last step."""
    feet = observe(agent, task, cases, seed).trace.actions[..., :: task.actions // len(task.legs)]
    return np.diff((feet > 0).swapaxes(1, 2).astype(np.int8), prepend=0, append=0)
