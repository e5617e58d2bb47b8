"""A gait diagram: a bar for each time that a foot is down."""

import polars as pl
from matplotlib.figure import Figure

from animat.report._agent._picture import STRONG, WARM, new_figure
from animat.report._figures import TWO_COLUMNS
from animat.tasks import Legged


def draw_gait(task: Legged, stances: pl.DataFrame, titles: dict[int, str]) -> Figure:
    """A panel for each case that has a title."""
    legs = len(task.legs)
    note = "A bar is a foot on the ground." + " In a tripod gait, legs of one colour step together." * (
        legs > 1
    )
    figure = new_figure(TWO_COLUMNS, 0.35 + len(titles) * (0.42 + 0.16 * legs), "Gait", note)
    panels = figure.subplots(len(titles), sharex=True, squeeze=False)[:, 0]
    for panel, (case, title) in zip(panels, titles.items(), strict=True):
        for row, leg in enumerate(task.legs):
            bars = stances.filter(case=case, leg=leg).select("start", pl.col("end") - pl.col("start")).rows()
            panel.broken_barh(bars, (row - 0.35, 0.7), color=(STRONG, WARM)[row % 2], linewidth=0)
        panel.set_yticks(range(legs), task.legs)
        panel.set(xlim=(0, task.duration * task.dt), ylim=(legs - 0.4, -0.6))
        panel.set_title(title, loc="left")
        panel.tick_params("y", length=0)
        panel.spines["left"].set_visible(False)
    panels[-1].set_xlabel("Time")
    return figure
