"""Figures of means and other estimates."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import (
    EngFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
    StrMethodFormatter,
)

from animat.experiments import Plan, describe_point
from animat.report._figures import ONE_COLUMN, TWO_COLUMNS, wrapped
from animat.report._study._layout import Layout, name_ticks, room_to_slant

_DIFFERENCES_PER_FIGURE = 36

# Left, bottom, width and height, as shares of the panel: below curves that have risen.
_INSET = 0.45, 0.1, 0.52, 0.44

ROSES = {"size": "Mean size of a step", "count": "Steps in a run"}


class Along(NamedTuple):
    """A horizontal axis, with a thin line at each of the `marks`."""

    column: str
    label: str
    is_time: bool = False
    marks: Sequence[float] = ()
    is_logarithmic: bool = False


def time_axis(plan: Plan) -> Along:
    """Generations are no fair clock for conditions that evaluate different numbers of agents in each."""
    cells = plan.cells
    unequal = len({(str(cell.point), cell.shape.brood) for cell in cells}) > len(
        {str(c.point) for c in cells}
    )
    starts = {(cell, stage["generation"]) for cell in cells for stage in cell.stages}
    marks = sorted({cell.evaluations(start) if unequal else start for cell, start in starts})
    return Along(*(("evaluations", "Evaluations") if unequal else ("generation", "Generation")), True, marks)


class Artist(Layout):
    def curves(
        self,
        table: pl.DataFrame,
        column: str,
        label: str,
        along: Along,
        floor: str = "",
        floor_name: str = "chance floor",
        level: float | None = None,
        inset: float | None = None,
    ) -> Iterator[Figure]:
        """Means along another column, with one standard error to each side, and the `floor` column dotted.

        A thin line marks the `level`. An `inset` shows that last share of the axis again.
        """
        table = table.drop_nulls(column)
        numeric = table[along.column].dtype.is_numeric()
        if numeric:
            table = table.drop_nulls(along.column).sort(along.column)
            table = table.filter(pl.col(along.column) > 0) if along.is_logarithmic else table
        else:
            table = table.with_columns(pl.col(along.column).cast(pl.String).fill_null("none"))
        values = table[along.column].unique(maintain_order=True).to_list()

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            places, mean = rows[along.column].to_numpy(), rows[column].to_numpy()
            error, colour = rows[f"{column}_se"].fill_null(0).to_numpy(), self._looks[name].colour
            if not numeric:  # Nothing lies between two words, so no line joins them.
                places = np.array([values.index(value) + self._shift(name) for value in places])
                panel.errorbar(places, mean, error, color=colour, fmt="o", markersize=3)
                name_ticks(panel, values)
                return
            panel.fill_between(places, mean - error, mean + error, color=colour, alpha=0.2, linewidth=0)
            marker = "" if along.is_time and len(rows) > 1 else "o"
            panel.plot(
                places, mean, color=colour, linestyle=self._looks[name].dashes, marker=marker, markersize=2.5
            )
            if floor:
                panel.plot(places, rows[floor], color=colour, linestyle=":", linewidth=0.9)
            if level is not None:
                panel.axhline(level, color="0.75", linewidth=0.6, zorder=0)
            if along.is_logarithmic:
                _scale_logarithmically(panel, values[0], values[-1])
                return
            if along.is_time:
                _scale_as_time(panel)
            elif len(values) <= 6 and min(np.diff(values), default=0) >= np.ptp(values) / 12:
                panel.set_xticks(values, [f"{value:,g}" for value in values])
            else:
                whole = rows[along.column].dtype.is_integer()
                panel.xaxis.set_major_locator(MaxNLocator(7, integer=whole, steps=[1, 2, 5, 10]))

        def draw_twice(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            draw(panel, name, rows)
            small: Any = next(iter(panel.child_axes), None) or panel.inset_axes(_INSET)
            draw(small, name, rows.filter(pl.col(along.column) >= (1 - (inset or 0)) * values[-1]))

        keys = self._keys()
        if floor:
            keys[floor_name] = Line2D([], [], color="0.3", linestyle=":", linewidth=0.9)
        if inset:
            return self._panels(
                table, draw_twice, along.label, label, keys, 0.8, along.marks, finish=_tidy_inset
            )
        return self._panels(
            table, draw, along.label, label, keys, 0 if numeric else room_to_slant(values), marks=along.marks
        )

    def stacks(
        self, table: pl.DataFrame, column: str, label: str, along: Along, is_share: bool
    ) -> Iterator[Figure]:
        """Each series' means as a band on top of those before it."""
        order = pl.col(self._series).cast(pl.Enum(self._names))
        top = pl.col(column).cum_sum().over(*self._axes, along.column)
        table = table.drop_nulls(column).sort(order, along.column).with_columns(_top=top)

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            bounds, colour = (rows["_top"] - rows[column], rows["_top"]), self._looks[name].colour
            band = panel.fill_between(rows[along.column], *bounds, color=colour, linewidth=0)
            band.sticky_edges.y.extend([0, 1][: 1 + is_share])
            _scale_as_time(panel)
            if is_share:
                panel.yaxis.set_major_formatter(PercentFormatter(1))

        return self._panels(table, draw, along.label, label, self._keys("s"), marks=along.marks)

    def rows(self, table: pl.DataFrame, names: str, column: str, label: str) -> Iterator[Figure]:
        """A row for each name in one column, with a mean and its standard error for each series."""
        table = table.drop_nulls(column)
        order = table[names].unique(maintain_order=True).to_list()

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            places = [order.index(value) + self._shift(name) for value in rows[names]]
            error = rows[f"{column}_se"].fill_null(0)
            panel.errorbar(
                rows[column], places, xerr=error, color=self._looks[name].colour, fmt="o", markersize=2.5
            )
            panel.set_yticks(range(len(order)), order)
            panel.set_yticks(np.arange(len(order)) + 0.5, minor=True)
            panel.tick_params(axis="y", which="minor", length=0)
            panel.grid(True, axis="y", which="minor", color="0.9", linewidth=0.5)
            panel.set_ylim(len(order) - 0.5, -0.5)

        return self._panels(table, draw, label, "", self._keys(), below=0.17 * len(order) - 1.4)

    def shares(
        self, curves: pl.DataFrame, column: str, label: str, along: Along, start: int = 0
    ) -> Iterator[Figure]:
        """Steps from the `start`, with their interval. A curve ends where its last run does."""
        first, last = curves.select(first=pl.min(along.column) / 2, last=pl.max(along.column)).row(0)

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            places, colour = [first, *rows[along.column]], self._looks[name].colour
            share, low, high = (
                [start, *rows[bound].fill_null(rows[column])] for bound in (column, "low", "high")
            )
            panel.fill_between(places, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
            panel.step(places, share, where="post", color=colour, linestyle=self._looks[name].dashes)
            _scale_logarithmically(panel, first, last)
            panel.set_ylim(-0.02, 1.02)
            panel.yaxis.set_major_formatter(PercentFormatter(1))

        return self._panels(curves, draw, along.label, label, self._keys())

    def roses(self, table: pl.DataFrame, column: str) -> Iterator[Figure]:
        """A closed line round the compass of (change in score, change in R).

        The radius is the root of the value, so that rare directions show beside common ones.
        """

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            rows, colour = pl.concat([rows, rows[0]]).fill_null(0), self._looks[name].colour
            angles, mean, error = np.radians(rows["angle"].to_numpy()), rows[column], rows[f"{column}_se"]
            angles[-1] = 2 * math.pi
            low, high = (mean - error).clip(0).sqrt(), (mean + error).sqrt()
            panel.fill_between(angles, low, high, color=colour, alpha=0.2, linewidth=0)
            panel.plot(angles, mean.sqrt(), color=colour, linestyle=self._looks[name].dashes)
            panel.set_xticks(
                np.arange(8) * math.pi / 4, ["score\nup", "", "R up", "", "score\ndown", "", "R down", ""]
            )
            panel.set_yticks(np.sqrt(rings), [f"{ring:g}" for ring in rings])
            panel.set_ylim(0, 1.02 * math.sqrt(top))
            panel.grid(color="0.88", linewidth=0.5)
            panel.tick_params(axis="y", labelsize=7, labelleft=True)
            panel.set_rlabel_position(202)  # type: ignore[attr-defined]
            panel.spines["polar"].set_color("0.7")

        top = table.select((pl.col(column) + pl.col(f"{column}_se").fill_null(0)).max()).item()
        rings = [float(f"{top * share:.1g}") for share in (0.16, 0.65)]
        return self._panels(table, draw, ROSES[column], "", self._keys(), below=0.7, projection="polar")

    def differences(self, comparisons: pl.DataFrame, label: str) -> Iterator[Figure]:
        """Each difference with its interval; the mark is filled where the corrected test finds one."""
        alike: dict[Hashable, list[int]] = {}
        for number, row in enumerate(comparisons.iter_rows(named=True)):
            alike.setdefault(self._scales.get(tuple(row[axis] for axis in self._axes)), []).append(number)
        for rows in (
            rows for own in alike.values() for rows in comparisons[own].iter_slices(_DIFFERENCES_PER_FIGURE)
        ):
            width = TWO_COLUMNS if self._axes else ONE_COLUMN
            names = [wrapped(self._label(row), int(8 * width)) for row in rows.iter_rows(named=True)]
            lines = max(name.count("\n") + 1 for name in names)
            figure = Figure(figsize=(width, 0.9 + (0.08 + 0.14 * lines) * len(rows)), layout="constrained")
            panel = figure.subplots()
            for position, row in enumerate(rows.iter_rows(named=True)):
                colour = self._looks[row["condition"]].colour
                if row["low"] is not None:
                    panel.hlines(position, row["low"], row["high"], color=colour)
                fill = colour if row["verdict"] in ("higher", "lower") else "white"
                panel.plot(
                    row["difference"], position, "o", color=colour, markerfacecolor=fill, markersize=4.5
                )
            panel.axvline(0, color="0.5", linewidth=0.7, zorder=0)
            panel.set_yticks(range(len(rows)), names)
            panel.set_ylim(len(rows) - 0.4, -0.6)
            panel.locator_params(axis="x", nbins=4)
            panel.set_xlabel(wrapped(label, int(11 * width)))
            yield figure

    def _label(self, row: dict[str, Any]) -> str:
        return ", ".join([row["condition"], *(describe_point({axis: row[axis]}) for axis in self._axes)])


def _scale_as_time(panel: Axes) -> None:
    panel.margins(x=0)
    panel.xaxis.set(
        major_locator=MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]),
        major_formatter=StrMethodFormatter("{x:,.0f}"),
    )


