"""Tasks: the worlds that agents are scored in."""

from animat.tasks._block_catching import BlockCatching
from animat.tasks._task import Episodes, Task

KINDS: dict[str, type[Task]] = {"block-catching": BlockCatching}
"""Every task by its kind; the first is the default."""

__all__ = ["KINDS", "BlockCatching", "Episodes", "Task"]
