"""The archives of MAP-Elites as heat maps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from animat import analysis
from animat.experiments import Cell, Results
from animat.measures import column_of
from animat.report._figures import ONE_COLUMN, label_of, wrapped

_MAPS_PER_FIGURE = 3

MAP_NOTE = (
    "The mean score of each cell's last elite, over the runs that filled the cell. A white cell was never "
    "filled, and one with a dot by fewer than half. The best of the others are outlined. Bins beyond a "
    "dashed line hold all values outside the grid."
)


class Archives(NamedTuple):
    """One cell's rows of `elite_map`, the best of them, its grid's axes, and the scores its colours span."""

    cell: Cell
    cells: pl.DataFrame
    best: pl.DataFrame
    grid: Sequence[Mapping[str, Any]]
    limits: tuple[float, float]

    def describe_best(self) -> dict[str, Any]:
        best = self.best.sort("filled")
        names = (column_of(axis["measure"]) for axis in self.grid[:2])
        bounds = ", ".join(
            f"{name} from {min(best[f'low.{name}']):g} to {max(best[f'high.{name}']):g}" for name in names
        )
        return best.row(0, named=True) | {"bounds": f"{len(best)} tie, within " * (len(best) > 1) + bounds}


def archives(results: Results) -> list[Archives]:
    """Those of one kind of task share their colours."""
    plan, found = results.plan, []
    if not any("axes" in cell.settings["search"] for cell in plan.cells):
        return []
    if (table := analysis.elite_map(results, axes=2)).is_empty():
        return []
    labels = plan.cell_table()
    maps = table.partition_by(labels.columns, as_dict=True)
    own = {cell: maps[key] for cell, key in zip(plan.cells, labels.iter_rows(), strict=True) if key in maps}
    kinds = {cell: cell.settings[cell.subject]["kind"] for cell in own}
    for cell, cells in own.items():
        scores = np.concatenate([own[other]["score"] for other in own if kinds[other] == kinds[cell]])
        grid = grid if isinstance(grid := cell.settings["search"]["axes"], list) else [grid]
        found.append(Archives(cell, cells, analysis.best_cells(cells), grid, (scores.min(), scores.max())))
    return found


def heat_maps(maps: Sequence[Archives], titles: Sequence[str]) -> Iterator[Figure]:
    """One below the other."""
    for first in range(0, len(maps), _MAPS_PER_FIGURE):
        page = maps[first : first + _MAPS_PER_FIGURE]
        heights = [2.6 if len(own.grid) > 1 else 1.5 for own in page]
        figure = Figure(figsize=(ONE_COLUMN, sum(heights)), layout="constrained")
        panels = figure.subplots(len(page), squeeze=False, height_ratios=heights)[:, 0]
        for panel, own, title in zip(panels, page, titles[first:], strict=False):
            _draw(panel, own)
            panel.set_title(wrapped(title, 44))
        yield figure


def _draw(panel: Axes, archives: Archives) -> None:
    cells, grid, limits = archives.cells, archives.grid[:2], archives.limits
    # A bin beyond the grid is drawn as wide as the others, and only where something fell in it.
    edges = [
        axis["low"] + (axis["high"] - axis["low"]) / axis["bins"] * np.arange(-1, axis["bins"] + 2)
        for axis in grid
    ]
    (across, up), (columns, rows) = [*edges, np.arange(2.0)][:2], _places(cells, grid)
    scores = np.full((len(up) - 1, len(across) - 1), np.nan)
    scores[rows, columns] = cells["score"]
    mesh = panel.pcolormesh(across, up, scores, vmin=limits[0], vmax=limits[1], cmap="viridis")
    panel.figure.colorbar(mesh, ax=panel, label="Mean score", aspect=30 if len(grid) > 1 else 8)

    rare = cells.select(analysis.RARELY_FILLED).to_series().to_numpy()
    centres = [(own[places] + own[places + 1])[rare] / 2 for own, places in ((across, columns), (up, rows))]
    panel.scatter(centres[0], centres[1], 4, "white", edgecolors="0.2", linewidths=0.3)
    for column, row in zip(*_places(archives.best, grid), strict=True):
        corner, size = (across[column], up[row]), (across[1] - across[0], up[1] - up[0])
        panel.add_patch(Rectangle(corner, *size, fill=False, edgecolor="#D55E00", linewidth=1, zorder=3))
    panel.set_yticks([])
    lines, rulers = (panel.axvline, panel.axhline), (panel.xaxis, panel.yaxis)
    sides = zip(grid, edges, (columns, rows), "xy", lines, rulers, strict=False)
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


def _places(cells: pl.DataFrame, grid: Sequence[Mapping[str, Any]]) -> list[np.ndarray]:
    """The cells' columns and rows. A grid with one axis is one row."""
    bins = [cells[f"bin.{column_of(axis['measure'])}"].to_numpy() for axis in grid]
    return [*bins, np.zeros(len(cells), int)][:2]
