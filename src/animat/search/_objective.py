"""From scores to what selection sees."""

import math
from collections.abc import Mapping
from typing import Literal

import numpy as np
from pydantic import Field

from animat.kernels import Array
from animat.settings import Settings


class Objective(Settings):
    """Fitness is `base ** (correct - incorrect)`, times `1 + R / Rmax` when it is augmented.

    These are eqs. 2.2 and 2.3 of the dissertation. Rmax is the number of concepts or of memory nodes,
    whichever is smaller.
    """

    augment: Literal["none", "R"] = "none"
    """The measure that multiplies fitness."""
    base: float = Field(1.1, gt=1)
    """The base of the exponential: the strength of selection."""

    @property
    def measures(self) -> tuple[str, ...]:
        """What must be measured of every agent."""
        return () if self.augment == "none" else (self.augment,)

    def log_fitness(self, merit: Array, measured: Mapping[str, Array], r_max: float) -> Array:
        """The natural logarithm of fitness, given its exponent and the `measures`."""
        log_fitness = merit * math.log(self.base)
        if self.augment != "none":
            log_fitness += np.log1p(measured[self.augment] / r_max)
        return log_fitness
