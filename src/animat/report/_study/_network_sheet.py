"""Architectures side by side, each with its inputs at the bottom."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from animat.brains import BIAS, Wiring
from animat.kernels import Array
from animat.problems import CONNECTIONS
from animat.report._figures import COLOURS, TWO_COLUMNS

_COLOURS = np.array(["white", "0.2", COLOURS[4], COLOURS[0], COLOURS[1]])


def network_sheet(wiring: Wiring, matrices: Sequence[Array], titles: Sequence[str], heading: str) -> Figure:
    """A unit is filled with the colour of its bias."""
    figure = Figure(figsize=(TWO_COLUMNS, 2.0), layout="constrained")
    for panel, matrix, title in zip(
        figure.subplots(1, len(matrices), squeeze=False)[0], matrices, titles, strict=True
    ):
        _draw(panel, wiring, matrix)
        panel.set_title(title, fontsize=7)
    figure.suptitle(heading, x=0.01, ha="left", fontsize=8, fontweight="bold")
    if len(kinds := [kind for kind in np.unique(matrices) if kind]) > 1:
        keys = [Line2D([], [], color=_COLOURS[kind]) for kind in kinds]
        figure.legend(
            keys, [CONNECTIONS[kind] for kind in kinds], loc="outside lower center", ncols=len(kinds)
        )
    return figure


def _draw(panel: Axes, wiring: Wiring, matrix: Array) -> None:
    sizes = wiring.inputs, wiring.units - wiring.inputs - wiring.outputs, wiring.outputs
    inputs, hidden, outputs = ((np.arange(size) + 0.5) / size - 0.5 for size in sizes)
    # Hidden units stand on a curve, so that no link between two passes through a third.
    heights = np.concatenate([0 * inputs, 0.3 + 0.1 * hidden + 2.2 * hidden**2, 1 + 0 * outputs])
    places = np.column_stack([np.concatenate([0.8 * inputs, 1.25 * hidden, 0.8 * outputs]), heights])
    targets, sources = np.nonzero(matrix[:, :BIAS])
    links = np.stack([places[sources], places[targets]], axis=1)
    panel.add_collection(
        LineCollection(list(links), colors=_COLOURS[matrix[targets, sources]].tolist(), linewidths=0.6)
    )
    panel.scatter(
        places[:, 0],
        places[:, 1],
        36,
        _COLOURS[matrix[:, BIAS]].tolist(),
        edgecolors="0.2",
        linewidths=0.7,
        zorder=3,
    )
    panel.set(xlim=(-0.68, 0.68), ylim=(-0.08, 1.08))
    panel.set_axis_off()
