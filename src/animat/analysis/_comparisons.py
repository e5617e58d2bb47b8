"""Comparing each condition with a baseline."""

import itertools
import math
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl

from animat.errors import InputError, suggest
from animat.experiments import Results
from animat.kernels import Array

ALPHA = 0.05
_POWER = 0.8

# Up to this many ways to deal the runs into two groups, the test goes through them all.
_MAX_EXACT_SPLITS = 20_000

_SCHEMA = {
    "runs": pl.Int64,
    "baseline_runs": pl.Int64,
    "difference": pl.Float64,
    "low": pl.Float64,
    "high": pl.Float64,
    "superiority": pl.Float64,
    "p": pl.Float64,
    "p_holm": pl.Float64,
    "verdict": pl.String,
    "runs_needed": pl.Int64,
}


def choose_baseline(results: Results, baseline: str | None = None) -> str:
    """The condition named, or else `control` if there is one, or else the first."""
    conditions = results.plan.conditions
    if baseline is None:
        return next((name for name in conditions if name.lower() == "control"), conditions[0])
    if baseline not in conditions:
        raise InputError(f'baseline: there is no condition "{baseline}". {suggest(baseline, conditions)}')
    return baseline


def compare(
    results: Results, column: str = "score", baseline: str | None = None, *, test: str | None = None
) -> pl.DataFrame:
    """Compare a column of `results.runs` between each condition and the baseline, at each sweep point.

    Args:
        test: Compare the figures of this test instead, at each value that it sweeps.

    Returns:
        A row for each comparison, with the condition, the swept values, and these columns:

        - `difference`, `low`, `high`: the condition's mean less the baseline's, and Welch's 95% interval.
        - `superiority`: the chance that a run of the condition beats one of the baseline; a tie is half.
        - `p`, `p_holm`: the two-sided Mann-Whitney test, and Holm's correction over the rows of this table.
        - `verdict`: "higher" or "lower" if `p_holm` is below 0.05; "too few runs" if no outcome could have
          been, with so few; otherwise "unresolved".
        - `runs_needed`: where there is no finding, the runs a condition that would detect an effect of the
          size seen four times in five (Noether's formula). It is a rough guide.
    """
    baseline = choose_baseline(results, baseline)
    runs, axes = results.runs, results.plan.axes
    if test is not None:
        if test not in (tests := results.plan.tests):
            raise InputError(f'test: there is no test "{test}". {suggest(test, tests)}')
        runs, axes = results.tests.filter(test=test), [*axes, *tests[test]]
    numeric = [name for name, dtype in runs.schema.items() if dtype.is_numeric()]
    if column not in numeric:
        raise InputError(f'column: the runs have no numbers named "{column}". {suggest(column, numeric)}')
    if column != "solved_at":  # A task without concepts has no R, and a brain without gates no count of them.
        runs = runs.drop_nulls(column)
    if runs[column].has_nulls():
        raise InputError(
            f"column: some runs have no {column}, and leaving them out would bias the test. Use another."
        )
    cells = runs.partition_by("condition", *axes, as_dict=True)
    pairs = {
        key: (group[column].to_numpy(), cells[baseline, *key[1:]][column].to_numpy())
        for key, group in cells.items()
        if key[0] != baseline and (baseline, *key[1:]) in cells
    }
    rows = [_test(*pair) for pair in pairs.values()]
    for row, corrected in zip(rows, holm(np.array([row["p"] for row in rows])), strict=True):
        row |= _conclude(row, corrected, len(rows))
    labels = pl.DataFrame(list(pairs), schema=runs[["condition", *axes]].schema, orient="row")
    return labels.hstack(pl.DataFrame(rows, schema=_SCHEMA))


def holm(p_values: Array) -> Array:
    """Holm's step-down correction."""
    order = np.argsort(p_values)
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.asarray(np.minimum(corrected, 1))


def _test(sample: Array, reference: Array) -> dict[str, Any]:
    from scipy import stats

    n, m = len(sample), len(reference)
    ranks = stats.rankdata(np.concatenate([sample, reference]))
    wins = ranks[:n].sum() - n * (n + 1) / 2
    if np.ptp(ranks) == 0:
        p = 1.0
    elif math.comb(n + m, n) <= _MAX_EXACT_SPLITS:
        # Scores tie often, which SciPy's exact method does not allow for.
        smaller = ranks[:n] if n <= m else ranks[n:]
        sums = np.array(list(itertools.combinations(ranks, len(smaller)))).sum(axis=1)
        p = min(1.0, 2 * min(np.mean(sums <= smaller.sum()), np.mean(sums >= smaller.sum())))
    else:
        p = stats.mannwhitneyu(sample, reference, method="asymptotic").pvalue

    difference = float(sample.mean() - reference.mean())
    row = {
        "runs": n,
        "baseline_runs": m,
        "difference": difference,
        "superiority": wins / (n * m),
        "p": float(p),
    }
    if min(n, m) > 1 and (np.ptp(sample) or np.ptp(reference)):
        first, second = sample.var(ddof=1) / n, reference.var(ddof=1) / m
        freedom = (first + second) ** 2 / (first**2 / (n - 1) + second**2 / (m - 1))
        margin = stats.t.isf(ALPHA / 2, freedom) * math.sqrt(first + second)
        row |= {"low": difference - margin, "high": difference + margin}
    return row


def _conclude(row: dict[str, Any], corrected: float, comparisons: int) -> dict[str, Any]:
    edge = row["superiority"] - 0.5
    if corrected < ALPHA:
        return {"p_holm": corrected, "verdict": "higher" if edge > 0 else "lower"}
    smallest_p = 2 / math.comb(row["runs"] + row["baseline_runs"], row["runs"])
    if smallest_p * comparisons >= ALPHA:
        return {"p_holm": corrected, "verdict": "too few runs"}
    z = NormalDist().inv_cdf(1 - ALPHA / comparisons / 2) + NormalDist().inv_cdf(_POWER)
    needed = math.ceil(z**2 / (6 * edge**2)) if edge else None
    return {"p_holm": corrected, "verdict": "unresolved", "runs_needed": needed}
