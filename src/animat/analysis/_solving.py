"""How soon runs solve their task. One that ends unsolved is censored: it counts for as long as it went on."""

from typing import Any

import numpy as np
import polars as pl

from animat.analysis._comparisons import choose_baseline, holm, paired
from animat.experiments import Results
from animat.kernels import Array


def solving_curves(results: Results) -> pl.DataFrame:
    """For each condition and sweep point, the share of runs `solved` by each number of `evaluations`.

    It is Kaplan and Meier's estimate. `low` and `high` bound its 95% interval, by Greenwood's formula on the
    log-log scale; they are null before the first run is solved and after the last.
    """
    cell = ["condition", *results.plan.axes]
    events = (
        results.runs.group_by(*cell, until=pl.coalesce("solved_at", "evaluations"), maintain_order=True)
        .agg(ended=pl.len().cast(pl.Int64), events=pl.col("solved_at").count().cast(pl.Int64))
        .group_by(cell, maintain_order=True)
        .agg(pl.all().sort_by("until"))
        .explode("until", "ended", "events")
    )
    at_risk, solved = pl.col("ended").cum_sum(reverse=True), pl.col("events")
    unsolved = (1 - solved / at_risk).cum_prod()
    spread = (1.959964 * (solved / (at_risk * (at_risk - solved))).cum_sum().sqrt() / unsolved.log()).exp()
    bounds = {"low": 1 - unsolved**spread, "high": 1 - unsolved ** (1 / spread)}
    return events.select(
        *cell,
        evaluations="until",
        solved=(1 - unsolved).over(cell),
        **{
            name: pl.when(unsolved.is_between(0, 1, "none")).then(bound).over(cell)
            for name, bound in bounds.items()
        },
    )


def solving_times(results: Results, baseline: str | None = None) -> pl.DataFrame:
    """For each condition and sweep point: its `runs`, how many `solved`, and how soon.

    Returns:
        - `median`: the evaluations by which half of the runs are solved; null if they never are.
        - `low`, `high`: its 95% interval. A null is beyond the evaluations that were made.
        - `p`, `p_holm`: the log-rank test against the baseline, and Holm's correction over this table.
    """
    from scipy import stats

    cell, baseline = ["condition", *results.plan.axes], choose_baseline(results, baseline)

    def halfway(column: str) -> pl.Expr:
        return pl.col("evaluations").filter(pl.col(column).fill_null(pl.col("solved")) >= 0.5 - 1e-9).min()

    medians = (
        solving_curves(results)
        .group_by(cell, maintain_order=True)
        .agg(median=halfway("solved"), low=halfway("high"), high=halfway("low"))
    )
    counts = results.runs.group_by(cell, maintain_order=True).agg(
        runs=pl.len(), solved=pl.col("solved_at").count()
    )
    labels, pairs = paired(results.runs, results.plan.axes, baseline)
    with np.errstate(invalid="ignore", divide="ignore"):  # Where no run is solved, there is no evidence.
        p: Array = np.nan_to_num([stats.logrank(*map(_censored, pair)).pvalue for pair in pairs], nan=1.0)
    tests = labels.with_columns(p=p, p_holm=holm(p))
    for more in (medians, tests):
        counts = counts.join(more, on=cell, how="left", nulls_equal=True, maintain_order="left")
    return counts


def _censored(runs: pl.DataFrame) -> Any:
    from scipy import stats

    until = runs["solved_at"].fill_null(runs["evaluations"])
    return stats.CensoredData.right_censored(until.to_numpy(), runs["solved_at"].is_null().to_numpy())
