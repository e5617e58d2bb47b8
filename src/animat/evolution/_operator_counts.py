"""How each of an encoding's named operators fares."""

import numpy as np

from animat.genomes import Genomes, NamedOperators
from animat.kernels import Array
from animat.search import NEUTRAL, Brood, is_mutant

FATES = "births", "alone", "neutral", "fixed"


def count_births(encoding: NamedOperators, brood: Brood, log_fitness: Array) -> Array:
    """The first three `FATES` of a brood, `[run, operator, fate]`."""
    applied = (
        encoding.applied(brood.genomes).reshape(*log_fitness.shape, -1)
        * is_mutant(brood.operators)[..., None]
    )
    alone = (applied > 0) & (applied.sum(axis=2, keepdims=True) == 1)
    neutral = alone & (abs(log_fitness - brood.parent_fitness) <= NEUTRAL)[..., None]
    return np.asarray(np.stack([applied > 0, alone, neutral], axis=3).sum(axis=1))


def count_fixed(encoding: NamedOperators, ancestors: Genomes, operators: Array) -> Array:
    """For each operator, the ancestors whose birth it had a part in."""
    return np.asarray((encoding.applied(ancestors)[is_mutant(operators)] > 0).sum(axis=0))
