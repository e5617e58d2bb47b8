"""One agent, and its file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from animat import brains, tasks
from animat.brains import Brain
from animat.errors import InputError
from animat.genomes import Genomes
from animat.tasks import Task

_FORMAT = 1
_MAX_FILE_BYTES = 100_000_000


class Agent:
    """A brain with a genome, and if known the task that it evolved on.

    Args:
        genome: For the brains that are read from bytes: bytes, or whole numbers from 0 to 255.
    """

    def __init__(self, brain: Brain, genome: Any, task: Task | Mapping[str, Any] | None = None) -> None:
        if not isinstance(brain, Brain):
            raise InputError(f"brain: got a {type(brain).__name__}. Pass a brain, such as brains.Markov().")
        self.brain, self.genome, self._task = brain, genome, task

    def __repr__(self) -> str:
        return f"Agent(brain={self.brain!r})"

    @property
    def task(self) -> Task | None:
        """A task of your own must have been imported or defined by now."""
        if isinstance(self._task, Mapping):
            self._task = tasks.FAMILY.restore(self._task)
        return self._task

    def on(self, task: Task | None = None) -> tuple[Task, Genomes]:
        """The task given or else the agent's own, checked, and the genome as a batch of one."""
        task = self.task if task is None else task
        if not isinstance(task, Task):
            found = "the agent has none of its own" if task is None else f"got a {type(task).__name__}"
            raise InputError(f"task: {found}. Pass a task, such as tasks.BlockCatching().")
        task.check()
        return task, Genomes.of([self.brain.encoding(task.sensors, task.actions).read(self.genome)])

    def save(self, path: str | Path) -> Path:
        """Write one JSON file that holds the genome and all the settings of the brain and the task."""
        path, task = Path(path).expanduser(), self.task
        genome = self.on()[1][0] if task else self.brain.encoding(1, 1).read(self.genome)
        document = {
            "animat_agent": _FORMAT,
            "brain": self.brain.model_dump(mode="json"),
            "task": task and task.model_dump(mode="json"),
            "channels": task and [int(task.sensors), int(task.actions)],
            "genome": genome.tolist(),
        }
        try:
            path.write_text(json.dumps(document), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Choose a place where you may write.") from None
        return path

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read what `save` wrote. This runs no code: import or define a brain of your own first."""
        saved = read_agent(Path(path).expanduser())
        return cls(brains.FAMILY.restore(saved.brain), saved.genome, saved.task)


class SavedAgent(NamedTuple):
    """An agent's file as plain data. `channels` are its task's numbers of sensors and actions."""

    brain: dict[str, Any]
    task: dict[str, Any] | None
    channels: list[int] | None
    genome: Any


def read_agent(path: Path) -> SavedAgent:
    not_ours = InputError(
        f"{path}: this is not an agent's file, or it is damaged. Give one that animat saved."
    )
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise not_ours
        document = json.loads(path.read_bytes())
        if (version := int(document["animat_agent"])) == _FORMAT:
            saved = SavedAgent(*(document[name] for name in SavedAgent._fields))
            saved = saved._replace(brain={**saved.brain}, task=saved.task and {**saved.task})
            return saved._replace(genome=np.array(saved.genome))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give an agent's file that you may read.") from None
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise not_ours from None
    raise InputError(
        f"{path}: its format is {version}, and this animat reads format {_FORMAT}. Upgrade animat."
    )
