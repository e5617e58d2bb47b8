"""From scores to what selection sees."""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat import own_code
from animat.errors import AnimatError, OwnCodeError, SettingsError
from animat.kernels import Array
from animat.settings import Settings, word_or_function

_BASE = 1.1

# A fitness of 0 stands for this, so that in a population of zeros augmentation still has its say.
_LEAST_FITNESS = 1e-300

_Fitness = Literal["exponential", "proportional"] | Callable[..., Any]


class Objective(Settings):
    """Fitness follows from the score, and is multiplied by `1 + R / Rmax` when it is augmented.

    These are eqs. 2.2 and 2.3 of the dissertation. Rmax is the bits in the concepts or the number of hidden
    nodes, whichever is smaller. Fitness is never negative, so R is rewarded whatever the sign of the score.
    """

    fitness: Annotated[_Fitness, *word_or_function("exponential", "proportional")] = "exponential"
    """`base ** (correct - incorrect)`; the score itself; or your function, such as `"my_file.py:name"`."""
    base: float = Field(_BASE, gt=1)
    """The base of the exponential: the strength of selection."""
    augment: Literal["none", "R"] = "none"
    """The measure that multiplies fitness."""

    @model_validator(mode="after")
    def _check_base(self) -> Self:
        if self.base != _BASE and self.fitness != "exponential":
            raise SettingsError(
                ("base",), "would have no effect, as fitness is not exponential. Leave it out."
            )
        return self

    @property
    def measures(self) -> tuple[str, ...]:
        """What must be measured of every agent."""
        return () if self.augment == "none" else (self.augment,)

    def log_fitness(self, scores: Array, merit: Array, measured: Mapping[str, Array], r_max: float) -> Array:
        """The natural logarithm of fitness, `[run, agent]`, from scores, their exponents and `measures`."""
        if callable(self.fitness):
            log_fitness = _logarithm(
                np.array([_own_fitness(self.fitness, population) for population in scores])
            )
        elif self.fitness == "exponential":
            log_fitness = merit * math.log(self.base)
        elif scores.min() >= 0:
            log_fitness = _logarithm(scores)
        else:
            raise AnimatError(
                f"objective.fitness: an agent scored {scores.min():g}, and proportional fitness cannot be "
                'negative. Use "exponential", or a function of your own that shifts the scores.'
            )
        if self.augment != "none":
            log_fitness += np.log1p(measured[self.augment].reshape(scores.shape) / r_max)
        return log_fitness


def _logarithm(fitness: Array) -> Array:
    return np.asarray(np.log(np.maximum(fitness, _LEAST_FITNESS)))


def _own_fitness(function: Callable[..., Any], scores: Array) -> Array:
    fitness, name = np.asarray(own_code.call(function, scores.copy())), own_code.name_of(function)
    if fitness.shape != scores.shape or fitness.dtype.kind not in "biuf":
        raise OwnCodeError(
            f"{name}: it returned {fitness.dtype} values of shape {fitness.shape}. "
            f"Return a number for each of the {len(scores)} scores."
        )
    if (wrong := ~(np.isfinite(fitness) & (fitness >= 0))).any():
        raise OwnCodeError(
            f"{name}: it gave {fitness[wrong][0]:g} for the score {scores[wrong][0]:g}. Fitness must be "
            "finite and at least 0; only ratios count, so you may divide by the largest."
        )
    return fitness.astype(float)
