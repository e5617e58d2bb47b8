"""Comparing each condition with a baseline."""

import itertools
import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl

from animat.analysis._summaries import check_columns, figures_of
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
    """The condition named here or in `[report]`, or else `control` if there is one, or else the first."""
    conditions, baseline = results.plan.conditions, baseline or results.plan.report.baseline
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
    runs, axes = figures_of(results, test)
    return compare_rows(runs, column, axes, baseline)


def compare_rows(runs: pl.DataFrame, column: str, axes: Sequence[str], baseline: str) -> pl.DataFrame:
    """As `compare`, for any table with a row for each run, its `condition` and these swept keys."""
    check_columns(runs.schema, [column])
    # A task without concepts has no R, and a brain without gates no count of them.
    runs = runs.drop_nulls(column)
    labels, pairs = paired(runs, axes, baseline)
    rows = [_test(own[column].to_numpy(), other[column].to_numpy()) for own, other in pairs]
    for row, corrected in zip(rows, holm(np.array([row["p"] for row in rows])), strict=True):
        row |= _conclude(row, corrected, len(rows))
    return labels.hstack(pl.DataFrame(rows, schema=_SCHEMA))


def paired(
    rows: pl.DataFrame, axes: Sequence[str], baseline: str
) -> tuple[pl.DataFrame, list[tuple[pl.DataFrame, pl.DataFrame]]]:
    """Labels for each other condition at each sweep point, and its rows beside the baseline's there."""
    cells = rows.partition_by("condition", *axes, as_dict=True)
    keys = [key for key in cells if key[0] != baseline and (baseline, *key[1:]) in cells]
    labels = pl.DataFrame(keys, schema=rows[["condition", *axes]].schema, orient="row")
    return labels, [(cells[key], cells[baseline, *key[1:]]) for key in keys]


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
