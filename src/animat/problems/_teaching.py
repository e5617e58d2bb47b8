"""Giving a task's examples to the encodings whose operators consult them."""

import functools

import numpy as np

from animat.brains import Brain
from animat.errors import SettingsError
from animat.genomes import Encoding, Examples, Informed
from animat.kernels import Array
from animat.problems._cases import Cases
from animat.tasks import Task


def encoding_for(brain: Brain, task: Task, cases: Cases) -> Encoding:
    """No operator is shown a case that its run withholds."""
    encoding = brain.encoding(task.sensors, task.actions)
    if not isinstance(encoding, Informed):
        return encoding
    if task.examples is None:
        problem = (
            "some of these operators need right answers to learn from. Use a classification task, or others."
        )
        raise SettingsError(("genome",), problem)

    @functools.cache
    def training(seed: int) -> Array:
        return np.asarray(cases.split(task, np.array([seed]))[0][0])

    return encoding.shown(Examples(task.examples, training))
