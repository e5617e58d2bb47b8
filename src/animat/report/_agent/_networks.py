"""Diagrams of what goes from the nodes before an update to the nodes after it: wiring, and information."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from animat.inspection import PERIODS, Nodes
from animat.report._agent._picture import FAINT, NODE_COLOURS, STRONG, WARM, new_figure, spaced_ticks
from animat.report._figures import ONE_COLUMN, TWO_COLUMNS

# Past these, lines cannot be followed and a grid is drawn instead.
_MAX_LINES, _MAX_ROWS = 70, 26
_ROW_INCHES = 0.24
_NODE_KEY = "Nodes: S sensor, A action, H hidden."


class _Look(NamedTuple):
    colour: str
    width: float
    dashes: Any = "-"
    strength: float = 1


_ROLES = {
    "necessary": _Look("#000000", 1.2),
    "alternative": _Look(WARM, 0.9, (0, (4, 1.5))),
    "partial": _Look("#009E73", 1.1, (0, (1, 1.5))),
}
_MEANINGS = {
    "necessary": "in every sufficient set",
    "alternative": "needed in some",
    "partial": "in the best set tried",
}
_MATTERS, _SPARE = _Look(STRONG, 1.0), _Look(FAINT, 0.6)

_Links = Mapping[tuple[str, str], _Look]
_Point = tuple[float, float]


def draw_wiring(nodes: Nodes, wiring: pl.DataFrame, knockouts: pl.DataFrame) -> Figure:
    """Through the gates, where they are few and account for the links. Those of a tree do not."""
    gates = knockouts.filter(pl.col("outputs").list.len() > 0).to_dicts()
    spanned = {(source, target) for gate in gates for source in gate["inputs"] for target in gate["outputs"]}
    links = dict.fromkeys(wiring.iter_rows(), _MATTERS)
    written = [target for gate in gates for target in gate["outputs"]]
    sources, targets = _shown(nodes, wiring["source"], [*wiring["target"], *written])
    rows = max(len(sources), len(targets), len(gates))
    if gates and spanned == set(links) and rows <= _MAX_ROWS:
        note = f"{_NODE_KEY} Boxes are gates, blue if a knockout changes the score or R."
        figure = new_figure(ONE_COLUMN, 0.3 + _ROW_INCHES * rows, "Wiring", note)
        _draw_gates(figure.subplots(), sources, targets, gates)
        return figure
    as_lines = _fits(sources, targets, links)
    note = f"{_NODE_KEY} Each {'line' if as_lines else 'filled cell'} is a link."
    height = 0.3 + _ROW_INCHES * max(len(sources), len(targets)) if as_lines else ONE_COLUMN - 0.2
    figure = new_figure(ONE_COLUMN, height, "Wiring", note)
    (_draw_lines if as_lines else _draw_grid)(figure.subplots(), sources, targets, links)
    return figure


def draw_flow(nodes: Nodes, flow: pl.DataFrame, threshold: float) -> Figure:
    sources, targets = _shown(nodes, flow["source"], flow["target"])
    periods: dict[str, dict[tuple[str, str], _Look]] = {period: {} for period in PERIODS}
    shares = flow.select("period", "source", "target", "role", pl.col("bits") / pl.col("known"))
    for period, source, target, role, share in shares.iter_rows():
        periods[period][source, target] = _ROLES[role]._replace(strength=0.3 + 0.7 * min(share, 1) ** 0.5)
    as_lines = all(_fits(sources, targets, links) for links in periods.values())
    note = (
        f"{_NODE_KEY} A set of sources is sufficient if it tells {threshold:.0%} of what all of them tell "
        "about a target. A source is darker the more it tells alone. "
        f"Largest subset tried: {flow['largest_subset'][0]}."
    )
    height = 0.8 + _ROW_INCHES * max(len(sources), len(targets)) if as_lines else 3.0
    figure = new_figure(TWO_COLUMNS, height, "Information flow", note)
    grid = figure.add_gridspec(2, height_ratios=[0.2, height - 0.2])
    keys, panels = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    for panel, (period, links) in zip(panels.subplots(1, len(PERIODS)), periods.items(), strict=True):
        (_draw_lines if as_lines else _draw_grid)(panel, sources, targets, links)
        panel.set_title(period.capitalize())
    roles = [role for role in _ROLES if role in flow["role"]]
    looks = (_ROLES[role] if as_lines else _Look(_ROLES[role].colour, 5) for role in roles)
    keys.legend(
        [Line2D([], [], color=look.colour, linewidth=look.width, linestyle=look.dashes) for look in looks],
        [f"{role}: {_MEANINGS[role]}" for role in roles],
        loc="center",
        ncols=len(roles),
        fontsize=7,
    )
    return figure


def _shown(nodes: Nodes, read: Iterable[str], written: Iterable[str]) -> tuple[list[str], list[str]]:
    """The sources and the targets. Hidden nodes with no links are left out."""
    used = set(read)
    actions = [name for name in nodes.actions if name in used]
    used.update(written)
    hidden = [name for name in nodes.hidden if name in used]
    return [*nodes.sensors, *actions, *hidden], [*nodes.actions, *hidden]


def _fits(sources: Sequence[str], targets: Sequence[str], links: _Links) -> bool:
    return len(links) <= _MAX_LINES and max(len(sources), len(targets)) <= _MAX_ROWS


def _draw_columns(
    panel: Axes, sources: Sequence[str], targets: Sequence[str], rows: int = 0
) -> tuple[dict[str, _Point], dict[str, _Point]]:
    """Draw the nodes, so that a hidden node is level with itself, and return where lines meet them."""
    rows = max(rows, len(sources), len(targets))
    margin = (rows - max(len(sources), len(targets))) / 2
    ends: list[dict[str, _Point]] = []
    for x, names in enumerate((sources, targets)):
        heights = margin + np.arange(len(names))[::-1]
        panel.scatter(
            [x] * len(names), heights, 215, [NODE_COLOURS[name[0]] for name in names], linewidths=0, zorder=3
        )
        for name, y in zip(names, heights, strict=True):
            panel.text(x, y, name, ha="center", va="center_baseline", fontsize=6 if len(name) < 4 else 5)
        ends.append({name: (x, y) for name, y in zip(names, heights, strict=True)})
    panel.set(xlim=(-0.16, 1.16), ylim=(-0.6, rows - 0.4), yticks=[])
    panel.set_xticks([0, 1], ["before", "after"])
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    return ends[0], ends[1]


def _add_lines(panel: Axes, lines: Sequence[tuple[_Point, _Point, _Look]]) -> None:
    """The widest lie on top."""
    lines = sorted(lines, key=lambda line: line[2].width)
    looks = [look for _, _, look in lines]
    if lines:
        panel.add_collection(
            LineCollection(
                [line[:2] for line in lines],
                colors=[(look.colour, look.strength) for look in looks],
                linewidths=[look.width for look in looks],
                linestyles=[look.dashes for look in looks],
            )
        )


def _draw_lines(panel: Axes, sources: Sequence[str], targets: Sequence[str], links: _Links) -> None:
    starts, ends = _draw_columns(panel, sources, targets)
    _add_lines(panel, [(starts[source], ends[target], look) for (source, target), look in links.items()])


def _draw_gates(
    panel: Axes, sources: Sequence[str], targets: Sequence[str], gates: list[dict[str, Any]]
) -> None:
    starts, ends = _draw_columns(panel, sources, targets, len(gates))

    def level(gate: dict[str, Any]) -> float:
        """Near the middle of its nodes, a gate's lines cross few others."""
        return float(np.mean([starts[n][1] for n in gate["inputs"]] + [ends[n][1] for n in gate["outputs"]]))

    rows, lines = max(len(sources), len(targets), len(gates)), []
    for place, gate in enumerate(sorted(gates, key=level)):
        y = (place + 0.5) * rows / len(gates) - 0.5
        look = _MATTERS if gate["score_change"] or gate["R_change"] else _SPARE
        lines += [(starts[source], (0.345, y), look) for source in gate["inputs"]]
        lines += [((0.655, y), ends[target], look) for target in gate["outputs"]]
        panel.barh(y, 0.31, 0.7, 0.345, color="white", edgecolor=look.colour, linewidth=look.width, zorder=3)
        label, colour = f"{gate['gate']} {gate['kind']}", "black" if look is _MATTERS else "0.45"
        panel.text(0.5, y, label, ha="center", va="center_baseline", fontsize=5.8, color=colour, zorder=4)
    _add_lines(panel, lines)


def _draw_grid(panel: Axes, sources: Sequence[str], targets: Sequence[str], links: _Links) -> None:
    rows, columns = ({name: place for place, name in enumerate(names)} for names in (sources, targets))
    cells = np.ones((len(sources), len(targets), 4))
    for (source, target), look in links.items():
        cells[rows[source], columns[target]] = to_rgba(look.colour, look.strength)
    panel.imshow(cells, interpolation="none", aspect="auto")
    for axis, names in ((panel.yaxis, sources), (panel.xaxis, targets)):
        axis.set_ticks(*spaced_ticks(names, 20), fontsize=6)
    if max(len(sources), len(targets)) <= _MAX_ROWS:
        panel.hlines(np.arange(1, len(sources)) - 0.5, -0.5, len(targets) - 0.5, "white", linewidth=0.8)
        panel.vlines(np.arange(1, len(targets)) - 0.5, -0.5, len(sources) - 0.5, "white", linewidth=0.8)
    panel.tick_params(length=0)
    panel.tick_params("x", rotation=90)
    panel.set(ylabel="Source, before an update", xlabel="Target, after it")
    panel.spines[:].set(visible=True, color=FAINT)
