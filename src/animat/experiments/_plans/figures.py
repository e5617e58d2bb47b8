"""The `[[report.figures]]` of an experiment: figures that its author has laid out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, field_validator

from animat import own_code
from animat.errors import SettingsError, suggest
from animat.evolution import TEST_FIGURES, SearchSetup
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._columns import COLUMNS, drawable
from animat.experiments._plans._layers import TRAINED
from animat.measures import column_of
from animat.settings import Component, Family, OneOrMore, as_text, match_word


class FigureSettings(Component):
    name: str = Field("figure", min_length=1)
    """For its files, and for `only`. Figures that share a name are numbered."""
    title: str = ""
    """Its heading on the page."""
    caption: str = ""
    """Your own words below it. How it was computed is added."""
    conditions: OneOrMore[str] = ()
    """Those to draw, in this order. Default: all."""
    where: dict[str, tuple[Any, ...]] = Field(default_factory=dict)
    """For a swept key, the value or values to draw. Keys that still vary make the panels."""

    @field_validator("where", mode="before")
    @classmethod
    def _join_keys(cls, given: Any) -> Any:
        return _dotted(given) if isinstance(given, Mapping) else given

    @property
    def columns(self) -> list[str]:
        """Those of the agents' that it needs."""
        return []

    def draws(self, cell: Cell) -> bool:
        return cell.condition in (self.conditions or [cell.condition]) and all(
            cell.point[axis] in values for axis, values in self.where.items()
        )

    def checked(self, cells: Sequence[Cell]) -> Self:
        """With every name spelled as the experiment has it. What it cannot draw is refused."""
        conditions = [one_of("conditions", name, (c.condition for c in cells)) for name in self.conditions]
        where = {}
        for key, values in self.where.items():
            axis = _swept("where", key, list(cells[0].point))
            swept = {as_text(cell.point[axis]): cell.point[axis] for cell in cells}
            where[axis] = tuple(
                value if value in swept.values() else swept[one_of("where", as_text(value), swept)]
                for value in values
            )
        chosen = self.model_copy(update={"conditions": tuple(dict.fromkeys(conditions)), "where": where})
        if not (own := list(filter(chosen.draws, cells))):
            raise SettingsError(("where",), "a list is empty, so no run is left. Give a value.")
        return chosen.model_copy(update=self._spelled(own))

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        """The settings of this kind, checked against the cells that it draws."""
        return {}


class ComparingFigure(FigureSettings):
    baseline: str | None = None
    """The condition that its table compares the others with. Default: the report's, or else its first."""

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        return {"baseline": self.baseline and one_of("baseline", self.baseline, (c.condition for c in cells))}


class ColumnFigure(ComparingFigure):
    y: str = "score"
    """The column to draw."""
    y_label: str = ""
    """Default: after the column."""

    @property
    def columns(self) -> list[str]:
        return [self.y]


class LineageFigure(ColumnFigure):
    """Means along the line of descent, over time. Its table compares the final agents."""

    kind: Literal["lineage"] = "lineage"
    lines: str | None = None
    """A swept key whose values get a colour each, in place of a panel each."""
    at_least: float | None = None
    """Draw the share of runs in which `y` is this or more, in place of its mean."""
    inset: float | None = Field(None, gt=0, lt=1)
    """Show this last share of the time again, enlarged."""

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        return super()._spelled(cells) | {
            "y": one_of("y", self.y, columns_of("lineage", cells)),
            "lines": self.lines and _swept("lines", self.lines, list(cells[0].point)),
        }


class SweepFigure(ColumnFigure):
    """Means of the final agents against a swept key."""

    kind: Literal["sweep"] = "sweep"
    x: str = ""
    """A key that the experiment or the test sweeps."""
    test: str | None = None
    """The test to take `y` from, such as `withheld`."""
    x_label: str = ""
    """Default: the key."""

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        test = self.test and _test(self.test, cells)
        of_test = {key for variant in cells[0].tests if variant.test == test for key in variant.point}
        # Where both sweep a key, the test's is named as its column is.
        axes = [*cells[0].point, *(f"test.{key}" for key in of_test)]
        x = _swept("x", match_word(self.x, axes) or match_word(f"test.{self.x}", axes) or self.x, axes)
        return super()._spelled(cells) | {"x": x, "y": _final("y", self.y, test, cells), "test": test}


class BoxesFigure(ColumnFigure):
    """The final agents' distributions, with the conditions side by side."""

    kind: Literal["boxes"] = "boxes"
    x: OneOrMore[str] = ()
    """Swept keys whose values make groups of boxes, in place of panels."""
    x_label: str = ""
    """Default: the keys."""
    test: str | dict[str, str] | None = None
    """The test to take `y` from, or a table with one for each value of the first `x`."""
    stars: float | None = Field(None, gt=0, lt=1)
    """Star a box whose uncorrected p against the baseline is below this."""

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        x = tuple(dict.fromkeys(_swept("x", key, list(cells[0].point)) for key in self.x))
        test: Any = _test(self.test, cells) if isinstance(self.test, str) else None
        if isinstance(self.test, dict):
            if not x:
                raise SettingsError(("test",), "a table gives a test for each value of x. Set x.")
            values = list(dict.fromkeys(as_text(cell.point[x[0]]) for cell in cells))
            test = {one_of("test", value, values): _test(name, cells) for value, name in self.test.items()}
            if lacking := [value for value in values if value not in test]:
                raise SettingsError(("test",), f'there is none for {x[0]} = "{lacking[0]}". Add one.')
        if self.x_label and not x:
            raise SettingsError(("x_label",), "would have no effect without x. Leave it out.")
        if self.stars and len({cell.condition for cell in cells}) < 2:
            raise SettingsError(("stars",), "would have no effect with one condition. Leave it out.")
        return super()._spelled(cells) | {"x": x, "y": _final("y", self.y, test, cells), "test": test}


