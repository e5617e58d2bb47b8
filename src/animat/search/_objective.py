"""From scores to what selection sees."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import (
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

from animat import own_code
from animat.errors import AnimatError, OwnCodeError, SettingsError
from animat.kernels import Array
from animat.measures import CATALOGUE, Choice, Sizes, column_of
from animat.settings import OneOrMore, Settings, as_toml, match_word, word_or_function

_BASE = 1.1

# A fitness of 0 stands for this, so that in a population of zeros augmentation still has its say.
_LEAST_FITNESS = 1e-300

_Fitness = Literal["exponential", "proportional"] | Callable[..., Any]


_NONE, _RAW = "none", "R_raw"


class Factor(NamedTuple):
    """To maximise or minimise a measure is to aim at one end of its range."""

    column: str
    target: float
    ceiling: float

    def bonus(self, measured: Mapping[str, Array]) -> Array:
        """The factor less 1."""
        distance = abs(measured[self.column].clip(0, self.ceiling) - self.target)
        return np.asarray(1 - distance / max(self.target, self.ceiling - self.target))


def _read_aim(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate({"maximise": "maximize", "minimise": "minimize"}.get(str(given).lower(), given))
    except ValidationError:
        raise ValueError(
            f'{as_toml(given)} is not known. Write "maximize", "minimize" or a number.'
        ) from None


class Objective(Settings):
    """Fitness follows from the score. Augmentation multiplies it by a factor from 1 to 2, as `1 + R / Rmax`.

    These are eqs. 2.2, 2.3 and 6.4 to 6.7 of the dissertation. Fitness is never negative, so the factor is a
    reward whatever the sign of the score.

    A random memory has R too. So where the task or the brain involves chance, `augment = "R"` follows
    `R_above_floor`. `"R_raw"` always follows R itself, as the dissertation does.
    """

    fitness: Annotated[_Fitness, *word_or_function("exponential", "proportional")] = "exponential"
    """`base ** (correct - incorrect)`; the score itself; or your function, such as `"my_file.py:name"`."""
    base: float = Field(_BASE, gt=1)
    """The base of the exponential: the strength of selection."""
    augment: OneOrMore[Choice] = Field((_NONE,), min_length=1)
    """The [measure](methods.md#measures) that the factor follows, or a list, with a factor for each."""
    aim: OneOrMore[Annotated[Literal["maximize", "minimize"] | float, WrapValidator(_read_aim)]] = (
        "maximize",
    )
    """Where the factor is 2: at the ceiling, at 0, or at a number that you give as the target."""
    ceiling: OneOrMore[Annotated[float, Field(gt=0)]] = ()
    """The top of the measure's range. Each of our measures has a default."""

    @field_validator("augment")
    @classmethod
    def _spell_own_words(cls, given: tuple[Choice, ...]) -> tuple[Choice, ...]:
        return tuple((isinstance(one, str) and match_word(one, [_NONE, _RAW])) or one for one in given)

    @model_validator(mode="after")
    def _check_effects(self) -> Self:
        if self.base != _BASE and self.fitness != "exponential":
            raise SettingsError(
                ("base",), "would have no effect, as fitness is not exponential. Leave it out."
            )
        for name, unset in (("aim", ("maximize",)), ("ceiling", ())):
            if (given := getattr(self, name)) != unset and not self.measures:
                raise SettingsError(
                    (name,), "would have no effect. Leave it out, or name a measure in augment."
                )
            if given != unset and len(given) not in (1, len(self.measures)):
                problem = f"it has {len(given)} values. Give one, or one for each measure in augment."
                raise SettingsError((name,), problem)
        return self

    @property
    def measures(self) -> tuple[Choice, ...]:
        """What must be measured of every agent."""
        return () if self.augment == (_NONE,) else self.augment

    def resolved(self, chance: bool) -> Self:
        """With the measures that R and its raw form stand for, in runs that do or do not involve chance."""
        meant: dict[Choice, Choice] = {"R": "R_above_floor" if chance else "R", _RAW: "R"}
        return self.model_copy(update={"augment": tuple(meant.get(one, one) for one in self.augment)})

    def factors(self, sizes: Sizes) -> list[Factor]:
        factors = []
        for choice, aim, given in zip(self.measures, cycle(self.aim), cycle(self.ceiling or [0.0])):
            if not (given or choice in CATALOGUE):
                problem = f"the range of {column_of(choice)} is not known. Give the value that it can reach."
                raise SettingsError(("ceiling",), problem)
            ceiling = given or CATALOGUE[str(choice)].ceiling(sizes)
            target = {"maximize": ceiling, "minimize": 0.0}[aim] if isinstance(aim, str) else aim
            if not 0 <= target <= ceiling:
                problem = f"{target:g} is out of the measure's range. Give a target from 0 to {ceiling:g}."
                raise SettingsError(("aim",), problem)
            factors.append(Factor(column_of(choice), target, ceiling))
        return factors

    def log_fitness(self, scores: Array, merit: Array, bonuses: Sequence[Array]) -> Array:
        """The natural logarithm of fitness, `[run, agent]`, from scores, their exponents and bonuses."""
        if callable(self.fitness):
            log_fitness = logarithm(
                np.array([_own_fitness(self.fitness, population) for population in scores])
            )
        elif self.fitness == "exponential":
            log_fitness = merit * math.log(self.base)
        elif scores.min() >= 0:
            log_fitness = logarithm(scores)
        else:
            raise AnimatError(
                f"objective.fitness: an agent scored {scores.min():g}, and proportional fitness cannot be "
                'negative. Use "exponential", or a function of your own that shifts the scores.'
            )
        for bonus in bonuses:
            log_fitness += np.log1p(bonus.reshape(scores.shape))
        return log_fitness


def logarithm(fitness: Array) -> Array:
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
