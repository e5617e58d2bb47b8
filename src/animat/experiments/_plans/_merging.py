"""From the layers that apply to one kind of run, to its settings."""

import functools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from animat.errors import SettingsError, dotted, inside, suggest
from animat.evolution import FAMILIES, SETUPS, BaseSetup, subject_of
from animat.experiments._plans._layers import OVERRIDE, Key, Layer, as_tables, leaves
from animat.settings import as_toml


def merge(layers: Iterable[Layer], source: str) -> tuple[Layer, Layer]:
    """One layer, in which the later ones win, and what was set aside.

    A layer that changes a table's kind sets aside the earlier settings that the new kind does not have.
    """
    merged: Layer = {}
    aside: Layer = {}
    for layer in layers:
        for name in FAMILIES:
            if (kind := (name, "kind")) in layer and merged:
                old, new = (_kind(name, settings, source) for settings in (merged, layer))
                fields = {field.lower() for field in new.model_fields}
                for key in [key for key in merged if key[0] == name and key != kind and old is not new]:
                    if merged[key].implied or (key[1:] and key[1] not in fields):
                        aside[key] = merged.pop(key)
        merged |= layer
    return merged, aside


def _kind(name: str, layer: Layer, source: str) -> Any:
    given = layer.get((name, "kind"))
    with placing_errors(layer, source), inside(name):
        return FAMILIES[name].find(given and given.value)


def resolve(layer: Layer, source: str) -> BaseSetup:
    subject = _subject(layer)
    setup = SETUPS[subject]
    with placing_errors(layer, source):
        for key in layer:
            if key[0] == "report":
                raise SettingsError(key, "there is one report for all runs. Move this to [report].")
            if key[0] not in setup.model_fields:
                names = [*(name for any_ in SETUPS.values() for name in any_.model_fields)]
                if key[0] in names:
                    raise SettingsError(
                        key[:1], f"would have no effect in runs with [{subject}]. Leave it out."
                    )
                names += ["conditions", "sweep", "tests", "report"]
                raise SettingsError(key[:1], f"there is no such setting. {suggest(key[0], names)}")
            if layer[key].table == ("sweep",) and key in _known_tables():
                raise SettingsError(key, "a whole table cannot be swept. List named groups of settings.")
        return setup(**as_tables(layer))


def _subject(layer: Layer) -> str:
    return subject_of({key[0] for key in layer})


@contextmanager
def placing_errors(layer: Layer, source: str) -> Iterator[None]:
    """An error names the place where the setting at fault was given."""
    try:
        yield
    except SettingsError as error:
        key, problem = error.key, error.problem
        if "no such setting" in problem:
            problem = _misplaced(key, SETUPS[_subject(layer)]) or problem
        lowered = tuple(part.lower() for part in key)
        given = next((given for inner, given in layer.items() if inner[: len(key)] == lowered), None)
        if given and given.table:
            raise SettingsError(given.table + key, problem, given.source) from None
        # The value may be impossible only together with one that a condition or the sweep gives.
        beside = [
            f"{dotted(other.table + inner)} = {as_toml(other.value)}"
            for inner, other in layer.items()
            if inner != key
            and inner[:-1] == key[:-1]
            and (other.table or other.source == OVERRIDE)
            and not other.implied
        ]
        if beside and key in _known_keys():
            problem += f" (This is with {', '.join(beside)}.)"
        raise SettingsError(key, problem, given.source if given else source) from None


def _misplaced(key: Key, setup: type[BaseSetup]) -> str:
    if kinds := _known_keys().get(key):
        return f"this kind has no such setting. It is for kind = {' or '.join(map(as_toml, kinds))}."
    elsewhere = [
        known
        for known in _known_keys()
        if known[-1:] == key[-1:] and known != key and known[0] in setup.model_fields
    ]
    return f'there is no such setting here. Did you mean "{dotted(elsewhere[0])}"?' if elsewhere else ""


@functools.cache
def _known_keys() -> dict[Key, list[str]]:
    """Every built-in setting, with the kinds that have it."""
    known: dict[Key, list[str]] = {
        key: [] for setup in SETUPS.values() for key, _ in leaves(setup().model_dump())
    }
    for name, family in FAMILIES.items():
        for word, kind in family.kinds.items():
            for key, _ in leaves(kind().model_dump(), (name,)):
                known.setdefault(key, []).append(word)
    return known


@functools.cache
def _known_tables() -> set[Key]:
    return {key[:depth] for key in _known_keys() for depth in range(1, len(key))}
