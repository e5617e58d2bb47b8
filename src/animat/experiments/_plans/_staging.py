"""The `[[stages]]` of an experiment: each changes the settings that held before it."""

from collections.abc import Mapping
from typing import Any, cast

from pydantic import Field

from animat.errors import SettingsError
from animat.evolution import STAGED, BaseSetup, Setup, Stage
from animat.experiments._plans._layers import Given, Key, Layer, flatten
from animat.experiments._plans._merging import merge, placing_errors, resolve
from animat.genomes import Informed
from animat.settings import Settings

_STAGES = ("stages",)
_MAX_STAGES = 1_000


class _Start(Settings):
    generation: int = Field(ge=1)


def resolve_stages(layer: Layer, source: str) -> tuple[BaseSetup, Layer]:
    """The settings with all their stages, and the layer of the last."""
    layer = dict(layer)
    given = {key: layer.pop(key) for key in list(layer) if key[:1] == _STAGES}
    if not isinstance(setup := resolve(layer, source), Setup):
        return resolve(layer | given, source) if given else setup, layer  # Which refuses stages.
    before = setup
    stages: list[Stage] = []
    for number, (table, listed) in enumerate(_tables(given), start=1):
        place = *listed.table, f"stages[{number}]"
        changes = flatten(table, place, listed.source)
        generation = _generation(changes, place, listed.source)
        if ("objective", "augment") in changes:  # The last measure's aim and range do not fit a new one.
            layer = {
                key: own
                for key, own in layer.items()
                if key[:2] not in (("objective", "aim"), ("objective", "ceiling"))
            }
        after = cast(Setup, resolve(layer := merge([layer, changes], source)[0], source))
        if problem := _problem(before, after, generation, stages[-1].generation if stages else 0):
            raise SettingsError(place, problem, listed.source)
        stages.append(Stage(generation=generation, **{name: getattr(after, name) for name in STAGED}))
        before = after
    return setup.model_copy(update={"stages": tuple(stages)}), layer


def _tables(given: Layer) -> list[tuple[Mapping[str, Any], Given]]:
    for key, listed in given.items():
        tables = listed.value
        if (
            key != _STAGES
            or not isinstance(tables, list | tuple)
            or not all(isinstance(t, Mapping) for t in tables)
        ):
            problem = "this is a list of tables. Begin each with [[stages]], in double brackets."
            raise SettingsError(listed.table + _STAGES, problem, listed.source)
        if len(tables) > _MAX_STAGES:
            problem = f"there are {len(tables):,}, and the limit is {_MAX_STAGES:,}. Use fewer."
            raise SettingsError(listed.table + _STAGES, problem, listed.source)
    return [(table, listed) for listed in given.values() for table in listed.value]


def _generation(changes: Layer, place: Key, source: str) -> int:
    """It is taken out of the changes."""
    start: Layer = {key: changes.pop(key) for key in list(changes) if key == ("generation",)}
    for key in (key for key in changes if key[0] not in STAGED):
        problem = "a stage has a generation, and changes only task, cases or objective."
        raise SettingsError(place + key, problem, source)
    if not start:
        raise SettingsError(place, "it does not say when it starts. Add generation = NUMBER.", source)
    with placing_errors(start, source):
        return _Start(generation=start["generation",].value).generation


def _problem(before: Setup, after: Setup, generation: int, earlier: int) -> str:
    if generation <= earlier:
        return f"it starts at {generation}, and the stage before it at {earlier}. List them in order."
    if generation > after.search.generations:
        return f"would have no effect, as runs end at generation {after.search.generations}. Start it sooner."
    if not after.trains_otherwise(before) and after.objective == before.objective:
        return "would have no effect, as it changes nothing. Change task, cases or objective."
    if after.trains_otherwise(before) and isinstance(after.encoding, Informed):
        return "the genome's operators learn from one set of cases, which this changes. Use other operators."
    old, new = before.task, after.task
    if (new.sensors, new.actions) != (old.sensors, old.actions):
        return (
            f"its task has {new.sensors} sensors and {new.actions} actions, but the agents evolve with "
            f"{old.sensors} and {old.actions}. Keep those the same."
        )
    return ""
