"""The `[report]` of an experiment. It changes no result, so a finished folder takes a new one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, get_args

from animat.errors import SettingsError, inside
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._layers import Layer, as_tables
from animat.experiments._plans._merging import placing_errors
from animat.experiments._plans.figures import (
    FIGURES,
    AnyFigure,
    FigureSettings,
    columns_of,
    one_of,
    read_figure,
)
from animat.settings import OneOrMore, Settings, as_toml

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
    """What the report shows. A column is drawn only where some run has a value for it.

    Each `[[report.figures]]` is [a figure of your own](analyses.md#figures-of-your-own), and comes first.
    """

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
    only: OneOrMore[str] = ()
    """Make only the runs that the figures of these names draw. The folder keeps those of the others."""
    figures: Annotated[OneOrMore[AnyFigure], FIGURES] = ()


def read_report(layer: Layer, cells: Sequence[Cell], source: str) -> Report:
    with placing_errors(layer, source), inside("report"):
        table = as_tables(layer).get("report", {})
        if not isinstance(table, Mapping):
            raise SettingsError((), f"{as_toml(table)} does not fit here. Write a table, as in [report].")
        report = Report(**{key: value for key, value in table.items() if key != "figures"})
        for key in ("lineage", "final", "population", "figures"):
            if key in table and cells[0].subject == "ecology":
                raise SettingsError(
                    (key,), "would have no effect, as an ecology has no such table. Leave it out."
                )
        spelled: dict[str, Any] = {"figures": tuple(_figures(table.get("figures", ()), cells))}
        if report.only and not spelled["figures"]:
            raise SettingsError(("only",), "it names figures, and there are none. Add [[report.figures]].")
        for key, valid in (
            ("lineage", columns_of("lineage", cells)),
            ("final", columns_of("runs", cells)),
            ("population", columns_of("generations", cells)),
            ("only", [figure.name for figure in spelled["figures"]]),
        ):
            spelled[key] = getattr(report, key) and tuple(
                one_of(key, word, valid) for word in getattr(report, key)
            )
        conditions = (cell.condition for cell in cells)
        spelled["baseline"] = report.baseline and one_of("baseline", report.baseline, conditions)
    return report.model_copy(update=spelled)


def _figures(given: Any, cells: Sequence[Cell]) -> Iterator[FigureSettings]:
    """One at a time, so that an error says which."""
    for number, table in enumerate(given if isinstance(given, list | tuple) else [given], start=1):
        with inside(f"figures[{number}]"):
            if not isinstance(table, Mapping):
                problem = f"{as_toml(table)} does not fit here. Write a table, as in [[report.figures]]."
                raise SettingsError((), problem)
            yield read_figure(table).checked(cells)