class ScatterFigure(FigureSettings):
    """A dot for each final agent. Its table has the rank correlations."""

    kind: Literal["scatter"] = "scatter"
    x: str = "R"
    """A column of `runs`."""
    y: str = "score"
    """A column of `runs`, or of the test."""
    test: str | None = None
    """The test to take `y` from. If it sweeps a setting, the mean over that is taken."""
    given: str | None = None
    """A column of `runs` to hold fixed: the correlations are then partial ones."""
    lines: str | None = None
    """A swept key whose values get a colour each, in place of a panel each."""
    x_label: str = ""
    """Default: after the column."""
    y_label: str = ""
    """Default: after the column."""

    @property
    def columns(self) -> list[str]:
        return [self.x, self.y, *filter(None, [self.given])]

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        test = self.test and _test(self.test, cells)
        x, y = _final("x", self.x, None, cells), _final("y", self.y, test, cells)
        if (given := self.given and _final("given", self.given, None, cells)) in (x, x if test else y):
            raise SettingsError(("given",), "what is held fixed cannot also be drawn. Name a third column.")
        return {
            "x": x,
            "y": y,
            "test": test,
            "given": given,
            "lines": self.lines and _swept("lines", self.lines, list(cells[0].point)),
        }


class SolvingFigure(ComparingFigure):
    """The share of runs solved, against the evaluations made."""

    kind: Literal["solving"] = "solving"


class GatesFigure(ComparingFigure):
    """The ancestors' gates, stacked by kind, with a panel for each condition."""

    kind: Literal["gates"] = "gates"
    y: Literal["gates", "share"] = "gates"
    """Their number, or their share of all gates."""

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        _require(cells, "brain", "kind", "markov")
        if self.baseline and self.y == "share":
            raise SettingsError(
                ("baseline",), "would have no effect, as shares are not compared. Leave it out."
            )
        return super()._spelled(cells)


class CyclesFigure(FigureSettings):
    """The shares of the ancestors' links in 1-cycles and in 2-cycles, with a panel for each condition."""

    kind: Literal["cycles"] = "cycles"


class StepsFigure(ComparingFigure):
    """A rose of the [steps](analyses.md#steps) along the line of descent."""

    kind: Literal["steps"] = "steps"
    y: Literal["size", "count"] = "size"
    """Their mean size in each direction, or their number in a run."""

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        _require(cells, "record", "every", 1)
        return super()._spelled(cells)


class ArchiveFigure(FigureSettings):
    """Heat maps of MAP-Elites' last archives, one below the other, with the first of its `axes` across."""

    kind: Literal["archive"] = "archive"

    def _spelled(self, cells: Sequence[Cell]) -> dict[str, Any]:
        _require(cells, "search", "kind", "map-elites")
        return {}


_KINDS: list[type[FigureSettings]] = [
    LineageFigure,
    SweepFigure,
    BoxesFigure,
    ScatterFigure,
    SolvingFigure,
    GatesFigure,
    CyclesFigure,
    StepsFigure,
    ArchiveFigure,
]
FIGURES = Family(
    FigureSettings, {kind.model_fields["kind"].default: kind for kind in _KINDS}, "a built-in kind"
)


def read_figure(table: Any) -> Any:
    # A folder's figures are read by this too, and reading a folder imports nothing.
    with own_code.loading_from(None):
        return FIGURES.build(table)


AnyFigure = Annotated[SerializeAsAny[FigureSettings], BeforeValidator(read_figure)]


def one_of(key: str, word: str, valid: Iterable[str]) -> str:
    """A word as it is spelled among the valid ones."""
    valid = list(dict.fromkeys(valid))
    if word in valid or (word := match_word(word, valid) or word) in valid:
        return word
    raise SettingsError((key,), f'"{word}" is not known. {suggest(word, valid)}')


def columns_of(table: str, cells: Sequence[Cell]) -> list[str]:
    """Those that can be drawn."""
    searches = (setup for cell in cells if isinstance(setup := cell.built.setup, SearchSetup))
    measured = {column_of(choice) for setup in searches for choice in setup.recorded}
    return [*drawable(table), *sorted(measured - COLUMNS[table].keys()) * (table != "generations")]


def _dotted(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A list of values for each dotted key, which TOML reads as tables unless it is in quotes."""
    joined: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, Mapping):
            joined |= _dotted(value, f"{prefix}{key}.")
        else:
            joined[prefix + key] = value if isinstance(value, list | tuple) else [value]
    return joined


def _swept(key: str, word: str, axes: Sequence[str]) -> str:
    if not axes:
        raise SettingsError((key,), "it needs a swept key, and there is none. Add a [sweep].")
    return one_of(key, word, axes)


def _test(name: str, cells: Sequence[Cell]) -> str:
    """Only one that all the cells have."""
    had = [{TRAINED, *(variant.test for variant in cell.tests)} for cell in cells]
    return one_of("test", name, sorted(set.intersection(*had)))


def _final(key: str, column: str, test: Any, cells: Sequence[Cell]) -> str:
    return one_of(key, column, TEST_FIGURES if test else columns_of("runs", cells))


def _require(cells: Sequence[Cell], table: str, name: str, value: str | int) -> None:
    for cell in cells:
        if cell.settings.get(table, {}).get(name) != value:
            raise SettingsError(
                ("kind",),
                f"it needs {table}.{name} = {value}, which {cell.label} does not have. Set that, or leave "
                "those runs out with conditions or where.",
            )
