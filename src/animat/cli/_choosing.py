"""Finding the agent that a command's options mean."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from animat import brains, own_code, tasks
from animat.errors import FolderError, InputError
from animat.experiments import Cell, Results, load, matching_cells
from animat.problems import Agent, read_agent
from animat.settings import as_text


class Chosen(NamedTuple):
    """An agent, with words that say which it is, and a path without an ending for files about it."""

    agent: Agent
    title: str
    stem: Path


class Run(NamedTuple):
    """One run, with words that say which it is, and a name for files about it."""

    results: Results
    cell: Cell
    replicate: int
    title: str
    name: str


def choose_agent(
    source: Path,
    condition: str | None = None,
    replicate: int | None = None,
    where: Sequence[str] | None = None,
    generation: int | None = None,
    best: bool = False,
    code: Sequence[Path] | None = None,
) -> Chosen:
    """Of several runs that fit, the one with the top score is taken; of equals, the first."""
    source = source.expanduser()
    if source.is_file() or (source.suffix == ".json" and not source.is_dir()):
        if where or best or (condition, replicate, generation) != (None, None, None):
            raise InputError(
                f"{source}: this is one agent, so there is no run to choose. Leave those options out."
            )
        saved = read_agent(source)
        _load_code({"brain": saved.brain, "task": saved.task}, code or ())
        return Chosen(Agent.load(source), source.name, source.with_suffix(""))
    run = choose_run(source, condition, replicate, where, best)
    (cell := run.cell).require("task")
    _load_code({"brain": cell.settings["brain"], "task": cell.task_settings(generation)}, code or ())
    agent = run.results.agent(
        cell.condition, run.replicate, where=cell.point, generation=generation, best=best
    )
    which = (
        "best agent"
        if best
        else "final agent"
        if generation is None
        else f"ancestor in generation {generation}"
    )
    suffix = "-best" if best else "" if generation is None else f"-generation-{generation}"
    return Chosen(agent, f"The {which} of {run.title}", source / f"agent-{run.name}{suffix}")


def choose_run(
    source: Path,
    condition: str | None,
    replicate: int | None,
    where: Sequence[str] | None,
    best: bool = False,
) -> Run:
    results = load(source)
    results.plan.require("task", "problem")
    cell, replicate, rivals = _top_run(results, _cells(results, condition, where or ()), replicate, best)
    title = f"{cell.label}, replicate {replicate}" + f" (the top of {rivals:,} runs)" * (rivals > 1)
    words = [cell.condition, *map(as_text, cell.point.values())]
    name = re.sub(r"[^\w.]+", "-", "-".join(words))[:80].strip("-.")
    return Run(results, cell, replicate, title, f"{name or 'run'}-{replicate}")


def _cells(results: Results, condition: str | None, where: Sequence[str]) -> list[Cell]:
    values: dict[str, Any] = {}
    for assignment in where:
        axis, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise InputError(f'--where: "{assignment}" has no value. Write KEY=VALUE, as in task.gap=2.')
        value = text
        if all(cell.point.get(axis) != text for cell in results.plan.cells):
            with contextlib.suppress(ValueError):
                value = json.loads(text)
        if values.setdefault(axis, value) != value:
            raise InputError(f"--where: {axis} is given two values, and a run has only one. Leave one out.")
    try:
        return matching_cells(results.plan, condition, values)
    except InputError as error:
        raise InputError(f"--{error}") from None


def _top_run(results: Results, cells: list[Cell], replicate: int | None, best: bool) -> tuple[Cell, int, int]:
    """Its cell and its replicate, and how many runs fit."""
    fitting = {
        seed: cell for cell in cells for own, seed in enumerate(cell.seeds) if replicate in (None, own)
    }
    if not fitting:
        last = max(cell.replicates for cell in cells) - 1
        raise InputError(f"--replicate: there is no replicate {replicate}. Give a number from 0 to {last}.")
    runs = results.runs.filter(pl.col("seed").is_in(list(fitting)))
    if runs.is_empty():
        raise FolderError(
            f"{results.path}: no run that fits is finished. Run the experiment again to resume it."
        )
    top = runs.sort("best_score" if best else "score", descending=True, maintain_order=True).row(
        0, named=True
    )
    return fitting[top["seed"]], top["replicate"], len(runs)


def _load_code(settings: Mapping[str, Any], files: Sequence[Path]) -> None:
    """Run only the files that the user names, and take from them what the brain and the task refer to."""
    references = list(_references([settings["brain"], settings["task"]]))
    with own_code.loading_from(Path()):
        for file in files:
            if file.suffix.lower() != ".py" or not file.expanduser().is_file():
                raise InputError(
                    f"--code: {file} is not a Python file. Give the one that defines your classes."
                )
            for reference in references:
                _is_found(f"{file}:{reference.rpartition(':')[2]}")
    try:
        for family, table in ((brains.FAMILY, settings["brain"]), (tasks.FAMILY, settings["task"])):
            if table is not None:
                family.restore(table)
    except InputError:
        with own_code.loading_from(None):
            missing = [reference for reference in references if not _is_found(reference)]
        if not missing:
            raise
        module, _, name = missing[0].rpartition(":")
        file = Path("my_file.py" if module == "__main__" or "." in module else f"{module}.py")
        raise InputError(
            f"this agent needs {missing[0]}, and opening results runs no code unasked. If you trust it, add "
            f"--code {file}, a file that defines or imports {name}."
        ) from None


def _references(value: Any) -> Iterator[str]:
    if isinstance(value, str) and own_code.is_reference(value):
        yield value
    elif isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _references(part)


def _is_found(reference: str) -> bool:
    try:
        own_code.find(reference)
    except InputError:
        return False
    return True
