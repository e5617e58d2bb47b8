"""Figures that compare conditions: one column wide, or two where there is a sweep."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import (
    EngFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
    StrMethodFormatter,
)

from animat.experiments import describe_point
from animat.report._figures import COLOURS, ONE_COLUMN, TWO_COLUMNS, Drawing, render, wrapped

# So that lines differ in grey print too.
_DASHES: tuple[Any, ...] = "-", (0, (4, 1.5)), (0, (5, 1.5, 1, 1.5))

_PANELS_ACROSS, _PANELS_PER_FIGURE = 3, 12
_DIFFERENCES_PER_FIGURE = 36


class Along(NamedTuple):
    """A horizontal axis, with a thin line at each of the `marks`."""

    column: str
    label: str
    is_time: bool = False
    marks: Sequence[float] = ()
    is_logarithmic: bool = False


class Artist:
    """Draws tables that have the swept values and a `series` column, each of whose `names` keeps its look.

    Args:
        points: The swept values of each panel.
        scales: For each, what its figures are of. Panels share an axis only with those of the same.
    """

    def __init__(
        self,
        names: Sequence[str],
        axes: Sequence[str],
        points: Sequence[tuple[Any, ...]],
        scales: Sequence[Hashable],
        series: str = "condition",
    ) -> None:
        self._scales = dict(zip(points, scales, strict=True))
        self._names, self._axes, self._points, self._series = names, axes, points, series
        self._colours = dict(zip(names, itertools.cycle(COLOURS), strict=False))
        self._dashes = dict(zip(names, itertools.cycle(_DASHES), strict=False))

    def curves(
        self,
        table: pl.DataFrame,
        column: str,
        label: str,
        along: Along,
        floor: str = "",
        floor_name: str = "chance floor",
        level: float | None = None,
    ) -> Iterator[Drawing]:
        """Means along another column, with one standard error to each side, and the `floor` column dotted.

        A thin line marks the `level`.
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
            error, colour = rows[f"{column}_se"].fill_null(0).to_numpy(), self._colours[name]
            if not numeric:  # Nothing lies between two words, so no line joins them.
                places = np.array([values.index(value) + self._shift(name) for value in places])
                panel.errorbar(places, mean, error, color=colour, fmt="o", markersize=3)
                _name_ticks(panel, values)
                return
            panel.fill_between(places, mean - error, mean + error, color=colour, alpha=0.2, linewidth=0)
            marker = "" if along.is_time and len(rows) > 1 else "o"
            panel.plot(
                places, mean, color=colour, linestyle=self._dashes[name], marker=marker, markersize=2.5
            )
            if floor:
                panel.plot(places, rows[floor], color=colour, linestyle=":", linewidth=0.9)
            if level is not None:
                panel.axhline(level, color="0.75", linewidth=0.6, zorder=0)
            if along.is_logarithmic:
                _scale_logarithmically(panel, values[0], values[-1])
                return
            whole = rows[along.column].dtype.is_integer()
            panel.xaxis.set_major_locator(MaxNLocator(4, integer=whole, steps=[1, 2, 5, 10]))
            if along.is_time:
                panel.margins(x=0)
                panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            elif len(values) <= 6 and min(np.diff(values), default=0) >= np.ptp(values) / 12:
                panel.set_xticks(values, [f"{value:,g}" for value in values])

        keys = self._keys()
        if floor:
            keys[floor_name] = Line2D([], [], color="0.3", linestyle=":", linewidth=0.9)
        return self._panels(
            table, draw, along.label, label, keys, 0 if numeric else _room_to_slant(values), marks=along.marks
        )

    def rows(self, table: pl.DataFrame, names: str, column: str, label: str) -> Iterator[Drawing]:
        """A row for each name in one column, with a mean and its standard error for each series."""
        table = table.drop_nulls(column)
        order = table[names].unique(maintain_order=True).to_list()

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            places = [order.index(value) + self._shift(name) for value in rows[names]]
            error = rows[f"{column}_se"].fill_null(0)
            panel.errorbar(
                rows[column], places, xerr=error, color=self._colours[name], fmt="o", markersize=2.5
            )
            panel.set_yticks(range(len(order)), order)
            panel.set_yticks(np.arange(len(order)) + 0.5, minor=True)
            panel.tick_params(axis="y", which="minor", length=0)
            panel.grid(True, axis="y", which="minor", color="0.9", linewidth=0.5)
            panel.set_ylim(len(order) - 0.5, -0.5)

        return self._panels(table, draw, label, "", self._keys(), below=0.17 * len(order) - 1.4)

    def shares(
        self, curves: pl.DataFrame, column: str, label: str, along: Along, start: int = 0
    ) -> Iterator[Drawing]:
        """Steps from the `start`, with their interval. A curve ends where its last run does."""
        first, last = curves.select(first=pl.min(along.column) / 2, last=pl.max(along.column)).row(0)

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            places, colour = [first, *rows[along.column]], self._colours[name]
            share, low, high = (
                [start, *rows[bound].fill_null(rows[column])] for bound in (column, "low", "high")
            )
            panel.fill_between(places, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
            panel.step(places, share, where="post", color=colour, linestyle=self._dashes[name])
            _scale_logarithmically(panel, first, last)
            panel.set_ylim(-0.02, 1.02)
            panel.yaxis.set_major_formatter(PercentFormatter(1))

        return self._panels(curves, draw, along.label, label, self._keys())

    def roses(self, table: pl.DataFrame, column: str, label: str) -> Iterator[Drawing]:
        """A closed line round the compass of (change in score, change in R).

        The radius is the root of the value, so that rare directions show beside common ones.
        """

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            rows, colour = pl.concat([rows, rows[0]]).fill_null(0), self._colours[name]
            angles, mean, error = np.radians(rows["angle"].to_numpy()), rows[column], rows[f"{column}_se"]
            angles[-1] = 2 * math.pi
            low, high = (mean - error).clip(0).sqrt(), (mean + error).sqrt()
            panel.fill_between(angles, low, high, color=colour, alpha=0.2, linewidth=0)
            panel.plot(angles, mean.sqrt(), color=colour, linestyle=self._dashes[name])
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
        return self._panels(table, draw, label, "", self._keys(), below=0.7, projection="polar")

    def _shift(self, name: str) -> float:
        """So that the series stand side by side."""
        return 0.6 * ((self._names.index(name) + 0.5) / len(self._names) - 0.5)

    def _keys(self) -> dict[str, Line2D]:
        return {
            wrapped(name): Line2D([], [], color=self._colours[name], linestyle=self._dashes[name])
            for name in self._names
        }

    def distributions(self, runs: pl.DataFrame, column: str, label: str) -> Iterator[Drawing]:
        """A box for each condition, with each run as a dot."""

        def draw(panel: Axes, condition: str, rows: pl.DataFrame) -> None:
            position, values = self._names.index(condition), rows[column].to_numpy()
            # The golden ratio spreads the dots evenly, with no random numbers.
            spread = (np.arange(len(values)) * 0.618034 + 0.5) % 1 - 0.5
            size = min(9, max(1, 600 / len(values)))
            panel.scatter(
                position + 0.45 * spread, values, size, self._colours[condition], alpha=0.55, linewidths=0
            )
            lines = {"color": "0.15", "linewidth": 0.7}
            panel.boxplot(
                values,
                positions=[position],
                widths=0.6,
                showfliers=False,
                showmeans=True,
                manage_ticks=False,
                meanprops={
                    "marker": "D",
                    "markersize": 3.5,
                    "markerfacecolor": "w",
                    "markeredgecolor": "0.15",
                },
                medianprops=lines | {"linewidth": 1.3},
                boxprops=lines,
                whiskerprops=lines,
                capprops=lines,
            )
            _name_ticks(panel, self._names)

        return self._panels(runs.drop_nulls(column), draw, "", label, {}, below=_room_to_slant(self._names))

    def differences(self, comparisons: pl.DataFrame, label: str) -> Iterator[Drawing]:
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
                colour = self._colours[row["condition"]]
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
            yield render(figure)

    def _label(self, row: dict[str, Any]) -> str:
        return ", ".join([row["condition"], *(describe_point({axis: row[axis]}) for axis in self._axes)])

    def _panels(
        self,
        table: pl.DataFrame,
        draw: Callable[[Axes, str, pl.DataFrame], None],
        x_label: str,
        y_label: str,
        keys: dict[str, Line2D],
        below: float = 0,
        marks: Sequence[float] = (),
        projection: str | None = None,
    ) -> Iterator[Drawing]:
        """A panel for each point of the sweep, with `below` inches for long ticks."""
        cells = table.partition_by(self._series, *self._axes, as_dict=True)
        for first in range(0, len(self._points), _PANELS_PER_FIGURE):
            points = self._points[first : first + _PANELS_PER_FIGURE]
            across = 2 if len(points) == 4 else min(len(points), _PANELS_ACROSS)
            down = math.ceil(len(points) / across)
            width = ONE_COLUMN if across == 1 else TWO_COLUMNS
            keys_across = max(1, min(len(keys), int(16 * width // (6 + max(map(len, keys), default=0)))))
            height = (
                0.4
                + (1.8 + 0.13 * len(self._axes) + below) * down
                + 0.18 * math.ceil(len(keys) / keys_across)
            )
            figure = Figure(figsize=(width, height), layout="constrained")
            first_of: dict[Hashable, Axes] = {}
            mixed = len({self._scales[point] for point in points}) > 1
            for index, point in enumerate(points):
                scale = self._scales[point]
                panel = figure.add_subplot(
                    down, across, index + 1, projection=projection, sharey=first_of.get(scale)
                )
                first_of.setdefault(scale, panel)
                for mark in marks:
                    panel.axvline(mark, color="0.75", linewidth=0.6, zorder=0)
                for condition in self._names:
                    if (condition, *point) in cells:
                        draw(panel, condition, cells[condition, *point])
                titles = (
                    wrapped(describe_point(dict([pair]))) for pair in zip(self._axes, point, strict=True)
                )
                panel.set_title("\n".join(titles), y=1.13 if projection else 1)
                panel.set_xlabel(x_label if index + across >= len(points) else "")
                panel.set_ylabel("" if index % across else y_label)
                panel.tick_params(labelleft=index % across == 0 or bool(projection) or mixed)
            if len(keys) > 1:
                figure.legend(
                    keys.values(), keys, loc="outside upper center", ncols=keys_across, columnspacing=1.2
                )
            yield render(figure)


def _scale_logarithmically(panel: Axes, first: float, last: float) -> None:
    panel.set_xscale("log")
    panel.xaxis.set(
        major_locator=LogLocator(subs=(1, 2, 5) if last < 100 * first else (1,)),
        major_formatter=EngFormatter(sep=""),
        minor_formatter=NullFormatter(),
    )


def _room_to_slant(names: Sequence[str]) -> float:
    """The inches that names take below an axis if they do not fit side by side, and otherwise 0."""
    longest = min(18, max(map(len, names), default=0))
    return 0.04 * longest * (len(names) * longest > 28)


def _name_ticks(panel: Axes, names: Sequence[str]) -> None:
    slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if _room_to_slant(names) else {}
    panel.set_xlim(-0.6, len(names) - 0.4)
    panel.set_xticks(range(len(names)), [wrapped(name, 18) for name in names], **slant)
