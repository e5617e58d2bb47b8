"""Tasks: the worlds that agents are scored in."""

from animat.settings import Family
from animat.tasks._block_catching import BlockCatching
from animat.tasks._classification import Classification
from animat.tasks._double_pole import DoublePole, PoleEpisode
from animat.tasks._gymnasium import Gymnasium
from animat.tasks._hexapod import Hexapod
from animat.tasks._legs import Legged
from animat.tasks._n_back import NBack
from animat.tasks._noise import SensorNoise
from animat.tasks._number_comparison import NumberComparison
from animat.tasks._numpy_episodes import World
from animat.tasks._numpy_task import NumpyTask
from animat.tasks._task import Episodes, ReportingEpisodes, Task
from animat.tasks._trials import Stream, Trials
from animat.tasks._tripod import rhythm_of
from animat.tasks._visual_categorization import VisualCategorization
from animat.tasks._walker import Walker

KINDS: dict[str, type[Task]] = {
    "block-catching": BlockCatching,
    "number-comparison": NumberComparison,
    "n-back": NBack,
    "walker": Walker,
    "hexapod": Hexapod,
    "visual-categorization": VisualCategorization,
    "double-pole": DoublePole,
    "classification": Classification,
    "gymnasium": Gymnasium,
}
"""Every task by its kind; the first is the default."""

FAMILY = Family(Task, KINDS, "animat.tasks.NumpyTask")  # type: ignore[type-abstract]

__all__ = [
    "FAMILY",
    "KINDS",
    "BlockCatching",
    "Classification",
    "DoublePole",
    "Episodes",
    "Gymnasium",
    "Hexapod",
    "Legged",
    "NBack",
    "NumberComparison",
    "NumpyTask",
    "PoleEpisode",
    "ReportingEpisodes",
    "SensorNoise",
    "Stream",
    "Task",
    "Trials",
    "VisualCategorization",
    "Walker",
    "World",
    "rhythm_of",
]
