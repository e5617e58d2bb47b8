"""A world of an ecology, as a figure and as the frames of an animation."""

from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from animat.ecology import THINGS, World
from animat.report._figures import COLOURS, ONE_COLUMN

PALETTE = dict(
    zip(THINGS, ("#a0a0a0", "#7a4a12", "#a6dcb4", COLOURS[1], COLOURS[0], COLOURS[3], "#ffffff"), strict=True)
)

FRAMES = 120


def world_map(world: World) -> Figure:
    figure = Figure(figsize=(ONE_COLUMN, ONE_COLUMN + 0.4), layout="constrained")
    panel, colours = figure.subplots(), ListedColormap(list(PALETTE.values()))
    panel.imshow(world.grid, cmap=colours, vmin=-0.5, vmax=len(THINGS) - 0.5, interpolation="none")
    panel.set_axis_off()
    keys = [Patch(color=PALETTE[thing], label=thing) for thing in THINGS[:-1]]
    figure.legend(handles=keys, loc="outside lower center", ncols=3)
    return figure


def clip(world: World, title: str) -> dict[str, Any]:
    """The world's next steps. A frame lists each cell that changes, as `8 * cell + thing`."""
    first, frames = world.counts["step"], []
    shown = np.full(world.ecology.size**2, THINGS.index("nothing"))
    for _ in range(FRAMES):
        changed = np.flatnonzero((grid := world.grid.ravel()) != shown)
        frames.append((8 * changed + grid[changed]).tolist())
        if not world.counts["agents"]:
            break
        shown = grid
        world.advance(1)
    return {"title": title, "size": world.ecology.size, "first": first, "frames": frames}
