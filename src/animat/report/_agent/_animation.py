"""An agent's behaviour beside its memory, played by a small script in the page."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from animat.inspection import Nodes
from animat.kernels import Array
from animat.problems import Outcome
from animat.report._agent._page import framed, render, write_page
from animat.report._agent._picture import clipped
from animat.report._agent._scenes import Episode, scene_of
from animat.tasks import Task

# This keeps the page small.
_MAX_CHANNELS = 64
_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Animation:
    """Some episodes, step by step. It displays in a notebook."""

    episodes: list[dict[str, Any]] = field(repr=False)

    def save(self, path: str | Path) -> Path:
        """Write one HTML file that needs nothing else."""
        return write_page(path, self._page())

    def _repr_html_(self) -> str:
        return framed(self._page())

    def _page(self) -> str:
        return render(title="Behaviour and memory", portrait=None, episodes=self.episodes)


def animate(task: Task, nodes: Nodes, outcome: Outcome, cases: list[int], seed: int) -> Animation:
    """From an outcome on all the cases, so that each has the luck that it was scored with."""
    trace = outcome.trace
    groups = [
        ("Concepts", list(map(clipped, task.concept_values)), trace.concepts),
        ("Sensors", nodes.sensors, trace.sensors),
        ("Memory", nodes.hidden, trace.memory),
        ("Actions", nodes.actions, trace.actions if task.real_actions else trace.actions > 0),
    ]
    levels = [
        (title, names, _levels(values[..., :_MAX_CHANNELS], trace.alive, cases))
        for title, names, values in groups
        if names
    ]
    episodes = []
    for place, case in enumerate(cases):
        length = int(trace.alive[case].sum())
        episode = Episode(case, seed, trace.actions[case, :length])
        scene = scene_of(task, episode)
        shown = scene.shown if scene else episode.shown()
        episodes.append(
            {
                "title": f"Case {case}: score {outcome.case_scores[case].round(3):g}",
                "note": (scene.caption if scene else "") + _extent(shown, length),
                "shown": [*shown, shown.stop],
                "length": length,
                "scene": scene and {"width": scene.width, "height": scene.height, "frames": scene.frames},
                "groups": [
                    {
                        "title": title + f" (the first {_MAX_CHANNELS})" * (len(names) > _MAX_CHANNELS),
                        "names": names[:_MAX_CHANNELS],
                        "rows": values[place, shown].T.tolist(),
                    }
                    for title, names, values in levels
                ],
                "levels": _LEVELS,
            }
        )
    return Animation(episodes)


def _extent(shown: range, length: int) -> str:
    span, end = shown.stop - shown.start, "last" if shown.start else "first"
    part = f" The {end} {span:,} of {length:,} steps." * (span < length)
    return part + f" One step in {shown.step} is shown." * (shown.step > 1)


def _levels(values: Array, alive: Array, cases: list[int]) -> Array:
    """Whole numbers, `[case, step, channel]`, on a scale of each channel's largest size in any case."""
    largest = np.abs(values[alive].astype(float)).max(axis=0, initial=np.finfo(float).tiny)
    return np.asarray(np.rint(values[cases] * alive[cases, :, None] / largest * _LEVELS), int)
