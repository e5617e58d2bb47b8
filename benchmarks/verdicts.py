"""Estimates with 95% intervals, and the rule that turns one into a verdict on a claim."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

REPRODUCED, REFUTED, OPEN = "reproduced", "not reproduced", "too few runs to tell"

# Scores are skewed and often tie, so an interval from fewer runs is too narrow.
FEWEST_RUNS = 10

Cells = Sequence[np.ndarray]
"""The runs' values for each kind of run. Each kind weighs the same."""


class Estimate(NamedTuple):
    """`runs` are those that it rests on; for a difference, those of the side that has fewer."""

    value: float
    low: float
    high: float
    runs: int


class Range(NamedTuple):
    """Where a claim puts the true value. Within `slight` of an end, a value is too near it to matter."""

    low: float = -math.inf
    high: float = math.inf
    slight: float = 0

    def verdict(self, found: Estimate) -> str:
        if found.runs < FEWEST_RUNS:
            return OPEN
        if self.low < found.low and found.high < self.high:
            return REPRODUCED
        outside = found.high < self.low + self.slight or found.low > self.high - self.slight
        return REFUTED if outside else OPEN


def near(value: float, tolerance: float) -> Range:
    return Range(value - tolerance, value + tolerance)


def mean(cells: Cells, less: Cells = ()) -> Estimate:
    """The mean of some cells, less that of others, with Student's interval by Welch and Satterthwaite."""
    terms = [(own, sign / len(side)) for sign, side in ((1, cells), (-1, less)) for own in side]
    value = sum(weight * own.mean() for own, weight in terms)
    runs = min(sum(map(len, side)) for side in (cells, less) if side)
    if min(len(own) for own, _ in terms) < 2:
        return Estimate(value, -math.inf, math.inf, runs)
    variances = np.array([weight**2 * own.var(ddof=1) / len(own) for own, weight in terms])
    if not variances.any():
        return Estimate(value, value, value, runs)
    freedom = variances.sum() ** 2 / (variances**2 / [len(own) - 1 for own, _ in terms]).sum()
    margin = stats.t.isf(0.025, freedom) * math.sqrt(variances.sum())
    return Estimate(value, value - margin, value + margin, runs)


def resampled(statistic: Callable[..., float], *cells: np.ndarray) -> Estimate:
    """The percentile bootstrap, over 1,000 draws of whole runs. Each cell has a row for each run."""
    random = np.random.default_rng(0)
    draws = [
        statistic(*(own[random.integers(len(own), size=len(own))] for own in cells)) for _ in range(1_000)
    ]
    return Estimate(statistic(*cells), *np.percentile(draws, [2.5, 97.5]), min(map(len, cells)))
