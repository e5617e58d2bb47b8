"""The graph of the states that an agent's memory passes through."""

import string
from collections.abc import Sequence

import networkx
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from animat.kernels import Array
from animat.report._agent._picture import NODE_COLOURS, STRONG, new_figure, spaced_ticks
from animat.report._figures import TWO_COLUMNS

_MAX_STATES, _MAX_LABELS, _MAX_LABELLED_BITS = 12, 18, 12

# The states lie on a ring of radius 1.
_RADIUS, _BEND, _CHARACTER_WIDTH, _LINE_HEIGHT = 0.095, 0.36, 0.042, 0.09


def draw_state_graph(hidden: Sequence[str], transitions: pl.DataFrame) -> Figure:
    """The commonest states, and beside them a key to their bits."""
    start = transitions.filter(pl.col("starts") > 0)["before"][0]
    visits = (
        pl.concat(
            [
                transitions.select(state="after", count="count"),
                transitions.select(state="before", count="starts"),
            ]
        )
        .group_by("state")
        .agg(pl.sum("count"))
        .sort(pl.col("state") != start, -pl.col("count"), "state")
    )
    states, shares = visits["state"][:_MAX_STATES].to_list(), visits["count"] / visits["count"].sum()
    moves = (
        transitions.filter(pl.col("before").is_in(states), pl.col("after").is_in(states))
        .group_by("before", "after", maintain_order=True)
        .agg(pl.sum("count"), label=pl.format("{}/{}", "sensors", "actions").first())
        .sort("count", descending=True, maintain_order=True)
    )
    labelled = len(transitions["sensors"][0] + transitions["actions"][0]) <= _MAX_LABELLED_BITS
    note = "Episodes start in state a. Wider arrows are commoner."
    if labelled:
        note += " A label is an arrow's commonest sensors/actions, with node 0 on the left."
    if len(states) < len(visits):
        shown = moves["count"].to_numpy().sum() / transitions["count"].to_numpy().sum()
        note += f" Shown: {len(states)} of {len(visits):,} states, with {shown:.0%} of the updates."
    figure = new_figure(TWO_COLUMNS, 3.9, "States of memory", note)
    graph, key = figure.subplots(1, 2, width_ratios=[5, 2])
    _draw_graph(graph, states, moves, labelled)
    _draw_key(key, hidden, states, shares[:_MAX_STATES].to_numpy())
    return figure


def _draw_graph(panel: Axes, states: list[str], moves: pl.DataFrame, labelled: bool) -> None:
    places = _on_a_ring(states, moves)
    for letter, (x, y) in zip(string.ascii_lowercase, (places[state] for state in states), strict=False):
        panel.add_patch(Circle((x, y), _RADIUS, color=NODE_COLOURS["H"], zorder=3))
        panel.text(x, y, letter, ha="center", va="center", fontweight="bold")
    curves = [_curve(places[before], places[after]) for before, after in moves["before", "after"].iter_rows()]
    for curve, count in zip(curves, moves["count"], strict=True):
        weight = np.sqrt(count / moves["count"][0])
        colour = to_hex(1 - (0.35 + 0.65 * weight) * (1 - np.array(to_rgb(STRONG))))
        width = 0.3 + 1.6 * weight
        arrow = FancyArrowPatch(path=Path(curve), arrowstyle="-|>", mutation_scale=9, color=colour, lw=width)
        panel.add_patch(arrow).set_zorder(1 + weight)
    if labelled:
        _label_arrows(panel, curves, moves["label"].to_list(), list(places.values()))
    panel.set(xlim=(-1.7, 1.7), ylim=(-1.45, 1.45), aspect="equal")
    panel.set_axis_off()


def _curve(start: Array, end: Array) -> Array:
    """Points from the rim of one state to that of another. The way back bends to the other side."""
    along = np.linspace(0, 1, 60)[:, None]
    if (start == end).all():
        turn = np.arctan2(start[1], start[0]) + np.pi * (1 + 2 * along)
        points = 1.16 * start + 0.11 * np.hstack([np.cos(turn), np.sin(turn)])
    else:
        aside = (end - start)[::-1] * [1, -1]
        points = start + along * (end - start) + along * (1 - along) * _BEND * aside / np.hypot(*aside) ** 0.5
    clear = np.minimum(np.hypot(*(points - start).T), np.hypot(*(points - end).T)) > _RADIUS
    return np.asarray(points[clear])


def _label_arrows(panel: Axes, curves: list[Array], labels: list[str], states: list[Array]) -> None:
    """The commonest go first. Each takes the free spot on its arrow that is furthest from other arrows."""
    size = np.array([_CHARACTER_WIDTH * len(labels[0]), _LINE_HEIGHT]) if labels else np.zeros(2)
    taken = [(state, size / 2 + _RADIUS) for state in states]
    for number, (curve, label) in enumerate(zip(curves[:_MAX_LABELS], labels, strict=False)):
        others = np.vstack([*curves[:number], *curves[number + 1 :], *states])
        middle, bulge = curve[len(curve) // 2], curve[len(curve) // 2] - (curve[0] + curve[-1]) / 2
        beside = middle + bulge / np.hypot(*bulge) * size * 0.6
        spots = (
            [beside] if np.hypot(*(curve[-1] - curve[0])) < 0.6 else curve[len(curve) // 5 : -len(curve) // 4]
        )
        free = [spot for spot in spots if all((np.abs(spot - place) > room).any() for place, room in taken)]
        if free:
            x, y = spot = max(free, key=lambda spot: min(1, np.abs((others - spot) / size).max(axis=1).min()))
            taken.append((spot, size))
            box = {"facecolor": "white", "edgecolor": "none", "pad": 0.4, "alpha": 0.85}
            panel.text(x, y, label, ha="center", va="center", fontsize=6, bbox=box, zorder=4)


def _on_a_ring(states: list[str], moves: pl.DataFrame) -> dict[str, Array]:
    """Clockwise from the left, in the order of a walk that takes the commonest way to a new state."""
    graph = networkx.DiGraph()
    graph.add_nodes_from(states)
    graph.add_edges_from(moves["before", "after"].iter_rows())
    angles = np.pi - np.linspace(0, 2 * np.pi, len(states), endpoint=False)
    return dict(
        zip(networkx.dfs_preorder_nodes(graph), np.transpose([np.cos(angles), np.sin(angles)]), strict=True)
    )


def _draw_key(panel: Axes, hidden: Sequence[str], states: list[str], shares: Array) -> None:
    bits = np.array([list(map(int, state)) for state in states])
    panel.pcolormesh(
        bits, cmap="Blues", vmin=-0.1, vmax=1.25, edgecolors="white", linewidth=8 / max(8, len(hidden))
    )
    (places, names), rows = spaced_ticks(hidden, 16), np.arange(len(states)) + 0.5
    panel.set_xticks(np.array(places) + 0.5, names, fontsize=6, rotation=90)
    panel.set_yticks(rows, string.ascii_lowercase[: len(states)], fontweight="bold")
    for row, share in zip(rows, shares, strict=True):
        panel.text(1.03 * len(hidden), row, f"{share:.1%}", va="center_baseline", fontsize=7)
    panel.set(ylim=(len(states), 0), title="Nodes that are on,\nand share of the time")
    panel.set_box_aspect(len(states) / 8)
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
