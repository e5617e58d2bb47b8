"""From scores to what selection sees."""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator, model_validator

from animat import own_code
from animat.errors import AnimatError, OwnCodeError, SettingsError
from animat.kernels import Array
from animat.settings import Settings, as_toml, word_or_function

_BASE = 1.1

# The dissertation gives no Smax. This is the top of its map, in chapter 6.
_SMEAREDNESS_CEILING = 18.0

# A fitness of 0 stands for this, so that in a population of zeros augmentation still has its say.
_LEAST_FITNESS = 1e-300

_Fitness = Literal["exponential", "proportional"] | Callable[..., Any]


class Objective(Settings):
    """Fitness follows from the score. Augmentation multiplies it by a factor from 1 to 2, as `1 + R / Rmax`.

    These are eqs. 2.2, 2.3 and 6.4 to 6.7 of the dissertation. Fitness is never negative, so the factor is a
    reward whatever the sign of the score.
    """

    fitness: Annotated[_Fitness, *word_or_function("exponential", "proportional")] = "exponential"
    """`base ** (correct - incorrect)`; the score itself; or your function, such as `"my_file.py:name"`."""
    base: float = Field(_BASE, gt=1)
    """The base of the exponential: the strength of selection."""
    augment: Literal["none", "R", "R_above_floor", "Sn", "Sc", "memory_entropy"] = "none"
    """The measure that the factor follows."""
    aim: Literal["maximize", "minimize"] | float = "maximize"
    """Where the factor is 2: at the ceiling, at 0, or at a number that you give as the target."""
    ceiling: float | None = Field(None, gt=0)
    """The top of the measure's range. Default: Rmax for R, 18 for smearedness, and `hidden` for entropy."""

    @field_validator("aim", mode="wrap")
    @classmethod
    def _explain_aim(cls, given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate({"maximise": "maximize", "minimise": "minimize"}.get(str(given).lower(), given))
        except ValidationError:
            raise ValueError(
                f'{as_toml(given)} is not known. Write "maximize", "minimize" or a number.'
            ) from None

    @model_validator(mode="after")
    def _check_effects(self) -> Self:
        if self.base != _BASE and self.fitness != "exponential":
            raise SettingsError(
                ("base",), "would have no effect, as fitness is not exponential. Leave it out."
            )
        for name, unset in (("aim", "maximize"), ("ceiling", None)):
            if getattr(self, name) != unset and self.augment == "none":
                raise SettingsError(
                    (name,), "would have no effect. Leave it out, or name a measure in augment."
                )
        return self

    def ceiling_for(self, r_max: float, hidden: int) -> float:
        """The top of the measure's range, given the most that R can be and the number of hidden nodes."""
        defaults = {"Sn": _SMEAREDNESS_CEILING, "Sc": _SMEAREDNESS_CEILING, "memory_entropy": hidden}
        ceiling = self.ceiling or defaults.get(self.augment, r_max)
        if not isinstance(self.aim, str) and not 0 <= self.aim <= ceiling:
            problem = f"{self.aim:g} is out of the measure's range. Give a target from 0 to {ceiling:g}."
            raise SettingsError(("aim",), problem)
        return ceiling

    def bonuses(self, measured: Mapping[str, Array], ceiling: float) -> list[Array]:
        """For each of the `measures`, the factor less 1. To maximise or minimise is to aim at one end."""
        target = {"maximize": ceiling, "minimize": 0.0}[self.aim] if isinstance(self.aim, str) else self.aim
        distances = (abs(np.minimum(measured[name], ceiling) - target) for name in self.measures)
        return [1 - distance / max(target, ceiling - target) for distance in distances]

    @property
    def measures(self) -> tuple[str, ...]:
        """What must be measured of every agent."""
        return () if self.augment == "none" else (self.augment,)

    def log_fitness(
        self, scores: Array, merit: Array, measured: Mapping[str, Array], ceiling: float
    ) -> Array:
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
        for bonus in self.bonuses(measured, ceiling):
            log_fitness += np.log1p(bonus.reshape(scores.shape))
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
