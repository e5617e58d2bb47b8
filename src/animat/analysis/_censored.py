"""Times to an event that some runs never meet. Those are censored: they count for as long as they went on.

Each function takes a row for each run, with the time `until` which it went on, and whether it `_met` it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from animat.analysis._comparisons import holm, paired


def kaplan_meier(runs: pl.DataFrame, axes: Sequence[str]) -> pl.DataFrame:
    """The `share` that has met the event by each `until`.

    `low` and `high` bound its 95% interval, by Greenwood's formula on the log-log scale.
    """
    cell = ["condition", *axes]
    events = (
        runs.group_by(*cell, "until", maintain_order=True)
        .agg(ended=pl.len().cast(pl.Int64), events=pl.sum("_met").cast(pl.Int64))
        .group_by(cell, maintain_order=True)
        .agg(pl.all().sort_by("until"))
        .explode("until", "ended", "events")
    )
    at_risk, met = pl.col("ended").cum_sum(reverse=True), pl.col("events")
    spared = (1 - met / at_risk).cum_prod()
    spread = (1.959964 * (met / (at_risk * (at_risk - met))).cum_sum().sqrt() / spared.log()).exp()
    bounds = {"low": 1 - spared**spread, "high": 1 - spared ** (1 / spread)}
    return events.select(
        *cell,
        "until",
        share=(1 - spared).over(cell),
        **{
            name: pl.when(spared.is_between(0, 1, "none")).then(bound).over(cell)
            for name, bound in bounds.items()
        },
    )


def medians(runs: pl.DataFrame, axes: Sequence[str]) -> pl.DataFrame:
    """The number of `runs` and of `events`, and the `median` time with its interval, `low` to `high`."""

    def halfway(column: str) -> pl.Expr:
        return pl.col("until").filter(pl.col(column).fill_null(pl.col("share")) >= 0.5 - 1e-9).min()

    cell = ["condition", *axes]
    counts = runs.group_by(cell, maintain_order=True).agg(runs=pl.len(), events=pl.sum("_met"))
    times = (
        kaplan_meier(runs, axes)
        .group_by(cell, maintain_order=True)
        .agg(median=halfway("share"), low=halfway("high"), high=halfway("low"))
    )
    return counts.hstack(times.drop(cell))


def log_rank(runs: pl.DataFrame, axes: Sequence[str], baseline: str) -> pl.DataFrame:
    """Each other condition against the baseline. `_z` is above 0 where it meets the event sooner."""
    from scipy import stats

    def censored(own: pl.DataFrame) -> Any:
        return stats.CensoredData.right_censored(own["until"].to_numpy(), (~own["_met"]).to_numpy())

    labels, pairs = paired(runs, axes, baseline)
    with np.errstate(invalid="ignore", divide="ignore"):  # Where no run meets it, there is no evidence.
        tests = [stats.logrank(*map(censored, pair)) for pair in pairs]
    z = np.nan_to_num([test.statistic for test in tests])
    p = np.nan_to_num([test.pvalue for test in tests], nan=1.0)
    return labels.with_columns(_z=z, p=p, p_holm=holm(p))
