"""Episodes that the agent's actions cannot change: it is shown a script, and must give the right answers."""

import numpy as np

from animat.kernels import Array
from animat.tasks._trials import Trials


class Scripted:
    """Each array is packed, `[step, word, world, case]`. The answers are those due in the last steps."""

    alive = None

    def __init__(self, trials: Trials, sensors: Array, concepts: Array, answers: Array, actions: int) -> None:
        self._spread, self._sensors, self._concepts, self._answers = trials.spread, sensors, concepts, answers
        self._asked, self._step = actions * len(answers), 0
        shape = answers.shape[1], len(trials.worlds), trials.cases.shape[1]
        self._wrong = np.zeros(shape, np.min_scalar_type(self._asked))

    @property
    def sensors(self) -> Array:
        return self._spread(self._sensors[self._step])

    @property
    def concepts(self) -> Array:
        return self._spread(self._concepts[self._step])

    def step(self, actions: Array) -> None:
        if (steps_left := len(self._sensors) - self._step) <= len(self._answers):
            self._wrong += np.bitwise_count(actions ^ self._spread(self._answers[-steps_left]))
        self._step += 1

    def scores(self) -> Array:
        wrong = self._wrong.sum(axis=0, dtype=self._wrong.dtype)
        scores: Array = wrong == 0 if self._asked == 1 else 1 - wrong / self._asked
        return scores
