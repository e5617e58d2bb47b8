"""Where the panels of a figure go, and how each series looks: one column wide, or two for several panels."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl
from matplotlib.artist import Artist as Handle
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from animat.experiments import Plan, describe_point
from animat.report._figures import COLOURS, ONE_COLUMN, TWO_COLUMNS, wrapped

# So that lines differ in grey print too.
_DASHES: tuple[Any, ...] = "-", (0, (4, 1.5)), (0, (5, 1.5, 1, 1.5))

_PANELS_ACROSS, _PANELS_PER_FIGURE = 3, 12


class Look(NamedTuple):
    colour: str
    dashes: Any


def look(colour: int, dashes: int) -> Look:
    return Look(COLOURS[colour % len(COLOURS)], _DASHES[dashes % len(_DASHES)])


def looks_of(names: Sequence[str]) -> dict[str, Look]:
    return {name: look(number, number) for number, name in enumerate(names)}


class Layout:
    """For tables that have the `axes` and a `series` column, each of whose names keeps its look.

    Args:
        table: It has a panel for each of the points along the axes that this has.
        title: What to write above a panel for one axis and its value.
    """

    def __init__(
        self,
        plan: Plan,
        table: pl.DataFrame,
        axes: Sequence[str],
        looks: Mapping[str, Look],
        series: str = "condition",
        title: Callable[[dict[str, Any]], str] = describe_point,
    ) -> None:
        self._points = table[list(axes)].unique(maintain_order=True).rows() if axes else [()]
        self._axes, self._looks, self._names = axes, looks, list(looks)
        self._series, self._title, self._scales = series, title, scales(plan, axes)

    def _shift(self, name: str, room: float = 0.6) -> float:
        """So that the series stand side by side."""
        return room * ((self._names.index(name) + 0.5) / len(self._names) - 0.5)

    def _keys(self, marker: str = "") -> dict[str, Handle]:
        return {
            wrapped(name): Line2D(
                [], [], color=colour, linestyle="" if marker else dashes, marker=marker, markersize=5
            )
            for name, (colour, dashes) in self._looks.items()
        }

    def _panels(
        self,
        table: pl.DataFrame,
        draw: Callable[[Axes, str, pl.DataFrame], None],
        x_label: str,
        y_label: str,
        keys: Mapping[str, Handle],
        below: float = 0,
        marks: Sequence[float] = (),
        projection: str | None = None,
        wide: bool = False,
        finish: Callable[[Axes], None] | None = None,
    ) -> Iterator[Figure]:
        """A panel for each point, with `below` more inches. `finish` comes after all of a panel's series."""
        if not (cells := table.partition_by(self._series, *self._axes, as_dict=True)):
            return
        for first in range(0, len(self._points), _PANELS_PER_FIGURE):
            points = self._points[first : first + _PANELS_PER_FIGURE]
            across = 1 if wide else 2 if len(points) == 4 else min(len(points), _PANELS_ACROSS)
            down = math.ceil(len(points) / across)
            width = ONE_COLUMN if across == 1 and not wide else TWO_COLUMNS
            keys_fit = max(1, int(16 * width // (6 + max(map(len, keys), default=0))))
            keys_down = math.ceil(len(keys) / keys_fit)
            height = 0.4 + (1.8 + 0.13 * len(self._axes) + below) * down + 0.18 * keys_down
            figure = Figure(figsize=(width, height), layout="constrained")
            first_of: dict[Hashable, Axes] = {}
            mixed = len({self._scales.get(point) for point in points}) > 1
            for index, point in enumerate(points):
                scale = self._scales.get(point)
                panel = figure.add_subplot(
                    down, across, index + 1, projection=projection, sharey=first_of.get(scale)
                )
                first_of.setdefault(scale, panel)
                for mark in marks:
                    panel.axvline(mark, color="0.75", linewidth=0.6, zorder=0)
                for name in self._names:
                    if (name, *point) in cells:
                        draw(panel, name, cells[name, *point])
                if finish:
                    finish(panel)
                titles = (wrapped(self._title(dict([pair]))) for pair in zip(self._axes, point, strict=True))
                panel.set_title("\n".join(titles), y=1.13 if projection else 1)
                panel.set_xlabel(x_label if index + across >= len(points) else "")
                panel.set_ylabel("" if index % across else y_label)
                panel.tick_params(labelleft=index % across == 0 or bool(projection) or mixed)
            if len(keys) > 1:
                figure.legend(
                    keys.values(),
                    keys,
                    loc="outside upper center",
                    ncols=math.ceil(len(keys) / keys_down),
                    columnspacing=1.2,
                )
            yield figure


def scales(plan: Plan, axes: Sequence[str]) -> dict[tuple[Any, ...], frozenset[str]]:
    """The kinds of task at each point. One scores in fractions and another in steps, so on its own axis."""
    kinds: dict[tuple[Any, ...], frozenset[str]] = {}
    for cell, row in zip(plan.cells, plan.cell_table().iter_rows(named=True), strict=True):
        point = tuple(row.get(axis) for axis in axes)
        kinds[point] = kinds.get(point, frozenset()) | {cell.settings[cell.subject]["kind"]}
    return kinds


def room_to_slant(names: Sequence[str]) -> float:
    """The inches that names take below an axis if they do not fit side by side, and otherwise 0."""
    longest = min(18, max(map(len, names), default=0))
    return 0.04 * longest * (len(names) * longest > 28)


def name_ticks(panel: Axes, names: Sequence[str]) -> None:
    slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if room_to_slant(names) else {}
    panel.set_xlim(-0.6, len(names) - 0.4)
    panel.set_xticks(range(len(names)), [wrapped(name, 18) for name in names], **slant)
