"""What every task provides."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.kernels import Array
from animat.settings import Component
from animat.tasks._trials import Trials


class Episodes(Protocol):
    """An episode under way for each agent and case. Channels are packed, unless the task's are real."""

    @property
    def sensors(self) -> Array:
        """What each agent senses now."""
        ...

    @property
    def concepts(self) -> Array:
        """The facts about the world, now, that R asks the memory about: the bits of each, in turn."""
        ...

    @property
    def alive(self) -> Array | None:
        """Which episodes go on, `[agent, case]`; None while they all do. A change makes a new array."""
        ...

    def step(self, actions: Array) -> None:
        """Take the agents' actions and move the world on. An ended episode's actions mean nothing."""
        ...

    def scores(self) -> Array:
        """The score of each episode once it is over, `[agent, case]`; higher is better."""
        ...


class ReportingEpisodes(Episodes, Protocol):
    def reported(self) -> Sequence[Array]:
        """For each of the task's `reports`, its value in each finished episode; NaN where it has none."""
        ...


class Task(Component):
    """A set of cases, each an episode in which an agent senses and acts. The score is their mean.

    A subclass may also give the following. Others read them through the methods below, as any may be absent.

    Attributes:
        chance: Whether episodes draw random numbers.
        concepts: The names of binary concepts, or each name with its number of values.
        irrelevant: The concepts that never affect the score, and count only for `R_irrelevant`.
        reports: The names of what `ReportingEpisodes` tell beside their scores.
    """

    noise: float = Field(0.0, ge=0)
    """The chance that a sensor shows a random bit in a step; for real ones, the SD of added normal noise."""

    real_sensors: ClassVar[bool] = False
    real_actions: ClassVar[bool] = False
    episodes_at_once: ClassVar[int] = 1 << 17

    # A subclass may give these as constants, properties or settings.
    if TYPE_CHECKING:

        @property
        def sensors(self) -> int: ...

        @property
        def actions(self) -> int: ...

        @property
        def cases(self) -> int: ...

        @property
        def duration(self) -> int:
            """The most steps that an episode lasts."""

    @model_validator(mode="after")
    def _check_noise(self) -> Self:
        if self.noise > 1 and not self.real_sensors:
            raise SettingsError(("noise",), f"{self.noise:g} is no chance. Give a number from 0 to 1.")
        return self

    @property
    def concept_values(self) -> dict[str, int]:
        """How many values each concept has."""
        concepts: Any = getattr(self, "concepts", ())
        if isinstance(concepts, Mapping):
            return dict(concepts)
        return dict.fromkeys(self._names("concepts"), 2)

    @property
    def irrelevant_concepts(self) -> tuple[int, ...]:
        """Their positions among the concepts."""
        return tuple(
            place for place, name in enumerate(self.concept_values) if name in self._names("irrelevant")
        )

    @property
    def report_names(self) -> tuple[str, ...]:
        return self._names("reports")

    def _names(self, attribute: str) -> tuple[str, ...]:
        names = getattr(self, attribute, ())
        return (names,) if isinstance(names, str) else tuple(names)

    @property
    def concept_bits(self) -> tuple[int, ...]:
        """How many bits each concept takes in `Episodes.concepts`."""
        return tuple(int(values - 1).bit_length() for values in self.concept_values.values())

    @property
    def involves_chance(self) -> bool:
        return self.noise > 0 or bool(getattr(self, "chance", False))

    @abstractmethod
    def start(self, trials: Trials) -> Episodes:
        """Begin an episode for each agent and each of its cases."""

    def check(self) -> None:
        """Refuse what shows only once the task is put to use. Opening results never calls this."""

    def solved(self, scores: Array) -> Array:
        """Which scores count as solving the task: by default, every answer right."""
        return scores >= 1

    @property
    def proofs(self) -> Sequence["Task"]:
        """An agent whose score is `solved` counts as solving only if it solves these too; cheapest first."""
        return ()

    @property
    def loss(self) -> str | None:
        """One of the `reports`, from 0 to 1. If there is one, 1 less it stands for the score in fitness."""
        return None

    @property
    def examples(self) -> Array | None:
        """If each case has one right answer: its sensors, then its actions as targets from 0 to 1."""
        return None

    @property
    def files(self) -> Sequence[Path]:
        """The data that a built-in task reads, so that a folder notices when it changes."""
        return ()

    def merit(self, scores: Array, cases: int) -> Array:
        """The exponent of fitness for scores on this many cases: by default, correct less incorrect ones."""
        return np.asarray(cases * (2 * scores - 1))

    def withheld(self, scheme: str, share: float) -> Array | None:
        """The numbers of the cases that one of the task's own schemes withholds; None if it has no such."""
        return None
