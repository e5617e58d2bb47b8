"""Charts of what an agent's hidden nodes know, and of what it loses in knockouts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from animat.kernels import Array
from animat.report._agent._picture import FAINT, STRONG, WARM, clipped, new_figure, spaced_ticks
from animat.report._figures import ONE_COLUMN, TWO_COLUMNS

FRAGMENTATION_SCALES = {
    "entropy": ("of_entropy", "Share of its\nentropy"),
    "memory": ("of_memory", "Share of what\nall nodes know"),
    None: ("bits", "Bits"),
}
"""For each way to normalise, the column and its label."""

_MAX_NUMBERED_CELLS, _MAX_BARS = 16, 24
_FAINTEST_SCALE = 0.01


def draw_node_concept_matrix(table: pl.DataFrame) -> Figure:
    nodes, concepts = (table[name].unique(maintain_order=True).to_list() for name in ("node", "concept"))
    bits = table["bits"].to_numpy().reshape(len(nodes), len(concepts))
    names = [clipped(concept) for concept in concepts]
    slanted = len(names) * max(map(len, names)) > 36
    height = 0.4 + max(0.8, min(0.24 * len(nodes), 3.6)) + 0.035 * max(map(len, names)) * slanted
    note = "What each hidden node knows of each concept, beyond what the sensors show."
    figure = new_figure(ONE_COLUMN, height, "Nodes and concepts", note)
    panel, top = figure.subplots(), max(bits.max(), _FAINTEST_SCALE)
    image = panel.imshow(bits, cmap="Blues", vmin=0, vmax=top, aspect="auto", interpolation="none")
    figure.colorbar(image, label="I(concept; node | sensors), bits" if len(nodes) > 6 else "Bits")
    if len(nodes) <= _MAX_NUMBERED_CELLS and len(concepts) <= 8:
        for (row, column), value in np.ndenumerate(bits):
            colour = "white" if value > 0.55 * top else "black" if value >= 0.005 else "0.6"
            panel.text(
                column, row, f"{value:.2f}", ha="center", va="center_baseline", fontsize=6.5, color=colour
            )
    panel.set_yticks(*spaced_ticks(nodes, 20))
    panel.set_xticks(
        range(len(names)),
        names,
        rotation=35 * slanted,
        ha="right" if slanted else "center",
        rotation_mode="anchor",
    )
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    return figure


def draw_fragmentation(
    hidden: Sequence[str], matrix: pl.DataFrame, fewest: pl.DataFrame, normalise: str | None, threshold: float
) -> Figure:
    """The matrix, with the nodes of each subset below it. Sizes with few subsets get wider columns."""
    column, label = FRAGMENTATION_SCALES[normalise]
    values = matrix[column].to_numpy().reshape(len(fewest), -1)
    subsets, largest = matrix["nodes"][: values.shape[1]].to_list(), fewest["largest_subset"][0]
    rows, members = {name: row for row, name in enumerate(hidden)}, np.zeros((len(hidden), len(subsets)))
    for place, subset in enumerate(subsets):
        members[[rows[name] for name in subset], place] = 1
    note = (
        "What each subset of the hidden nodes knows of each concept, the sensors not taken out. A dot marks "
        f"the fewest nodes that know {threshold:.0%} of what all know. Largest subset tried: {largest} of "
        f"{len(hidden)} nodes{', and then all of them' * (largest < len(hidden))}."
    )
    heights = max(0.75, 0.26 * len(fewest)), min(0.12 * len(hidden) + 0.1, 1.6)
    figure = new_figure(TWO_COLUMNS, sum(heights) + 0.6, "Fragmentation matrix", note)
    upper, lower = figure.subplots(2, sharex=True, height_ratios=heights)
    sizes, counts = np.unique(members.sum(axis=0).astype(int), return_counts=True)
    widths = np.maximum(counts**0.6, 0.04 * (counts**0.6).sum())
    rights = np.cumsum(widths + 0.008 * widths.sum())
    edges = [
        np.linspace(right - width, right, n + 1)
        for right, width, n in zip(rights, widths, counts, strict=True)
    ]
    _draw_blocks(lower, members, edges, cmap="Greys", vmin=-0.15, vmax=1.3)
    image = _draw_blocks(upper, values, edges, cmap="Blues", vmin=0, vmax=max(values.max(), _FAINTEST_SCALE))
    figure.colorbar(image, ax=upper, label=label, pad=0.015, aspect=8 * heights[0])
    centres = np.concatenate([(own[1:] + own[:-1]) / 2 for own in edges])
    for row, subset in enumerate(fewest["nodes"].to_list()):
        if subset:
            upper.plot(
                centres[subsets.index(subset)], row, "o", color=WARM, mec="white", ms=4.5, clip_on=False
            )
    upper.set_yticks(range(len(fewest)), map(clipped, fewest["concept"]))
    lower.set_yticks(*spaced_ticks(hidden, 13), fontsize=6)
    lower.set_xticks(rights - widths / 2, map(str, sizes))
    lower.set(xlim=(0, rights[-1]), xlabel="Subsets, by their number of nodes", ylabel="In the\nsubset")
    for panel in (upper, lower):
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)
    return figure


def _draw_blocks(panel: Axes, cells: Array, edges: list[Array], **colours: Any) -> AxesImage:
    """Stretches of columns, each between its own edges."""
    first = 0
    for own in edges:
        block, extent = cells[:, first : first + len(own) - 1], (own[0], own[-1], len(cells) - 0.5, -0.5)
        image = panel.imshow(block, aspect="auto", interpolation="none", extent=extent, **colours)
        first += block.shape[1]
    return image


def draw_knockouts(table: pl.DataFrame, labels: Sequence[str], parts: str, note: str) -> Figure:
    """Of many parts, those with the largest effects."""
    table = table.with_columns(label=pl.Series(labels))
    changes = {"score_change": "Change in score", "R_change": "Change in R (bits)"}
    changes = {column: label for column, label in changes.items() if table[column].count()}
    if len(table) > _MAX_BARS:
        effective = table.filter(pl.any_horizontal(pl.col(*changes) != 0))
        note += f" Of the {len(table)}, {len(effective)} have an effect."
        note += f" These {_MAX_BARS} change the score most." * (len(effective) > _MAX_BARS)
        table = effective.sort([-pl.col(column).abs() for column in changes], maintain_order=True)[:_MAX_BARS]
    figure = new_figure(ONE_COLUMN, 0.6 + 0.15 * max(len(table), 2), f"Knockouts of {parts}", note)
    panels = figure.subplots(1, len(changes), sharey=True, squeeze=False, gridspec_kw={"wspace": 0.12})[0]
    for panel, (column, label) in zip(panels, changes.items(), strict=True):
        values = table[column].to_numpy()
        panel.barh(range(len(values)), values, 0.7, color=[WARM if value < 0 else STRONG for value in values])
        unchanged = np.flatnonzero(values == 0)
        panel.plot(0 * unchanged, unchanged, ".", color=FAINT, markersize=4)
        panel.axvline(0, color="0.3", linewidth=0.6, zorder=0)
        reach = np.abs(values).max(initial=0) or 1
        panel.set(
            xlabel=label, xlim=(values.min(initial=0) - 0.1 * reach, values.max(initial=0) + 0.1 * reach)
        )
        panel.locator_params(axis="x", nbins=3)
        panel.tick_params(labelsize=7)
        panel.tick_params("y", length=0)
        panel.spines["left"].set_visible(False)
    panels[0].set_yticks(range(len(table)), table["label"])
    panels[0].set_ylim(max(len(table), 1) - 0.4, -0.6)
    return figure
