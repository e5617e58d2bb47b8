"""Which of a task's cases evolution sees (dissertation, sections 5.3.7 and 5.3.8.1)."""

from typing import Literal

import numpy as np
from pydantic import Field

from animat.errors import SettingsError
from animat.kernels import Array
from animat.kernels.streams import Purpose, branch, draws, stream_keys
from animat.problems._brainless._problem import Problem
from animat.settings import Settings
from animat.tasks import Stream, Task, Trials

_QUARTER = 0.25
_ONCE = np.zeros(1, np.int64)


class Cases(Settings):
    """The cases that are not withheld are the training cases, of which a generation may see a subset."""

    subset: int | None = Field(None, ge=1)
    """How many training cases are drawn afresh for each generation. Default: all of them."""
    withhold: Literal["none", "random", "spaced", "grouped", "one-block-one-direction"] = "none"
    """Random cases are drawn once a replicate. The other schemes are block catching's."""
    share: float = Field(_QUARTER, gt=0, lt=1)
    """The share that is withheld: of the cases if random, and of the starting cells if spaced or grouped."""

    def check(self, task: Task) -> None:
        if self.share != _QUARTER and self.withhold in ("none", "one-block-one-direction"):
            problem = f'would have no effect, as withhold is "{self.withhold}". Leave it out.'
            raise SettingsError(("share",), problem)
        trained, withheld = (cases.shape[1] for cases in self.split(task, _ONCE))
        if self.withhold != "none" and not (trained and withheld):
            problem = f"this withholds {withheld} of the {task.cases} cases. Leave some on each side."
            raise SettingsError(("share",), problem)
        if (self.subset or 0) > trained:
            problem = f"{self.subset} is more than the {trained} training cases. Give at most that many."
            raise SettingsError(("subset",), problem)

    def split(self, task: Task | Problem, seeds: Array) -> tuple[Array, Array]:
        """The training cases and the withheld ones of each run, `[run, case]`, in the task's order."""
        cases = np.tile(np.arange(task.cases), (len(seeds), 1))
        held = np.zeros(cases.shape, bool)
        if self.withhold == "random":
            chosen = _choose(
                cases, stream_keys(seeds, Purpose.WITHHOLDING, _ONCE), round(self.share * task.cases)
            )
            np.put_along_axis(held, chosen, True, axis=1)
        elif self.withhold != "none":
            if (own := task.withheld(self.withhold, self.share)) is None:
                raise SettingsError(
                    ("withhold",), f'this task has no scheme "{self.withhold}". Use "random".'
                )
            held[:, own] = True
        return cases[~held].reshape(len(seeds), -1), cases[held].reshape(len(seeds), -1)


class Training:
    """The trials of several runs. A world's key is kept the same where it can be, so that scores are reused.

    Attributes:
        count: The cases that a generation is scored on.
        partial: Whether those are fewer than the training cases.
    """

    def __init__(self, task: Task | Problem, cases: Cases, seeds: Array) -> None:
        self._seeds, self._chance = seeds, task.involves_chance
        self._cases, _ = cases.split(task, seeds)
        self._steady_keys = (seeds * (cases.withhold == "random")).astype(np.uint64)
        self.count = cases.subset or self._cases.shape[1]
        self.partial = self.count < self._cases.shape[1]

    def selecting(self, generation: int, runs: Array) -> Trials:
        """What a generation is selected on, given the run of each agent."""
        if not self.partial:
            return self.whole(generation, runs)
        keys = self._keys(generation)
        return Trials(_choose(self._cases, branch(keys, Stream.SUBSET.value), self.count), keys, runs)

    def whole(self, generation: int, runs: Array) -> Trials:
        """All the training cases, with that generation's luck."""
        return Trials(self._cases, self._keys(generation) if self._chance else self._steady_keys, runs)

    def afresh(self, run: int, ids: Array) -> tuple[Trials, Array]:
        """All the training cases, with new luck for each of these agents, and a new key for its brain."""
        keys = stream_keys(self._seeds[run : run + 1], Purpose.RESCORING, ids)
        if self._chance:
            trials = Trials(np.tile(self._cases[run], (len(ids), 1)), keys, np.arange(len(ids)))
        else:
            trials = Trials.alike(self._cases[run], len(ids), self._steady_keys[run])
        return trials, brain_keys(keys)

    def _keys(self, generation: int) -> Array:
        return stream_keys(self._seeds, Purpose.WORLD, np.array([generation]))


def brain_keys(world_keys: Array) -> Array:
    """For agents that each have a world of their own."""
    return branch(world_keys, Stream.BRAIN.value)


def _choose(cases: Array, keys: Array, count: int) -> Array:
    """For each row, this many of its cases at random, in their order."""
    chosen = np.sort(draws(keys, cases).argsort(axis=1)[:, :count], axis=1)
    return np.take_along_axis(cases, chosen, axis=1)
