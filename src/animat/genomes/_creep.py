"""Creep: small normal changes to real numbers that have a range."""

from typing import Annotated

from pydantic import Field

from animat.kernels import jit
from animat.kernels.streams import Key, uniform
from animat.settings import OneOrMore, Settings


class Creeping(Settings):
    creep: OneOrMore[Annotated[float, Field(gt=0, le=1)]] = Field((0.01, 0.3), min_length=1, max_length=2)
    """The SD of a creep, in half ranges. Between two, each birth draws its own, evenly in the logarithm."""

    @property
    def creep_range(self) -> tuple[float, float]:
        return self.creep[0], self.creep[-1]


@jit
def creep_size(bits: Key, sizes: tuple[float, float]) -> float:
    return float(sizes[0] * (sizes[1] / sizes[0]) ** uniform(bits))


@jit
def reflected(number: float) -> float:
    """Folded back into the range from -1 to 1."""
    return number if abs(number) <= 1 else 1 - abs((number + 1) % 4 - 2)
