"""A user's analysis of every final agent."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from animat import own_code
from animat.errors import InputError, OwnCodeError
from animat.evolution import own_parts
from animat.problems import Agent
from animat.workers import count_workers, open_workers

_AGENTS_PER_JOB = 16


def map_agents(
    function: Callable[..., Any], labels: pl.DataFrame, agents: Sequence[Agent], workers: int | None
) -> pl.DataFrame:
    """Each row of the labels, beside each row that the function gives for its agent."""
    with_task = _takes_task(function)
    own = {id(part): part for agent in agents for part in own_parts((agent.brain, agent.task))}
    count = min(count_workers(workers), max(1, len(agents)))
    size = min(_AGENTS_PER_JOB, -(-len(agents) // count) or 1)
    jobs = [(function, with_task, agents[first : first + size]) for first in range(0, len(agents), size)]
    with open_workers(None, count) as pool:
        futures = [pool.submit(_apply, pool.portable(job, [function, *own.values()])) for job in jobs]
        given = [rows for future in futures for rows in future.result()]
    if not given:
        return labels
    table = pl.concat(
        [_as_table(function, rows).with_columns(_run=run) for run, rows in enumerate(given)],
        how="diagonal_relaxed",
    )
    if taken := set(table.columns) & set(labels.columns):
        raise OwnCodeError(
            f'{own_code.name_of(function)}: "{min(taken)}" already labels the runs. Choose another name.'
        )
    return labels[table["_run"]].hstack(table.drop("_run"))


def _takes_task(function: Callable[..., Any]) -> bool:
    for arguments in (1, 2):
        try:
            inspect.signature(function).bind(*range(arguments))
        except (TypeError, ValueError):
            continue
        return arguments == 2
    raise InputError("map: pass a function that takes an agent, or an agent and its task.")


def _apply(job: tuple[Callable[..., Any], bool, Sequence[Agent]]) -> list[Any]:
    function, with_task, agents = job
    return [own_code.call(function, agent, *[agent.task] * with_task) for agent in agents]


def _as_table(function: Callable[..., Any], given: Any) -> pl.DataFrame:
    if isinstance(given, pl.DataFrame):
        return given
    row = (
        given
        if isinstance(given, Mapping)
        else given._asdict()
        if hasattr(given, "_asdict")
        else {"value": given}
    )
    table = pl.DataFrame(
        {
            str(name): [value.tolist() if isinstance(value, np.generic | np.ndarray) else value]
            for name, value in row.items()
        },
        strict=False,
    )
    if pl.Object in table.dtypes:
        raise OwnCodeError(
            f"{own_code.name_of(function)}: it returned {given!r:.60}. Return a number, a dict of numbers "
            "and words, or a Polars table."
        )
    return table
