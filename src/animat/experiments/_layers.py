"""An experiment's settings in layers: the base, a layer for each condition, and one for each swept value."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from animat.errors import SettingsError, dotted
from animat.evolution import Setup
from animat.settings import Settings, as_toml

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
class Layers:
    base: Layer = field(default_factory=dict)
    conditions: dict[str, Layer] = field(default_factory=dict)
    axes: dict[str, Axis] = field(default_factory=dict)

    def read(self, document: Mapping[str, Any], source: str) -> None:
        """Add a document, whose values replace those given before."""
        base = {}
        for key, value in document.items():
            if key.lower() == "conditions":
                for name, table in _table(value, (key,), source).items():
                    place = "conditions", _name(name, ("conditions",), source)
                    self.conditions.setdefault(name, {}).update(
                        _flatten(_table(table, place, source), place, source)
                    )
            elif key.lower() == "sweep":
                self.axes.update(_axes(_table(value, (key,), source), source))
            else:
                base[key] = value
        self.base.update(_flatten(base, (), source))


def merge(layers: Iterable[Layer]) -> Layer:
    """One layer, in which the later ones win."""
    return {key: given for layer in layers for key, given in layer.items()}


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
        inner = key + tuple(part.strip().lower() for part in str(name).split("."))
        yield from leaves(value, inner) if isinstance(value, Mapping) and value else [(inner, value)]


def _flatten(table: Mapping[str, Any], place: Key, source: str) -> Layer:
    layer: Layer = {}
    for key, value in leaves(table):
        found = {key: Given(value, place, source)}
        if isinstance(value, Settings):
            chosen = dict(leaves(value.model_dump(exclude_unset=True), key))
            found = {
                inner: Given(setting, place, source, implied=inner not in chosen)
                for inner, setting in leaves(value.model_dump(), key)
            }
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
    is_setting = entry.lower().partition(".")[0] in Setup.model_fields
    if isinstance(values, Mapping) and not is_setting and _all_tables(list(values.values())):
        return list(values.items())
    return []


def _group_axis(entry: str, groups: list[tuple[Any, Any]], source: str) -> tuple[str, Axis]:
    place = "sweep", _name(entry, ("sweep",), source)
    names = tuple(_name(name, place, source) for name, _ in groups)
    return entry, Axis(
        [_flatten(table, (*place, name), source) for name, table in groups], source, names=names
    )


def _setting_axes(entry: str, values: Any, source: str) -> Iterator[tuple[str, Axis]]:
    for key, given in _flatten({entry: values}, ("sweep",), source).items():
        swept = given.value.tolist() if hasattr(given.value, "tolist") else given.value
        if not isinstance(swept, list | tuple | range) or not swept:
            problem = f"{as_toml(swept)} gives no values to sweep. Write a list, as in [8, 16]."
            raise SettingsError(("sweep", *key), problem, source)
        yield dotted(key), Axis([{key: given._replace(value=value)} for value in swept], source, setting=key)


def _all_tables(values: Any) -> bool:
    return isinstance(values, list | tuple) and bool(values) and all(isinstance(v, Mapping) for v in values)


def _table(value: Any, place: Key, source: str) -> Any:
    if not isinstance(value, Mapping):
        example = dotted(place) + ".NAME" * (place[-1].lower() == "conditions")
        problem = f"{as_toml(value)} does not fit here. Write a table of settings, as in [{example}]."
        raise SettingsError(place, problem, source)
    return value


def _name(name: Any, place: Key, source: str) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise SettingsError(
            place, f"{as_toml(name)} is not a name. Write one line of text in quotes.", source
        )
    return name
