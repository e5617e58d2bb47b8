"""An experiment: settings, crossed with conditions and a sweep."""

import functools
import itertools
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from animat.errors import InputError, SettingsError, dotted, suggest
from animat.evolution import MAX_RUNS, Setup
from animat.experiments._columns import is_column
from animat.experiments._files import as_document, locate, read_assignment, read_document
from animat.experiments._layers import Key, Layer, Layers, as_tables, leaves, merge
from animat.experiments._plan import Cell, Plan
from animat.settings import as_toml

_MAX_CELLS = 50_000
_OVERRIDE = "--set"

Overrides = Mapping[str, Any] | Iterable[str]


class Experiment:
    """A checked experiment. The keywords are the top-level names of an experiment file.

    A table may be a dict, or a component such as `animat.tasks.BlockCatching(gap=3)`.

    Attributes:
        plan: Every condition at every point of the sweep, with all its settings resolved.

    Raises:
        SettingsError: If a setting is unknown, of the wrong type or impossible.
    """

    def __init__(self, /, **settings: Any) -> None:
        self.plan = _plan("experiment", settings, "", ())

    @classmethod
    def from_file(cls, file_or_study: str | Path, overrides: Overrides = ()) -> Self:
        """Read a TOML file or a bundled study.

        Args:
            overrides: Settings that replace the file's, as `{"task.gap": 3}` or `["task.gap=3"]`.
        """
        path = locate(file_or_study)
        experiment = cls.__new__(cls)
        experiment.plan = _plan(path.stem, read_document(path), str(file_or_study), overrides)
        return experiment

    def __repr__(self) -> str:
        return f"<Experiment {self.plan.name}: {self.plan.run_count} runs>"


def _plan(name: str, document: Mapping[str, Any], source: str, overrides: Overrides) -> Plan:
    layers = Layers()
    layers.read(document, source)
    for key, value in (
        overrides.items() if isinstance(overrides, Mapping) else map(read_assignment, overrides)
    ):
        layers.read(as_document(key, value), _OVERRIDE)
    conditions = layers.conditions or {"default": {}}
    _check_axes(layers, conditions, source)

    cells, in_effect = [], set()
    for choice in itertools.product(*(range(len(axis.layers)) for axis in layers.axes.values())):
        chosen = [
            (name, axis, index) for (name, axis), index in zip(layers.axes.items(), choice, strict=True)
        ]
        for condition, own in conditions.items():
            layer = merge([layers.base, own, *(axis.layers[index] for _, axis, index in chosen)])
            in_effect |= {key for key, given in layer.items() if not given.table}
            settings = _resolve(layer, source)
            resolved = dict(leaves(settings))
            point = {
                name: axis.names[index] if axis.names else resolved[axis.setting]
                for name, axis, index in chosen
            }
            cells.append(Cell(condition, point, settings))

    for key, given in layers.base.items():
        if given.source == _OVERRIDE and key not in in_effect:
            problem = "would have no effect, as the sweep or every condition sets it. Change it there."
            raise SettingsError(key, problem, _OVERRIDE)
    plan = Plan(name, tuple(cells))
    for axis_name, axis in layers.axes.items():
        if len({as_toml(cell.point[axis_name]) for cell in cells}) < len(axis.layers):
            raise SettingsError(("sweep", axis_name), "a value is listed twice. List each once.", axis.source)
    if plan.run_count > MAX_RUNS:
        problem = f"this makes {plan.run_count:,} runs, and the limit is {MAX_RUNS:,}. Split the experiment."
        raise SettingsError(("replicates",), problem, source)
    return plan


def _check_axes(layers: Layers, conditions: Mapping[str, Layer], source: str) -> None:
    cells = len(conditions) * math.prod(len(axis.layers) for axis in layers.axes.values())
    if cells > _MAX_CELLS:
        problem = f"this makes {cells:,} combinations, and the limit is {_MAX_CELLS:,}. Split the experiment."
        raise SettingsError(("sweep",), problem, source)
    taken = {key: given for key, given in merge(conditions.values()).items() if not given.implied}
    for name, axis in layers.axes.items():
        swept = {key: given for key, given in merge(axis.layers).items() if not given.implied}
        if axis.setting in (("seed",), ("replicates",)):
            problem = "cannot be swept. Raise replicates: each has random numbers of its own."
            raise SettingsError(("sweep", name), problem, axis.source)
        if axis.names and is_column(name):
            raise SettingsError(
                ("sweep", name), "results have a column of this name. Choose another.", axis.source
            )
        if axis.names and not name[0].isalnum():
            raise SettingsError(("sweep", name), "start the name with a letter or a digit.", axis.source)
        for key in swept.keys() & taken.keys():
            problem = f'would have no effect, as the sweep over "{name}" sets it too. Keep one of the two.'
            raise SettingsError(taken[key].table + key, problem, taken[key].source)
        taken |= swept


def _resolve(layer: Layer, source: str) -> dict[str, Any]:
    """Every setting's value; an error names the place where the one at fault was given."""
    try:
        for key in layer:
            if key[0] not in Setup.model_fields:
                names = [*Setup.model_fields, "conditions", "sweep"]
                raise SettingsError(key[:1], f"there is no such setting. {suggest(key[0], names)}")
            if key in _known_tables() and layer[key].table == ("sweep",):
                raise SettingsError(key, "a whole table cannot be swept. List named groups of settings.")
        return Setup(**as_tables(layer)).model_dump(mode="json")
    except SettingsError as error:
        key, problem = error.key, error.problem
        misplaced = [known for known in _known_keys() if known[-1:] == key[-1:]]
        if misplaced and key not in misplaced and "no such setting" in problem:
            problem = f'there is no such setting here. Did you mean "{dotted(misplaced[0])}"?'
        given = next((given for inner, given in layer.items() if inner[: len(key)] == key), None)
        if given and given.table:
            raise SettingsError(given.table + key, problem, given.source) from None
        # The value may be impossible only together with one that a condition or the sweep gives.
        beside = [
            f"{dotted(other.table + inner)} = {as_toml(other.value)}"
            for inner, other in layer.items()
            if inner != key and inner[:-1] == key[:-1] and (other.table or other.source == _OVERRIDE)
        ]
        if beside and key in _known_keys():
            problem += f" (This is with {', '.join(beside)}.)"
        raise SettingsError(key, problem, given.source if given else source) from None


@functools.cache
def _known_keys() -> list[Key]:
    return [key for key, _ in leaves(Setup().model_dump())]


@functools.cache
def _known_tables() -> set[Key]:
    return {key[:depth] for key in _known_keys() for depth in range(1, len(key))}


def as_plan(experiment: Experiment | str | Path) -> Plan:
    if not isinstance(experiment, Experiment | str | Path):
        raise InputError(
            f"experiment: got a {type(experiment).__name__}. Pass a file, the name of a study, or "
            "animat.Experiment(**settings)."
        )
    return (experiment if isinstance(experiment, Experiment) else Experiment.from_file(experiment)).plan
