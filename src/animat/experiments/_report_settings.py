"""The `[report]` of an experiment. It changes no run, so a finished folder takes a new one."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

from animat.errors import SettingsError, inside, suggest
from animat.evolution import SearchSetup
from animat.experiments._cell import Cell
from animat.experiments._columns import COLUMNS, drawable
from animat.experiments._layers import Layer, as_tables
from animat.experiments._merging import placing_errors
from animat.measures import column_of
from animat.settings import OneOrMore, Settings, as_toml, match_word

Section = Literal[
    "lineage",
    "final",
    "sweep",
    "tests",
    "solving",
    "archive",
    "structure",
    "operators",
    "steps",
    "population",
    "schemas",
    "architectures",
    "survival",
    "census",
    "genes",
    "world",
]


class Report(Settings):
    """What the report shows. A column is drawn only where some run has a value for it."""

    baseline: str | None = None
    """The condition that the others are compared with. Default: `control`, or else the first."""
    sections: OneOrMore[Section] = get_args(Section)
    """The parts of the page, each shown only where it applies."""
    lineage: OneOrMore[str] | None = None
    """Columns of `lineage` to draw over time. Default: score, R, Sn, Sc and whatever else is measured."""
    final: OneOrMore[str] = ("score", "R")
    """Columns of `runs` to compare between conditions, and to draw against each swept key."""
    population: OneOrMore[str] = ("best_score", "mean_score", "genome_length", "distinct_networks")
    """Columns of `generations` to draw over time."""


def read_report(layer: Layer, cells: Sequence[Cell], source: str) -> Report:
    with placing_errors(layer, source), inside("report"):
        table = as_tables(layer).get("report", {})
        if not isinstance(table, Mapping):
            raise SettingsError((), f"{as_toml(table)} does not fit here. Write a table, as in [report].")
        report = Report(**table)
        searches = [setup for cell in cells if isinstance(setup := cell.built.setup, SearchSetup)]
        measured = {column_of(choice) for setup in searches for choice in setup.recorded}
        spelled: dict[str, Any] = {}
        for key, name in (("lineage", "lineage"), ("final", "runs"), ("population", "generations")):
            if key in report.model_fields_set and not searches:
                raise SettingsError(
                    (key,), "would have no effect, as an ecology has no such table. Leave it out."
                )
            valid = [*drawable(name), *sorted(measured - COLUMNS[name].keys()) * (name != "generations")]
            spelled[key] = getattr(report, key) and tuple(
                _one_of(key, word, valid) for word in getattr(report, key)
            )
        conditions = list(dict.fromkeys(cell.condition for cell in cells))
        spelled["baseline"] = report.baseline and _one_of("baseline", report.baseline, conditions)
    return report.model_copy(update=spelled)


def _one_of(key: str, word: str, valid: list[str]) -> str:
    if word in valid or (word := match_word(word, valid) or word) in valid:
        return word
    raise SettingsError((key,), f'"{word}" is not known. {suggest(word, valid)}')
