"""The archives of one condition as a heat map."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from animat.measures import column_of
from animat.report._figures import ONE_COLUMN, Drawing, label_of, render, wrapped


def heat_map(
    cells: pl.DataFrame, grid: Sequence[Mapping[str, Any]], title: str, limits: tuple[float, float]
) -> Drawing:
    """From rows of `elite_map`, and the settings of its one or two axes."""
    figure = Figure(figsize=(ONE_COLUMN, 3.1 if len(grid) > 1 else 1.5), layout="constrained")
    panel = figure.subplots()
    # A bin beyond the grid is drawn as wide as the others, and only where something fell in it.
    edges = [
        axis["low"] + (axis["high"] - axis["low"]) / axis["bins"] * np.arange(-1, axis["bins"] + 2)
        for axis in grid
    ]
    bins = [cells[f"bin.{column_of(axis['measure'])}"].to_numpy() for axis in grid]
    (across, up), (columns, rows) = [*edges, np.arange(2.0)][:2], [*bins, np.zeros(len(cells), int)][:2]
    scores = np.full((len(up) - 1, len(across) - 1), np.nan)
    scores[rows, columns] = cells["score"]
    mesh = panel.pcolormesh(across, up, scores, vmin=limits[0], vmax=limits[1], cmap="viridis")
    figure.colorbar(mesh, label="Mean score", aspect=30 if len(grid) > 1 else 8)

    rare = cells["filled"].to_numpy() < 0.5
    centres = [(own[places] + own[places + 1])[rare] / 2 for own, places in ((across, columns), (up, rows))]
    panel.scatter(centres[0], centres[1], 4, "white", edgecolors="0.2", linewidths=0.3)
    if not rare.all():
        best = np.where(rare, -np.inf, cells["score"]).argmax()
        corner, size = (across[columns[best]], up[rows[best]]), (across[1] - across[0], up[1] - up[0])
        panel.add_patch(Rectangle(corner, *size, fill=False, edgecolor="#D55E00", linewidth=1.4, zorder=3))
    panel.set_yticks([])
    sides = zip(
        grid, edges, bins, "xy", (panel.axvline, panel.axhline), (panel.xaxis, panel.yaxis), strict=False
    )
    for axis, own, used, side, line, ruler in sides:
        below, above = used.min() == 0, used.max() > axis["bins"]
        for bound in [axis["low"]] * int(below) + [axis["high"]] * int(above):
            line(bound, color="0.2", linewidth=0.7, linestyle="--")
        ruler.set_ticks(
            [t for t in MaxNLocator(6).tick_values(own[1], own[-2]) if own[1] - 1e-9 <= t <= own[-2] + 1e-9]
        )
        panel.set(
            **{
                f"{side}lim": (own[1 - below], own[-2 + above]),
                f"{side}label": label_of(column_of(axis["measure"])),
            }
        )
    panel.set_title(wrapped(title, 44))
    return render(figure)
