"""The scene of block catching."""

import numpy as np

from animat.report._agent._picture import FAINT, NODE_COLOURS, STRONG, WARM
from animat.report._agent._scenes._scene import DARK, PALE, Episode, Scene, box
from animat.tasks import BlockCatching


def block_catching(task: BlockCatching, episode: Episode) -> Scene:
    sizes, width, span = task.catch + task.avoid, task.width, task.gap + 4
    coloured, plain_case = divmod(episode.case, 2 * width * len(sizes))
    pattern, start = divmod(plain_case, width)
    size, drift = sizes[pattern // 2], 1 if pattern % 2 else -1
    shown = episode.shown()
    left, right = (episode.actions[: shown.stop] > 0).astype(int).T
    paddles = np.cumsum([0, *(right - left)])
    sensors, colour = (0, 1, span - 2, span - 1), STRONG if size in task.catch else WARM
    frames = []
    for step, paddle in enumerate(paddles):
        block = [(start + drift * step + part) % width for part in range(size)]
        depth = (width - 2) * step / task.steps
        frame = [box(PALE, cell, depth, 1, width - 1 - depth) for cell in block]
        frame += [box(colour, cell, depth, 1, 1) for cell in block]
        for part in range(span):
            cell = (paddle + part) % width
            lit = DARK if cell in block else NODE_COLOURS["S"]
            frame.append(box(lit if part in sensors else FAINT, cell, width - 1, 1, 1))
        frames.append(frame)
    aim, way = "catch" if size in task.catch else "avoid", "left" if drift < 0 else "right"
    caption = (
        f"A {'coloured ' * coloured}block of {size} to {aim}, drifting {way}. "
        "The paddle's sensors are dark while it covers them."
    )
    return Scene(caption, width, width, shown, frames)
