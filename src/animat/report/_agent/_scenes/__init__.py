"""How the worlds of tasks look. A task without a scene is shown by its sensors and actions alone."""

from collections.abc import Callable
from typing import Any

from animat.report._agent._scenes._blocks import block_catching
from animat.report._agent._scenes._bodies import double_pole, legged, visual_categorization
from animat.report._agent._scenes._scene import Episode, Scene
from animat.tasks import BlockCatching, DoublePole, Hexapod, Task, VisualCategorization, Walker

# By the task's own type, as a subclass may have changed the rules.
_SCENES: dict[type[Task], Callable[[Any, Episode], Scene]] = {
    BlockCatching: block_catching,
    Walker: legged,
    Hexapod: legged,
    VisualCategorization: visual_categorization,
    DoublePole: double_pole,
}


def scene_of(task: Task, episode: Episode) -> Scene | None:
    draw = _SCENES.get(type(task))
    return draw(task, episode) if draw else None


__all__ = ["Episode", "scene_of"]
