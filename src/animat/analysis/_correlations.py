"""Whether two figures of the final agents rise and fall together."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import polars as pl

from animat.analysis._comparisons import ALPHA
from animat.analysis._summaries import run_values
from animat.errors import InputError, suggest
from animat.experiments import Results

_SCHEMA = {"runs": pl.Int64} | dict.fromkeys(("correlation", "low", "high", "p"), pl.Float64)


def correlate(
    results: Results,
    x: str,
    y: str,
    *,
    test: str | None = None,
    given: str | None = None,
    pooling: Sequence[str] = (),
) -> pl.DataFrame:
    """Spearman's rank correlation of two columns of `runs`, for each condition and sweep point.

    Args:
        test: Take `y` from this test, as `run_values` does.
        given: A third column to hold fixed: what its ranks explain is taken out of the other two.
        pooling: `condition` or swept keys whose runs are taken together.

    Returns:
        The `runs`, the `correlation`, its 95% interval `low` to `high` (Fisher's, with Bonett and Wright's
        variance), and the two-sided `p` of Student's t. They are null if the runs are too few or all alike.
    """
    labels = ["condition", *results.plan.axes]
    for key in (key for key in pooling if key not in labels):
        raise InputError(f'pooling: "{key}" is not swept. {suggest(key, labels)}')
    values = {"_x": run_values(results, x), "_y": run_values(results, y, test=test)}
    values |= {"_given": run_values(results, given)} if given else {}
    groups = [key for key in labels if key not in pooling]
    runs = results.runs[labels].with_columns(**values).drop_nulls(list(values))
    parts = runs.partition_by(groups) if groups else [runs]
    found = pl.DataFrame([_spearman(own[list(values)]) for own in parts], schema=_SCHEMA)
    return runs[groups].unique(maintain_order=True).hstack(found) if groups else found


def _spearman(values: pl.DataFrame) -> dict[str, float]:
    from scipy import stats

    # Each variable that is held fixed costs a degree of freedom.
    row, free = {"runs": len(values)}, len(values) - values.width
    if free < 2:
        return {**row}
    ranks = values.select(pl.all().rank()).to_numpy()
    fixed = np.column_stack([np.ones(len(ranks)), ranks[:, 2:]])
    left = ranks[:, :2] - fixed @ np.linalg.lstsq(fixed, ranks[:, :2])[0]
    if left.std(axis=0).min() < 1e-9:
        return {**row}
    # Just short of 1, where the transform and t are infinite.
    r = float(np.corrcoef(left.T)[0, 1].clip(-1 + 1e-12, 1 - 1e-12))
    margin = NormalDist().inv_cdf(1 - ALPHA / 2) * math.sqrt((1 + r**2 / 2) / (free - 1))
    return row | {
        "correlation": r,
        "low": math.tanh(math.atanh(r) - margin),
        "high": math.tanh(math.atanh(r) + margin),
        "p": 2 * stats.t.sf(abs(r) * math.sqrt(free / (1 - r**2)), free),
    }
