"""Scoring and measuring batches of genomes."""

from collections.abc import Sequence

import numpy as np

from animat.brains import Brain
from animat.genomes import Genomes
from animat.kernels import Array
from animat.problems._register import Register
from animat.problems._rollout import Recording, roll_out
from animat.tasks import Task

# Bounds the memory of a rollout, and keeps its recording in the CPU's cache.
_RECORDING_BYTES = 1 << 21


class Evaluator:
    """Evaluates genomes of one brain on one task. A network that it remembers is not run again."""

    def __init__(self, brain: Brain, task: Task, measures: Sequence[str] = ()) -> None:
        self._brain, self._task, self._measures = brain, task, measures
        self._chunk = max(1, _RECORDING_BYTES // Recording.bytes_per_agent(brain, task))
        self._register = Register()
        self._known = np.empty((1 + len(measures), 0))

    def __call__(self, genomes: Genomes) -> dict[str, Array]:
        """Columns with a value for each genome: `score`, the measures and what the brain describes.

        A last column, `network`, is equal where two genomes of this batch decode to the same network.
        """
        brain, task = self._brain, self._task
        networks = brain.decode(genomes, task.sensors, task.actions)
        numbers, new = self._register.number(networks.signatures)
        if self._known.shape[1] != self._register.capacity:
            self._known = np.empty((len(self._known), self._register.capacity))
        for first in range(0, len(new), self._chunk):
            chunk = new[first : first + self._chunk]
            recording = Recording(brain, task, len(chunk)) if self._measures else None
            scores = roll_out(networks.take(chunk), task, recording).mean(axis=1)
            measured = recording.measure(self._measures).values() if recording else ()
            self._known[:, numbers[chunk]] = [scores, *measured]
        columns = dict(zip(("score", *self._measures), self._known.take(numbers, axis=1), strict=True))
        return {**columns, **networks.describe(), "network": numbers}
