"""The n-back task of Bohm, Kirkpatrick, Cao and Adami (2022)."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.kernels import Array, words_for
from animat.kernels.streams import random_bytes
from animat.settings import OneOrMore
from animat.tasks._scripted import Scripted
from animat.tasks._task import Task
from animat.tasks._trials import Trials


class NBack(Task):
    """A random bit comes in at each step, and each action must repeat the bit from its own lag before.

    Scoring starts once the longest lag has passed, and a case's score is its fraction of right answers. The
    bits are fresh each generation, and the same for every agent. The concepts are the bits due next.
    """

    kind: Literal["n-back"] = "n-back"
    lags: OneOrMore[Annotated[int, Field(ge=1, le=1_000)]] = Field((1, 3, 5, 7, 8), min_length=1)
    """How many steps back each action looks."""
    sequences: int = Field(25, ge=1, le=100_000)
    """Cases: sequences of bits, each met with a reset brain."""
    steps: int = Field(25, ge=1, le=10_000)
    """Scored steps in a sequence."""

    @model_validator(mode="after")
    def _check_lags(self) -> Self:
        if len(set(self.lags)) < len(self.lags):
            raise SettingsError(("lags",), "a lag is listed twice. List each once.")
        return self

    @property
    def sensors(self) -> int:
        return 1

    @property
    def actions(self) -> int:
        return len(self.lags)

    @property
    def concepts(self) -> tuple[str, ...]:
        return tuple(f"due at lag {lag}" for lag in self.lags)

    @property
    def cases(self) -> int:
        return self.sequences

    @property
    def duration(self) -> int:
        return max(self.lags) + self.steps

    @property
    def chance(self) -> bool:
        return True

    def start(self, trials: Trials) -> Scripted:
        bits = random_bytes(trials.case_keys(), self.duration) & 1
        due: Array = np.zeros((self.duration + 1, words_for(self.actions), *trials.cases.shape), np.uint8)
        for action, lag in enumerate(self.lags):
            due[lag:, action // 8] |= bits[: len(due) - lag] << action % 8
        return Scripted(trials, bits[:, None], due[1:], due[max(self.lags) : -1], self.actions)
