"""The `[tests.*]` of an experiment: variants of the task that final agents are also scored on."""

from collections.abc import Iterator, Mapping
from typing import Any

from animat import tasks
from animat.errors import SettingsError, dotted, inside
from animat.evolution import BaseSetup, Setup
from animat.experiments._plans._cell import Variant
from animat.experiments._plans._layers import WITHHELD, Layer, TestLayers, as_tables, leaves
from animat.experiments._plans._merging import merge, placing_errors
from animat.settings import as_toml
from animat.tasks import Task


def variants(
    setup: BaseSetup, layer: Layer, tests: Mapping[str, TestLayers], source: str
) -> Iterator[tuple[Variant, Task | None]]:
    """Each test of one kind of run, whose settings come from `layer`, with its task."""
    if not isinstance(setup, Setup):
        for name in tests:
            problem = "a test changes the task, and these runs have none. Leave it out."
            raise SettingsError(("tests", name), problem, source)
        return
    if setup.phases[-1].cases.withhold != "none":
        yield Variant(WITHHELD, {}, None), None
    of_the_run = {key: given for key, given in layer.items() if key[0] == "task"}
    for name, test in tests.items():
        points = []
        for swept in test.axis.layers if test.axis else [{}]:
            merged, _ = merge([of_the_run, test.settings, swept], source)
            task = _task(merged, source)
            if (task.sensors, task.actions) != (setup.task.sensors, setup.task.actions):
                raise SettingsError(
                    ("tests", name),
                    f"its task has {task.sensors} sensors and {task.actions} actions, but the agents "
                    f"evolve with {setup.task.sensors} and {setup.task.actions}. Keep those the same.",
                    source,
                )
            settings: dict[str, Any] = task.model_dump(mode="json")
            resolved = dict(leaves(settings, ("task",)))
            if (point := {dotted(key): resolved[key] for key in swept}) in points:
                problem = f"{as_toml(*point.values())} is listed twice. List each value once."
                raise SettingsError(("tests", name, "sweep"), problem, source)
            points.append(point)
            yield Variant(name, point, settings), task


def _task(layer: Layer, source: str) -> Task:
    with placing_errors(layer, source), inside("task"):
        task: Task = tasks.FAMILY.build(as_tables(layer).get("task", {}))
        task.check()
    return task
