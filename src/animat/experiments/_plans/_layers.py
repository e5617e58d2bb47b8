"""An experiment's settings in layers: the base, and one for each condition, swept value and test."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from animat import own_code
from animat.errors import SettingsError, dotted
from animat.evolution import SETUPS
from animat.settings import Component, Settings, as_toml

OVERRIDE = "--set"
TRAINED, WITHHELD = "trained", "withheld"

Key = tuple[str, ...]


class Given(NamedTuple):
    """A value, with the table and the source that gave it. A component's default is only `implied`."""

    value: Any
    table: Key
    source: str
    implied: bool = False


Layer = dict[Key, Given]


class Axis(NamedTuple):
    """A layer for each value. An axis of named groups has `names`; any other sets the one key `setting`."""

    layers: list[Layer]
    source: str
    setting: Key = ()
    names: tuple[str, ...] = ()


@dataclass
class TestLayers:
    settings: Layer = field(default_factory=dict)
    axis: Axis | None = None

    def read(self, table: Mapping[str, Any], place: Key, source: str) -> None:
        layer = flatten(table, place, source)
        swept = {key[1:]: layer.pop(key) for key in list(layer) if key[0] == "sweep"}
        self.settings |= layer
        for key in (*layer, *swept):
            if key[:1] != ("task",):
                problem = (
                    "a test changes only the task. Write task.NAME = VALUE, or sweep.task.NAME = [VALUES]."
                )
                raise SettingsError(place + key, problem, source)
        for key, given in swept.items():
            if self.axis and self.axis.setting != key:
                raise SettingsError(
                    (*place, "sweep"), "a test sweeps one setting. Make a test for each.", source
                )
            self.axis = _setting_axis(key, given._replace(table=(*place, "sweep")))
        if self.axis and self.axis.setting in self.settings and not self.settings[self.axis.setting].implied:
            problem = "would have no effect, as this test also sweeps it. Keep one of the two."
            raise SettingsError(place + self.axis.setting, problem, source)


@dataclass
class Layers:
    base: Layer = field(default_factory=dict)
    conditions: dict[str, Layer] = field(default_factory=dict)
    axes: dict[str, Axis] = field(default_factory=dict)
    tests: dict[str, TestLayers] = field(default_factory=dict)
    report: Layer = field(default_factory=dict)

    def read(self, document: Mapping[str, Any], source: str) -> None:
        """Add a document, whose values replace those given before."""
        base = {}
        for key, value in document.items():
            if key.lower() == "conditions":
                for name, table in _table(value, (key,), source).items():
                    place = "conditions", _name(name, ("conditions",), source)
                    self.conditions.setdefault(name, {}).update(
                        flatten(_table(table, place, source), place, source)
                    )
            elif key.lower() == "sweep":
                self.axes.update(_axes(_table(value, (key,), source), source))
            elif key.lower() == "tests":
                for name, table in _table(value, (key,), source).items():
                    place = "tests", _name(name, ("tests",), source)
                    if name.lower() in (TRAINED, WITHHELD):
                        raise SettingsError(place, "this test is made for you. Choose another name.", source)
                    self.tests.setdefault(name, TestLayers()).read(
                        _table(table, place, source), place, source
                    )
            elif key.lower().partition(".")[0] == "report":
                self.report.update(flatten({key: value}, (), source))
            else:
                base[key] = value
        self.base.update(flatten(base, (), source))


def as_tables(layer: Layer) -> dict[str, Any]:
    document: dict[str, Any] = {}
    # Shorter keys first, so that a value that stands where a table should is found.
    for key, given in sorted(layer.items(), key=lambda item: len(item[0])):
        table = document
        for depth, name in enumerate(key[:-1], start=1):
            table = _table(table.setdefault(name, {}), key[:depth], given.source)
        table[key[-1]] = {} if isinstance(given.value, Mapping) else given.value
    return document


