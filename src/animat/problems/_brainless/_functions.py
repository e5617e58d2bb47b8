"""OneMax, and users' own functions of bits or of reals."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, SerializeAsAny, field_validator, model_validator

from animat import genomes, own_code
from animat.errors import OwnCodeError, SettingsError
from animat.genomes import Bits, Crossover, Genomes, Reals, Schema, VectorCoding, VectorEncoding
from animat.kernels import Array
from animat.kernels.records import Record
from animat.problems._brainless._problem import Problem
from animat.settings import OneOrMore, word_or_function

_MAX_LENGTH = 1_000_000

_AnyCoding = Annotated[SerializeAsAny[VectorCoding], BeforeValidator(genomes.VECTORS.build)]


class BitString(Problem):
    length: int = Field(100, ge=2, le=_MAX_LENGTH)
    """Bits in a genome."""
    crossover: Crossover = "one-point"
    """How two parents are mixed, where the search has `crossover`."""
    flip_rate: float | None = Field(None, ge=0, le=0.5)
    """The chance that a bit flips at a birth. Default: one over the length."""
    schemas: OneOrMore[str] = Field((), max_length=100)
    """Patterns such as `"**1**0*"` to count in every generation. A short one is filled up with stars."""

    @model_validator(mode="after")
    def _check_schemas(self) -> Self:
        for pattern in self.schemas:
            if set(pattern) - set("01*") or not pattern.strip("*") or len(pattern) > self.length:
                problem = (
                    f'"{pattern[:60]}" is no schema. Write up to {self.length:,} of 0, 1 and *, not '
                    "all stars."
                )
                raise SettingsError(("schemas",), problem)
        if len({pattern.rstrip("*") for pattern in self.schemas}) < len(self.schemas):
            raise SettingsError(("schemas",), "a schema is listed twice. List each once.")
        return self

    @property
    def tracked(self) -> list[Schema]:
        rate = 1 / self.length if self.flip_rate is None else self.flip_rate
        return [Schema(pattern, self.length, self.crossover, rate) for pattern in self.schemas]

    def genomes(self) -> VectorEncoding:
        return Bits(bits=1, crossover=self.crossover, flip_rate=self.flip_rate).encoding(self.length)

    def solutions(self, genomes: Genomes) -> Array:
        # Signed, so that 2 * bits - 1 is what it seems.
        return genomes.values.view(np.int8).reshape(-1, self.length)


class OneMax(BitString):
    """The score is the number of ones."""

    kind: Literal["onemax"] = "onemax"

    def judge(self, genomes: Genomes, keys: Array) -> Record:
        return {
            "score": np.bitwise_count(np.packbits(self.solutions(genomes), axis=1)).sum(axis=1, dtype=float)
        }

    def solved(self, scores: Array) -> Array:
        return scores >= (self.length if self.goal is None else self.goal)


class _OwnFunction(Problem):
    function: Annotated[Callable[..., Any], *word_or_function()] | None = None
    """Your function, such as `"my_file.py:name"`. It takes an array and gives a number; higher is better."""
    vectorized: bool = False
    """Whether it takes many at once, as rows, and gives a number for each. That is far faster."""

    def check(self) -> None:
        if self.function is None:
            raise SettingsError(("function",), 'it is missing. Name yours, as in "my_file.py:name".')

    def judge(self, genomes: Genomes, keys: Array) -> Record:
        function: Any = self.function
        rows = self.solutions(genomes).copy()
        given: Any = (
            own_code.call(function, rows) if self.vectorized else own_code.call(list, map(function, rows))
        )
        try:
            scores = np.array(given, float)
        except (TypeError, ValueError):
            scores = np.empty(0)
        if scores.shape != (len(rows),):
            wanted = f"a number for each of the {len(rows)} rows" if self.vectorized else "one number"
            shown = given if self.vectorized else given[0]
            raise OwnCodeError(f"{own_code.name_of(function)}: it returned {shown!r:.60}. Return {wanted}.")
        return {"score": scores}


class OfBits(_OwnFunction, BitString):
    """Your function of a string of bits."""

    kind: Literal["bits"] = "bits"


class OfReals(_OwnFunction):
    """Your function of reals, each within its bounds."""

    kind: Literal["reals"] = "reals"
    bounds: tuple[tuple[float, float], ...] = Field(((-1.0, 1.0),), min_length=1, max_length=_MAX_LENGTH)
    """A list with `[low, high]` for each number."""
    genome: _AnyCoding = Field(default_factory=Reals)
    """A table like `[brain.genome]`, of the kind `"reals"` or `"bits"`."""

    @field_validator("bounds", mode="before")
    @classmethod
    def _check_bounds(cls, given: Any) -> Any:
        try:
            low, high = np.array(given, float, ndmin=2).T
        except (TypeError, ValueError):
            low = high = np.zeros(1)
        if low.ndim != 1 or not (low < high).all():
            raise ValueError("write a pair for each number, the low bound first, as in [[-5, 5], [0, 1]].")
        return list(zip(low.tolist(), high.tolist(), strict=True))

    def genomes(self) -> VectorEncoding:
        return self.genome.encoding(len(self.bounds))

    def solutions(self, genomes: Genomes) -> Array:
        low, high = np.array(self.bounds).T
        return np.asarray((low + (high - low) * (self.genomes().numbers(genomes) + 1) / 2).clip(low, high))
