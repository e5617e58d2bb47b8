"""The figures, sized for a journal's page: one column wide, or two where there is a sweep."""

import io
import itertools
import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.style
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from animat.experiments import describe_point

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "animat",
    "text.parse_math": False,  # A dollar sign in a user's name is a dollar sign.
}

# Okabe and Ito's colours, which the colour-blind can tell apart. Dashes do the same in grey print.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
_DASHES: tuple[Any, ...] = "-", (0, (4, 1.5)), (0, (5, 1.5, 1, 1.5))

_ONE_COLUMN, _TWO_COLUMNS = 3.4, 7.0
_PANELS_ACROSS, _PANELS_PER_FIGURE = 3, 12
_DIFFERENCES_PER_FIGURE = 36


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    pdf: bytes
    wide: bool


class Artist:
    """Draws tables that have a `condition` column and the swept values. A condition keeps its look."""

    def __init__(
        self, conditions: Sequence[str], axes: Sequence[str], points: Sequence[tuple[Any, ...]]
    ) -> None:
        self._conditions, self._axes, self._points = conditions, axes, points
        self._colours = dict(zip(conditions, itertools.cycle(_COLOURS), strict=False))
        self._dashes = dict(zip(conditions, itertools.cycle(_DASHES), strict=False))

    def curves(
        self, table: pl.DataFrame, column: str, label: str, floor: str = "", along: str = "generation"
    ) -> Iterator[Drawing]:
        """Means along another column, with a band of one standard error, and the `floor` column dotted."""
        in_time = along == "generation"
        table = table.drop_nulls(column)
        table = table.sort(along) if table[along].dtype.is_numeric() else table.cast({along: pl.String})

        def draw(panel: Axes, condition: str, rows: pl.DataFrame) -> None:
            places, mean = rows[along].to_list(), rows[column].to_numpy()
            error, colour = rows[f"{column}_se"].fill_null(0).to_numpy(), self._colours[condition]
            panel.fill_between(places, mean - error, mean + error, color=colour, alpha=0.2, linewidth=0)
            marker = "" if in_time and len(rows) > 1 else "o"
            panel.plot(
                places, mean, color=colour, linestyle=self._dashes[condition], marker=marker, markersize=2.5
            )
            if floor:
                panel.plot(places, rows[floor], color=colour, linestyle=":", linewidth=0.9)
            if rows[along].dtype.is_numeric():
                whole = rows[along].dtype.is_integer()
                panel.xaxis.set_major_locator(MaxNLocator(4, integer=whole, steps=[1, 2, 5, 10]))
            if in_time:
                panel.margins(x=0)
                panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))

        keys = {
            _wrapped(name): Line2D([], [], color=self._colours[name], linestyle=self._dashes[name])
            for name in self._conditions
        }
        if floor:
            keys["chance floor"] = Line2D([], [], color="0.3", linestyle=":", linewidth=0.9)
        return self._panels(
            table,
            draw,
            "Generation" if in_time else f"{along.removeprefix('test.')} in the test",
            label,
            keys,
        )

    def distributions(self, runs: pl.DataFrame, column: str, label: str) -> Iterator[Drawing]:
        """A box for each condition, with each run as a dot."""
        names = [_wrapped(name, 18) for name in self._conditions]
        slant = {"rotation": 35, "ha": "right"} if len(names) * max(map(len, names)) > 28 else {}

        def draw(panel: Axes, condition: str, rows: pl.DataFrame) -> None:
            position, values = self._conditions.index(condition), rows[column].to_numpy()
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
            panel.set_xlim(-0.6, len(names) - 0.4)
            panel.set_xticks(range(len(names)), names, **slant)  # type: ignore[arg-type]

        return self._panels(
            runs.drop_nulls(column), draw, "", label, {}, below=0.04 * max(map(len, names)) * bool(slant)
        )

    def differences(self, comparisons: pl.DataFrame, label: str) -> Iterator[Drawing]:
        """Each difference with its interval; the mark is filled where the corrected test finds one."""
        for rows in comparisons.iter_slices(_DIFFERENCES_PER_FIGURE):
            width = _TWO_COLUMNS if self._axes else _ONE_COLUMN
            names = [_wrapped(self._label(row), int(8 * width)) for row in rows.iter_rows(named=True)]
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
            panel.set_xlabel(_wrapped(label, int(11 * width)))
            yield _render(figure)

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
    ) -> Iterator[Drawing]:
        """A panel for each point of the sweep, on one vertical scale, with `below` inches for long ticks."""
        cells = table.partition_by("condition", *self._axes, as_dict=True)
        for first in range(0, len(self._points), _PANELS_PER_FIGURE):
            points = self._points[first : first + _PANELS_PER_FIGURE]
            across = 2 if len(points) == 4 else min(len(points), _PANELS_ACROSS)
            down = math.ceil(len(points) / across)
            width = _ONE_COLUMN if across == 1 else _TWO_COLUMNS
            keys_across = max(1, min(len(keys), int(16 * width // (6 + max(map(len, keys), default=0)))))
            height = (
                0.4
                + (1.8 + 0.13 * len(self._axes) + min(below, 0.8)) * down
                + 0.18 * math.ceil(len(keys) / keys_across)
            )
            figure = Figure(figsize=(width, height), layout="constrained")
            for index, point in enumerate(points):
                panel = figure.add_subplot(down, across, index + 1, sharey=figure.axes[0] if index else None)
                for condition in self._conditions:
                    if (condition, *point) in cells:
                        draw(panel, condition, cells[condition, *point])
                titles = (
                    _wrapped(describe_point(dict([pair]))) for pair in zip(self._axes, point, strict=True)
                )
                panel.set_title("\n".join(titles), y=1)
                panel.set_xlabel(x_label if index + across >= len(points) else "")
                panel.set_ylabel("" if index % across else y_label)
                panel.tick_params(labelleft=index % across == 0)
            if len(keys) > 1:
                figure.legend(
                    keys.values(), keys, loc="outside upper center", ncols=keys_across, columnspacing=1.2
                )
            yield _render(figure)


def paper_style() -> Any:
    """The context to draw in. It leaves the user's own Matplotlib settings as they were."""
    return matplotlib.style.context(["default", _STYLE])


def _wrapped(text: str, width: int = 34) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def _render(figure: Figure) -> Drawing:
    svg, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    figure.set_layout_engine(None)  # Laying out is the slow part, and once is enough.
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return Drawing(svg.getvalue(), pdf.getvalue(), wide=figure.get_figwidth() > _ONE_COLUMN)
