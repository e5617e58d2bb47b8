"""The figures that `[[report.figures]]` lays out, each with the tables that back it."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from animat import analysis
from animat.experiments import Results, describe_point, figures
from animat.report._figures import label_of, wrapped
from animat.report._study import _findings
from animat.report._study._artist import Along, Artist, time_axis
from animat.report._study._dots import Dots
from animat.report._study._heat_map import MAP_NOTE, archives, heat_maps
from animat.report._study._layout import look, looks_of
from animat.report._study._parts import Comparison, Plate
from animat.settings import as_text

_BANDS = "Lines are means over the runs, and bands reach one standard error to each side."
_ANCESTORS = "Along the line of descent."
_LABEL_WIDTH = 25
_CYCLES = {"one_cycles": "1-cycles", "two_cycles": "2-cycles"}


class Exhibit:
    """A figure, by the method `_draw_KIND`, which also fills in its `note` and the tables that apply to it.

    Attributes:
        axes: The swept keys that vary in it.
        means: Of the final agents: `runs`, and the `value` named `measure`, by condition and `axes`.
    """

    def __init__(self, results: Results, settings: figures.FigureSettings, baseline: str) -> None:
        self.settings, self._results = settings, results.narrowed(settings.draws)
        self._plan, self.missing = self._results.plan, len(self._results.missing)
        self._conditions = list(settings.conditions or self._plan.conditions)
        shared = baseline if baseline in self._conditions else self._conditions[0]
        self.baseline: str = getattr(settings, "baseline", None) or shared
        cells = self._plan.cell_table()
        self.axes = [axis for axis in self._plan.axes if cells[axis].n_unique() > 1]
        self.note = self.measure = ""
        self.findings: list[str] = []
        self.comparison: Comparison | None = None
        self.means = self.solving = self.steps = self.correlations = pl.DataFrame()
        self.best_cells: list[dict[str, Any]] = []

    def draw(self) -> Plate:
        # A further measure has no column until a run that records it is finished.
        if self._results.runs.is_empty() or not {*self.settings.columns} <= {*self._results.runs.columns}:
            return Plate(self.settings.name, "", ())
        drawings = getattr(self, f"_draw_{self.settings.kind}")(self.settings)
        counts = self._results.runs.group_by("condition", *self._plan.axes).len()["len"].to_list()
        runs = " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
        each = " of each kind" * (len(counts) > 1)
        caption = f"{self.settings.caption} {self.note} Runs{each}: {runs}."
        return Plate(self.settings.name, caption.strip(), drawings)

    def _draw_lineage(self, figure: figures.LineageFigure) -> Iterable[Figure]:
        value, measure, label = pl.col(figure.y), figure.y, label_of(figure.y)
        if figure.at_least is not None:
            value = (value >= figure.at_least).cast(pl.Float64)
            label = f"Share of runs whose {figure.y} reaches {figure.at_least:g}"
            measure = label[0].lower() + label[1:]
        self._compare(self._results.runs.with_columns(value=value), measure)
        self.note = f"{_ANCESTORS} {_BANDS}"
        table, style = self._styled(analysis.curves(self._results, "lineage", {"value": value}), figure.lines)
        label = wrapped(figure.y_label or label, _LABEL_WIDTH)
        return Artist(**style).curves(table, "value", label, time_axis(self._plan), inset=figure.inset)

    def _draw_sweep(self, figure: figures.SweepFigure) -> Iterable[Figure]:
        runs, axes = analysis.figures_of(self._results, figure.test)
        self.axes += axes[len(self._plan.axes) :]
        self._compare(runs.with_columns(value=figure.y), _findings.measure_text(figure.y, figure.test))
        self.note = f"The final agents. {_BANDS}"
        table = analysis.against(self._results, figure.x, figure.y, test=figure.test)
        table, style = self._styled(table, without=[figure.x])
        label = wrapped(figure.y_label or label_of(figure.y), _LABEL_WIDTH)
        return Artist(**style).curves(table, figure.y, label, Along(figure.x, figure.x_label or figure.x))

    def _draw_boxes(self, figure: figures.BoxesFigure) -> Iterable[Figure]:
        runs, rows = self._results.runs, {key: _text(key) for key in figure.x}
        if isinstance(figure.test, dict):
            rows["tested on"] = rows[figure.x[0]].replace_strict(figure.test)
            value = pl.coalesce(
                pl.when(rows["tested on"] == test).then(
                    analysis.run_values(self._results, figure.y, test=test)
                )
                for test in figure.test.values()
            )
            measure = f"{figure.y} in its test"
        else:
            value = pl.lit(analysis.run_values(self._results, figure.y, test=figure.test))
            measure = _findings.measure_text(figure.y, figure.test)
        compared = self._compare(runs := runs.with_columns(value=value), measure)
        self.note = "The final agents. Dots are runs, boxes are quartiles and diamonds are means."
        self.note += self._averaged(figure.test)
        if figure.stars:
            cell = ["condition", *self.axes]
            starred = compared.select(*cell, _starred=pl.col("p") < figure.stars)
            runs = runs.join(starred, on=cell, how="left", nulls_equal=True, maintain_order="left")
            self.note += f" A star marks p < {figure.stars:g} against “{self.baseline}”, not corrected."
        runs, style = self._styled(runs, without=figure.x)
        label = wrapped(figure.y_label or label_of(figure.y), _LABEL_WIDTH)
        if not rows:
            return Dots(**style).distributions(runs, "value", label)
        runs = runs.with_columns(_group=pl.concat_str(rows.values(), separator="\n"))
        return Dots(**style).groups(runs, "value", label, figure.x_label or " / ".join(rows))

    def _draw_scatter(self, figure: figures.ScatterFigure) -> Iterable[Figure]:
        results, runs = self._results, self._results.runs
        runs = runs.with_columns(value=analysis.run_values(results, figure.y, test=figure.test))
        runs, style = self._styled(runs, figure.lines)
        # Each colour by itself, and then each panel as a whole.
        series = [key for key in ("condition", *self.axes) if key not in style["axes"]]
        own, pooled = (
            analysis.correlate(
                results, figure.x, figure.y, test=figure.test, given=figure.given, pooling=keys
            )
            for keys in ((), series)
        )
        own = own.with_columns(_text(key).alias(key) for key in series)
        pooled = pooled.with_columns(pl.lit("all").alias(key) for key in series)
        self.correlations = pl.concat([own, pooled][: len(style["looks"])], how="diagonal")
        fixed = f" ({figure.given} held fixed)" * bool(figure.given)
        self.measure = f"{figure.x} and {_findings.measure_text(figure.y, figure.test)}{fixed}"
        self.findings = _findings.correlations(self.correlations, self.measure, self.axes)
        self.note = f"A dot is the final agent of a run.{self._averaged(figure.test)}"
        labels = (
            figure.x_label or label_of(figure.x),
            wrapped(figure.y_label or label_of(figure.y), _LABEL_WIDTH),
        )
        return Dots(**style).scatter(runs, figure.x, "value", *labels)

    def _draw_solving(self, _: figures.SolvingFigure) -> Iterable[Figure]:
        self.solving = analysis.solving_times(self._results, self.baseline)
        self.findings = _findings.soonest(self.solving, self.baseline, self.axes)
        self.note = (
            "Kaplan-Meier estimates, with 95% intervals. An unsolved run counts for as long as it went on."
        )
        table, style = self._styled(analysis.solving_curves(self._results))
        return Artist(**style).shares(table, "solved", "Runs solved", Along("evaluations", "Evaluations"))

    def _draw_gates(self, figure: figures.GatesFigure) -> Iterable[Figure]:
        if figure.y == "gates":
            self._compare(self._results.runs.with_columns(value="gates"), "number of gates")
        self.note = f"{_ANCESTORS} Means over the runs, stacked. Gates count whether they work or not."
        table = analysis.gate_kinds(self._results)
        artist = self._by_cell(table, "kind", table["kind"].unique(maintain_order=True).to_list())
        label = "Share of the gates" if figure.y == "share" else "Gates"
        return artist.stacks(table, figure.y, label, time_axis(self._plan), is_share=figure.y == "share")

    def _draw_cycles(self, _: figures.CyclesFigure) -> Iterable[Figure]:
        self.note = f"{_ANCESTORS} {_BANDS} Links count whether they work or not."
        cycles = analysis.cycles(self._results)
        table = pl.concat(
            cycles.with_columns(
                kind=pl.lit(name), value=100 * pl.col(own), value_se=100 * pl.col(f"{own}_se")
            )
            for own, name in _CYCLES.items()
        )
        artist = self._by_cell(table, "kind", list(_CYCLES.values()))
        return artist.curves(table, "value", "Share of all links (%)", time_axis(self._plan))

    def _draw_steps(self, figure: figures.StepsFigure) -> Iterable[Figure]:
        self.note = (
            "A step is a birth on the line of descent that changed the score or R, in bits. The radius has a "
            "square-root scale. Where chance enters, much of a change is luck."
        )
        if not (roses := analysis.roses(self._results))["size"].count():
            return ()
        tested = analysis.compare_steps(self._results, self.baseline)
        self.steps = tested.filter(of="size" if figure.y == "size" else "angle")
        table, style = self._styled(roses)
        return Artist(**style).roses(table, figure.y)

    def _draw_archive(self, _: figures.ArchiveFigure) -> Iterable[Figure]:
        self.note, maps = MAP_NOTE, archives(self._results)
        self.best_cells = [own.describe_best() for own in maps if len(own.best)]
        named = ["condition"] * (len(self._conditions) > 1) + self.axes
        points = ({"condition": own.cell.condition} | own.cell.point for own in maps)
        return heat_maps(maps, [", ".join(_title({key: at[key]}) for key in named) for at in points])

    def _averaged(self, test: str | Mapping[str, str] | None) -> str:
        tests = test.values() if isinstance(test, Mapping) else [test or ""]
        sweeps = any(self._plan.tests.get(name) for name in tests)
        return " A run's value in a test is its mean over all that the test sweeps." * sweeps

    def _compare(self, runs: pl.DataFrame, measure: str) -> pl.DataFrame:
        """Fill in the tables of the final agents' `value`."""
        self.measure, self.means = measure, analysis.summarise_rows(runs, "value", self.axes)
        table = analysis.compare_rows(runs, "value", self.axes, self.baseline)
        self.comparison = Comparison(measure, self.axes, table)
        self.findings = _findings.findings(table, measure, self.baseline, self.axes)
        return table

    def _styled(
        self, table: pl.DataFrame, lines: str | None = None, without: Sequence[str] = ()
    ) -> tuple[pl.DataFrame, dict[str, Any]]:
        """A table with the name of each row's series, and a layout's arguments for it.

        With `lines`, that key gives the colour and the condition gives the dashes.
        """
        names, looks = pl.col("condition"), looks_of(self._conditions)
        if lines:
            values = self._plan.cell_table().select(_text(lines).unique(maintain_order=True)).to_series()
            both = len(self._conditions) > 1
            names = pl.concat_str(_text(lines), *["condition"] * both, separator=", ")
            pairs = itertools.product(enumerate(values), enumerate(self._conditions))
            looks = {value + f", {name}" * both: look(own, other) for (own, value), (other, name) in pairs}
        axes = [axis for axis in self.axes if axis != lines and axis not in without]
        style = {"plan": self._plan, "table": table, "axes": axes, "looks": looks}
        return table.with_columns(_series=names), style | {"series": "_series", "title": _title}

    def _by_cell(self, table: pl.DataFrame, series: str, names: Sequence[str]) -> Artist:
        """A panel for each condition too, and a series for each of the names in another column."""
        ordered = table.sort(pl.col("condition").cast(pl.Enum(self._conditions)), maintain_order=True)
        return Artist(self._plan, ordered, ["condition", *self.axes], looks_of(names), series, _title)


def _text(key: str) -> pl.Expr:
    """Swept values as settings spell them."""
    return pl.col(key).map_elements(as_text, pl.String, skip_nulls=False)


def _title(point: Mapping[str, Any]) -> str:
    """The name of a condition or a group speaks for itself."""
    ((axis, value),) = point.items()
    return value if isinstance(value, str) and "." not in axis else describe_point(point)
