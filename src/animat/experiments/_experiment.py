"""An experiment: settings, crossed with conditions and a sweep."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from animat import own_code
from animat.errors import InputError, SettingsError
from animat.evolution import MAX_RUNS, SearchSetup, subject_of
from animat.experiments._founders import Sources
from animat.experiments._plans._cell import Built, Cell
from animat.experiments._plans._columns import is_column
from animat.experiments._plans._files import as_document, read_assignment, read_experiment
from animat.experiments._plans._layers import OVERRIDE, Key, Layer, Layers, leaves
from animat.experiments._plans._merging import merge, placing_errors
from animat.experiments._plans._plan import Plan
from animat.experiments._plans._report_settings import read_report
from animat.experiments._plans._siblings import chosen_part
from animat.experiments._plans._staging import resolve_stages
from animat.experiments._plans._variants import variants
from animat.measures import CATALOGUE, column_of
from animat.settings import as_toml

_MAX_CELLS = 50_000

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
        with own_code.loading_from(Path()):
            self.plan = _plan("experiment", settings, "", (), Path())

    @classmethod
    def from_file(cls, file_or_study: str | Path, overrides: Overrides = ()) -> Self:
        """Read a TOML file or a bundled study.

        Args:
            overrides: Settings that replace the file's, as `{"task.gap": 3}` or `["task.gap=3"]`.
        """
        path, document = read_experiment(file_or_study)
        experiment = cls.__new__(cls)
        with own_code.loading_from(path.parent):
            experiment.plan = _plan(path.stem, document, str(file_or_study), overrides, path.parent)
        return experiment

    def __repr__(self) -> str:
        return f"<Experiment {self.plan.name}: {self.plan.run_count} runs>"


def _plan(name: str, document: Mapping[str, Any], source: str, overrides: Overrides, home: Path) -> Plan:
    layers = Layers()
    layers.read(document, source)
    for key, value in (
        overrides.items() if isinstance(overrides, Mapping) else map(read_assignment, overrides)
    ):
        layers.read(as_document(key, value), OVERRIDE)
    conditions = layers.conditions or {"default": {}}
    _check_axes(layers, conditions, source)

    cells: list[Cell] = []
    sources = Sources(home.absolute())
    in_effect: dict[tuple[Key, Key], set[int]] = defaultdict(set)
    set_aside: dict[tuple[Key, Key], Layer] = {}
    for choice in itertools.product(*(range(len(axis.layers)) for axis in layers.axes.values())):
        chosen = [
            (name, axis, index) for (name, axis), index in zip(layers.axes.items(), choice, strict=True)
        ]
        for condition, own in conditions.items():
            layer, aside = merge(
                [layers.base, own, *(axis.layers[index] for _, axis, index in chosen)], source
            )
            for key, given in layer.items():
                in_effect[given.table, key].add(len(cells))
            set_aside |= {
                (given.table, key): layer | {key: given} for key, given in aside.items() if not given.implied
            }
            setup, last_layer = resolve_stages(layer, source)
            if isinstance(setup, SearchSetup):
                _check_columns(setup, source)
            settings = setup.model_dump(mode="json")
            resolved = dict(leaves(settings))
            point = {
                name: axis.names[index] if axis.names else resolved[axis.setting]
                for name, axis, index in chosen
            }
            tests = list(variants(setup, last_layer, layers.tests, source))
            with placing_errors(layer, source):
                founders = sources.founders(setup, condition, point)
            built = Built(setup, {variant.key: task for variant, task in tests}, founders)
            cells.append(
                Cell(condition, point, settings, setup.shape, [variant for variant, _ in tests], made=built)
            )

    if len(subjects := {cell.subject: cell.label for cell in cells}) > 1:
        problem = " and ".join(f"{label} has [{subject}]" for subject, label in subjects.items())
        raise SettingsError((), f"{problem}. Their results cannot be compared: make a file for each.", source)
    for place in (place for place in set_aside if place not in in_effect):
        resolve_stages(set_aside[place], source)  # No kind in use has this setting, which is refused as ever.
    plan = chosen_part(Plan(name, tuple(cells), read_report(layers.report, cells, source)))
    made = {number for number, cell in enumerate(cells) if not plan.whole or cell in plan.cells}
    for key, given in layers.base.items():
        if given.source == OVERRIDE and made.isdisjoint(in_effect[(), key]):
            problem = "would have no effect, as the sweep or every condition sets it. Change it there."
            raise SettingsError(key, problem, OVERRIDE)
    for axis_name, axis in layers.axes.items():
        if len({as_toml(cell.point[axis_name]) for cell in cells}) < len(axis.layers):
            raise SettingsError(("sweep", axis_name), "a value is listed twice. List each once.", axis.source)
    if plan.run_count > MAX_RUNS:
        problem = f"this makes {plan.run_count:,} runs, and the limit is {MAX_RUNS:,}. Split the experiment."
        raise SettingsError(("replicates",), problem, source)
    return plan


def _check_columns(setup: SearchSetup, source: str) -> None:
    """A user's measure, or what their task reports, becomes a column of that name."""
    own = [column_of(choice) for choice in setup.recorded if choice not in CATALOGUE]
    for name in own:
        if is_column(name) or own.count(name) > 1 or not name[0].isalpha():
            problem = (
                f'a measure cannot be named "{name}". Define it with def, under a name that no column has.'
            )
            raise SettingsError((), problem, source)


def _check_axes(layers: Layers, conditions: Mapping[str, Layer], source: str) -> None:
    cells = len(conditions) * math.prod(len(axis.layers) for axis in layers.axes.values())
    if cells > _MAX_CELLS:
        problem = f"this makes {cells:,} combinations, and the limit is {_MAX_CELLS:,}. Split the experiment."
        raise SettingsError(("sweep",), problem, source)
    taken = _chosen(conditions.values())
    subject = subject_of({key[0] for key in (*layers.base, *taken)})
    for name, axis in layers.axes.items():
        swept = _chosen(axis.layers)
        if axis.setting in (("seed",), ("replicates",)):
            problem = "cannot be swept. Raise replicates: each has random numbers of its own."
            raise SettingsError(("sweep", name), problem, axis.source)
        if axis.names and is_column(name, subject):
            raise SettingsError(
                ("sweep", name), "results have a column of this name. Choose another.", axis.source
            )
        if axis.names and not name[0].isalnum():
            raise SettingsError(("sweep", name), "start the name with a letter or a digit.", axis.source)
        for key in swept.keys() & taken.keys():
            problem = f'would have no effect, as the sweep over "{name}" sets it too. Keep one of the two.'
            raise SettingsError(taken[key].table + key, problem, taken[key].source)
        taken |= swept


def _chosen(layers: Iterable[Layer]) -> Layer:
    return {key: given for layer in layers for key, given in layer.items() if not given.implied}


def as_plan(experiment: Experiment | str | Path) -> Plan:
    if not isinstance(experiment, Experiment | str | Path):
        raise InputError(
            f"experiment: got a {type(experiment).__name__}. Pass a file, the name of a study, or "
            "animat.Experiment(**settings)."
        )
    return (experiment if isinstance(experiment, Experiment) else Experiment.from_file(experiment)).plan
