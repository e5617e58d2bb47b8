"""Tasks: the worlds that agents are scored in."""

from animat.settings import Family
from animat.tasks._block_catching import BlockCatching
from animat.tasks._gymnasium import Gymnasium
from animat.tasks._n_back import NBack
from animat.tasks._noise import SensorNoise
from animat.tasks._number_comparison import NumberComparison
from animat.tasks._numpy_episodes import World
from animat.tasks._numpy_task import NumpyTask
from animat.tasks._task import Episodes, ReportingEpisodes, Task
from animat.tasks._trials import Stream, Trials

KINDS: dict[str, type[Task]] = {
    "block-catching": BlockCatching,
    "number-comparison": NumberComparison,
    "n-back": NBack,
    "gymnasium": Gymnasium,
}
"""Every task by its kind; the first is the default."""

FAMILY = Family(Task, KINDS, "animat.tasks.NumpyTask")  # type: ignore[type-abstract]

__all__ = [
    "FAMILY",
    "KINDS",
    "BlockCatching",
    "Episodes",
    "Gymnasium",
    "NBack",
    "NumberComparison",
    "NumpyTask",
    "ReportingEpisodes",
    "SensorNoise",
    "Stream",
    "Task",
    "Trials",
    "World",
]