def leaves(table: Mapping[str, Any], key: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Every value in nested tables, with its key. An empty table counts as a value."""
    for name, value in table.items():
        inner = key
        # Inside a task's setting, such as an environment's options, names are the user's own.
        for part in [str(name)] if _is_in_task_setting(key) else str(name).split("."):
            inner += (part if _is_in_task_setting(inner) else part.strip().lower(),)
        yield from leaves(value, inner) if isinstance(value, Mapping) and value else [(inner, value)]


def _is_in_task_setting(key: Key) -> bool:
    return "task" in key[:-1]


def _given(settings: Settings, key: Key, given: Given) -> Iterator[tuple[Key, Given]]:
    """Each value of a component as it is, so that a user's classes and functions are kept."""
    for name in type(settings).model_fields:
        value, implied = getattr(settings, name), given.implied or name not in settings.model_fields_set
        if name == "kind" and isinstance(settings, Component) and own_code.is_own(type(settings)):
            value = type(settings)
        if isinstance(value, Settings):
            yield from _given(value, (*key, name.lower()), given._replace(implied=implied))
        else:
            yield from (
                (inner, given._replace(value=leaf, implied=implied))
                for inner, leaf in leaves({name: value}, key)
            )


def flatten(table: Mapping[str, Any], place: Key, source: str) -> Layer:
    layer: Layer = {}
    for key, value in leaves(table):
        found = {key: Given(value, place, source)}
        if isinstance(value, Settings):
            found = dict(_given(value, key, found[key]))
        if repeated := [inner for inner in found if inner in layer and not layer[inner].implied]:
            raise SettingsError(place + repeated[0], "it is set twice. Keep one.", source)
        layer.update(found)
    return layer


def _axes(sweep: Mapping[str, Any], source: str) -> dict[str, Axis]:
    axes: dict[str, Axis] = {}
    for entry, values in sweep.items():
        groups = _groups(entry, values, source)
        found = [_group_axis(entry, groups, source)] if groups else _setting_axes(entry, values, source)
        for name, axis in found:
            if name in axes:
                raise SettingsError(("sweep", name), "it is swept twice. Keep one.", source)
            axes[name] = axis
    return axes


def _groups(entry: str, values: Any, source: str) -> list[tuple[Any, Any]]:
    """The names and the tables of an entry's groups, if that is what it holds."""
    if _all_tables(values):
        if any("name" not in group for group in values):
            problem = 'a group has no name. Write each as { name = "2v4", task.catch = 2, task.avoid = 4 }.'
            raise SettingsError(("sweep", entry), problem, source)
        return [(group["name"], {key: group[key] for key in group if key != "name"}) for group in values]
    is_setting = any(entry.lower().partition(".")[0] in setup.model_fields for setup in SETUPS.values())
    if isinstance(values, Mapping) and not is_setting and _all_tables(list(values.values())):
        return list(values.items())
    return []


def _group_axis(entry: str, groups: list[tuple[Any, Any]], source: str) -> tuple[str, Axis]:
    place = "sweep", _name(entry, ("sweep",), source)
    names = tuple(_name(name, place, source) for name, _ in groups)
    return entry, Axis(
        [flatten(table, (*place, name), source) for name, table in groups], source, names=names
    )


def _setting_axes(entry: str, values: Any, source: str) -> Iterator[tuple[str, Axis]]:
    for key, given in flatten({entry: values}, ("sweep",), source).items():
        yield dotted(key), _setting_axis(key, given)


def _setting_axis(key: Key, given: Given) -> Axis:
    swept = given.value.tolist() if hasattr(given.value, "tolist") else given.value
    if not isinstance(swept, list | tuple | range) or not swept:
        problem = f"{as_toml(swept)} gives no values to sweep. Write a list, as in [8, 16]."
        raise SettingsError(given.table + key, problem, given.source)
    return Axis([{key: given._replace(value=value)} for value in swept], given.source, setting=key)


def _all_tables(values: Any) -> bool:
    return isinstance(values, list | tuple) and bool(values) and all(isinstance(v, Mapping) for v in values)


def _table(value: Any, place: Key, source: str) -> Any:
    if not isinstance(value, Mapping):
        example = dotted(place) + ".NAME" * (place[-1].lower() in ("conditions", "tests"))
        problem = f"{as_toml(value)} does not fit here. Write a table of settings, as in [{example}]."
        raise SettingsError(place, problem, source)
    return value


def _name(name: Any, place: Key, source: str) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise SettingsError(
            place, f"{as_toml(name)} is not a name. Write one line of text in quotes.", source
        )
    return name
