"""A task written in plain NumPy."""

import inspect
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from animat import own_code
from animat.errors import OwnCodeError
from animat.kernels import Array
from animat.tasks._numpy._episodes import NumpyEpisodes, World
from animat.tasks._task import Task
from animat.tasks._trials import Trials

_MAX_CONCEPT_VALUES = 1 << 16


class NumpyTask(Task):
    """A task of your own. docs/own-code.md walks through one.

    Give `sensors`, `actions`, `cases` and `duration` (the most steps of an episode) as whole numbers, and
    if you wish `concepts`, `irrelevant`, `reports`, `goal` (the score that solves it), `chance`,
    `real_sensors` and `real_actions`. Attributes with a type are settings. Each array is `[agent, case]`.
    """

    # So that the arrays in a step stay in the CPU's cache.
    episodes_at_once: ClassVar[int] = 1 << 14

    @abstractmethod
    def begin(self, world: World) -> None:
        """Set up the episodes that `world.case` asks for."""

    @abstractmethod
    def sense(self, world: World) -> Sequence[Any] | Array:
        """An array for each sensor."""

    def truth(self, world: World) -> Sequence[Any] | Array:
        """An array for each concept: its value now, from 0."""
        return []

    @abstractmethod
    def act(self, world: World, actions: Array) -> Any:
        """Take an array for each action, move the world on, and return what each episode earns, or None."""

    def report(self, world: World) -> Sequence[Any] | Array:
        """An array for each of the `reports`. An episode keeps its value from the step in which it ends."""
        return []

    @classmethod
    def __pydantic_init_subclass__(cls, **keywords: Any) -> None:
        if "noise" in inspect.get_annotations(cls) or cls.model_fields["noise"].default:
            raise OwnCodeError(
                f"{cls.__name__}.noise: every task has this setting, for its sensors. Rename yours."
            )
        super().__pydantic_init_subclass__(**keywords)

    def start(self, trials: Trials) -> NumpyEpisodes:
        return NumpyEpisodes(self, trials)

    def check(self) -> None:
        name = type(self).__name__
        for count, least in (("sensors", 0), ("actions", 1), ("cases", 1), ("duration", 1)):
            value = (
                own_code.call(getattr, self, count) if hasattr(type(self), count) else vars(self).get(count)
            )
            if not isinstance(value, int | np.integer) or value < least:
                found = "it is missing" if value is None else f"it is {value!r}"
                raise OwnCodeError(
                    f"{name}.{count}: {found}. Give a whole number of at least {least} in the class."
                )
        for concept, values in own_code.call(getattr, self, "concept_values").items():
            if not isinstance(values, int | np.integer) or not 2 <= values <= _MAX_CONCEPT_VALUES:
                raise OwnCodeError(
                    f'{name}.concepts: "{concept}" cannot have {values!r} values. '
                    f"Give a whole number from 2 to {_MAX_CONCEPT_VALUES:,}."
                )

        for concept in self._names("irrelevant"):
            if concept not in self.concept_values:
                raise OwnCodeError(f'{name}.irrelevant: "{concept}" is no concept. List it in concepts too.')

    def solved(self, scores: Array) -> Array:
        goal = getattr(self, "goal", None)
        return scores >= (np.inf if goal is None else goal)
