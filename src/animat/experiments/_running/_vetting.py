"""Users' own code: tried before anything evolves, and fingerprinted so that a change is noticed."""

import functools
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from animat import own_code
from animat.brains import Brain
from animat.evolution import Setup, own_parts
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._layers import leaves
from animat.experiments._plans._plan import Plan
from animat.problems import check_brain, check_task
from animat.settings import Component
from animat.tasks import NumpyTask, Task


def vetted(plan: Plan) -> Plan:
    """The plan with a digest, in each cell, of each piece of the user's code and each file that it reads."""
    # Code first, as running it may fill caches that it names.
    code = {id(part): part for cell in plan.cells for part in cell.built.own}
    digests = {key: own_code.digest_code(part) for key, part in code.items()}
    digest_file = functools.cache(own_code.digest_file)
    tried: dict[tuple[Any, ...], dict[str, str]] = {}

    def with_digests(cell: Cell) -> Cell:
        found = {own_code.name_of(part): digests[id(part)] for part in cell.built.own}
        setup = cell.built.setup
        if founders := cell.built.founders:
            found["search.start_from"] = founders.digest
        if not isinstance(setup, Setup):
            return replace(cell, code=found)
        staged = (phase.task for phase in setup.phases)
        for component in (*staged, *filter(None, cell.built.tests.values()), setup.brain):
            if isinstance(component, Task):
                found |= {path.name: digest_file(path) for path in component.files}
            if isinstance(component, NumpyTask) or own_code.is_own(type(component)):
                key = (
                    *own_parts(component),
                    component.model_dump_json(),
                    setup.task.sensors,
                    setup.task.actions,
                )
                if key not in tried:
                    tried[key] = _try(component, setup.task)
                found |= tried[key]
        return replace(cell, code=found) if found else cell

    return replace(plan, cells=tuple(map(with_digests, plan.cells)))


def _try(component: Component, task: Task) -> dict[str, str]:
    with own_code.files_read() as files:
        if isinstance(component, Task):
            check_task(component)
        elif isinstance(component, Brain):
            check_brain(component, task)
    digests: dict[str, list[str]] = {}
    # By name alone, so that a project may move.
    for path in {path.resolve() for path in (*files, *_named_files(component))}:
        digests.setdefault(path.name, []).append(own_code.digest_file(path))
    return {name: " ".join(sorted(found)) for name, found in digests.items()}


def _named_files(component: Component) -> Iterator[Path]:
    """A library may read these in compiled code, unseen."""
    for _, value in leaves(component.model_dump(mode="json", exclude={"kind"})):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and os.path.isfile(item):  # noqa: PTH113 (Path.is_file raises for long text.)
                yield Path(item)
