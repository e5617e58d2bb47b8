"""Figures with a dot for each run."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from animat.report._study._layout import Layout, name_ticks, room_to_slant

# More boxes than this need the width of a page.
_BOXES_IN_A_COLUMN = 6


class Dots(Layout):
    def distributions(self, runs: pl.DataFrame, column: str, label: str) -> Iterator[Figure]:
        """A box for each series. A run's `_starred`, if there is that column, marks its box."""

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            self._box(panel, name, rows, column, self._names.index(name), 0.6)
            name_ticks(panel, self._names)

        below, wide = room_to_slant(self._names), len(self._names) > _BOXES_IN_A_COLUMN
        return self._panels(runs.drop_nulls(column), draw, "", label, {}, below, wide=wide)

    def groups(self, runs: pl.DataFrame, column: str, label: str, x_label: str) -> Iterator[Figure]:
        """As `distributions`, with the boxes side by side for each text in the column `_group`."""
        order: Sequence[str] = runs["_group"].unique(maintain_order=True).to_list()

        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            for (group,), own in rows.partition_by("_group", as_dict=True).items():
                place = order.index(group) + self._shift(name, 0.8)
                self._box(panel, name, own, column, place, 0.68 / len(self._names))
            panel.set_xticks(range(len(order)), order)
            panel.set_xlim(-0.55, len(order) - 0.45)

        wide = len(order) * len(self._names) > _BOXES_IN_A_COLUMN
        return self._panels(
            runs.drop_nulls(column), draw, x_label, label, self._keys("o"), below=0.7, wide=wide
        )

    def scatter(self, runs: pl.DataFrame, x: str, y: str, x_label: str, y_label: str) -> Iterator[Figure]:
        def draw(panel: Axes, name: str, rows: pl.DataFrame) -> None:
            size = min(10, max(3, 1_000 / len(rows)))
            panel.scatter(rows[x], rows[y], size, self._looks[name].colour, alpha=0.6, linewidths=0)

        return self._panels(runs.drop_nulls([x, y]), draw, x_label, y_label, self._keys("o"), below=0.4)

    def _box(
        self, panel: Axes, name: str, rows: pl.DataFrame, column: str, place: float, width: float
    ) -> None:
        values = rows[column].to_numpy()
        # The golden ratio spreads the dots evenly, with no random numbers.
        spread = (np.arange(len(values)) * 0.618034 + 0.5) % 1 - 0.5
        size = min(9, max(1, 600 / len(values)))
        colour = self._looks[name].colour
        panel.scatter(place + 0.75 * width * spread, values, size, colour, alpha=0.55, linewidths=0)
        lines = {"color": "0.15", "linewidth": 0.7}
        panel.boxplot(
            values,
            positions=[place],
            widths=width,
            showfliers=False,
            showmeans=True,
            manage_ticks=False,
            meanprops={"marker": "D", "markersize": 3.5, "markerfacecolor": "w", "markeredgecolor": "0.15"},
            medianprops=lines | {"linewidth": 1.3},
            patch_artist=True,
            boxprops={"facecolor": (colour, 0.15), "edgecolor": "0.15", "linewidth": 0.7},
            whiskerprops=lines,
            capprops=lines,
        )
        if "_starred" in rows and rows["_starred"].any():
            panel.text(place, 0.97, "*", transform=panel.get_xaxis_transform(), ha="center", fontsize=11)
