"""Tasks: the worlds that agents are scored in."""

from animat.settings import Family
from animat.tasks._block_catching import BlockCatching
from animat.tasks._bodies._double_pole import DoublePole, PoleEpisode
from animat.tasks._bodies._hexapod import Hexapod
from animat.tasks._bodies._legs import Legged as Legged
from animat.tasks._bodies._tripod import rhythm_of as rhythm_of
from animat.tasks._bodies._visual_categorization import VisualCategorization
from animat.tasks._bodies._walker import Walker
from animat.tasks._classification import Classification
from animat.tasks._n_back import NBack
from animat.tasks._noise import SensorNoise as SensorNoise
from animat.tasks._number_comparison import NumberComparison
from animat.tasks._numpy._episodes import World
from animat.tasks._numpy._gymnasium import Gymnasium
from animat.tasks._numpy._task import NumpyTask
from animat.tasks._task import Episodes as Episodes, ReportingEpisodes as ReportingEpisodes, Task as Task
from animat.tasks._trials import Stream as Stream, Trials as Trials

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
    "BlockCatching",
    "Classification",
    "DoublePole",
    "Gymnasium",
    "Hexapod",
    "NBack",
    "NumberComparison",
    "NumpyTask",
    "PoleEpisode",
    "VisualCategorization",
    "Walker",
    "World",
]