def _tidy_inset(panel: Axes) -> None:
    for small in panel.child_axes:
        small.tick_params(labelsize=6, length=2, pad=1.5)
        small.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 4, 5, 10], prune="upper"))
        small.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        small.spines[:].set(visible=True, color="0.4", linewidth=0.5)
        (left, right), (low, high) = small.get_xlim(), small.get_ylim()
        # The panel reaches down far enough for the inset to hide nothing.
        (bottom, top), free = panel.get_ylim(), _INSET[1] + _INSET[3] + 0.02
        means = np.concatenate([np.asarray(line.get_xydata()) for line in panel.lines if line.get_zorder()])
        lowest = means[means[:, 0] >= (_INSET[0] - 0.1) * right, 1].min(initial=low)
        panel.set_ylim(min(bottom, top - (top - lowest) / (1 - free)), top)
        # Ticks in that room could name values that cannot be, such as a score below 0.
        least = min(own.dataLim.ymin for own in panel.get_shared_y_axes().get_siblings(panel))
        ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(least, top))
        panel.set_yticks(ticks[(ticks >= least - 0.05 * (top - least)) & (ticks <= top)])
        panel.add_artist(
            Rectangle((left, low), right - left, high - low, fill=False, edgecolor="0.4", linewidth=0.5)
        )


def _scale_logarithmically(panel: Axes, first: float, last: float) -> None:
    panel.set_xscale("log")
    panel.xaxis.set(
        major_locator=LogLocator(subs=(1, 2, 5) if last < 100 * first else (1,)),
        major_formatter=EngFormatter(sep=""),
        minor_formatter=NullFormatter(),
    )
