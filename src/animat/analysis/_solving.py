"""How soon runs solve their task. One that ends unsolved is censored: it counts for as long as it went on."""

import polars as pl

from animat.analysis._censored import kaplan_meier, log_rank, medians
from animat.analysis._comparisons import choose_baseline
from animat.experiments import Results


def solving_curves(results: Results) -> pl.DataFrame:
    """For each condition and sweep point, the share of runs `solved` by each number of `evaluations`.

    It is Kaplan and Meier's estimate. `low` and `high` bound its 95% interval, by Greenwood's formula on the
    log-log scale; they are null before the first run is solved and after the last.
    """
    return kaplan_meier(_times(results), results.plan.axes).rename(
        {"until": "evaluations", "share": "solved"}
    )


def solving_times(results: Results, baseline: str | None = None) -> pl.DataFrame:
    """For each condition and sweep point: its `runs`, how many `solved`, and how soon.

    Returns:
        - `median`: the evaluations by which half of the runs are solved; null if they never are.
        - `low`, `high`: its 95% interval. A null is beyond the evaluations that were made.
        - `p`, `p_holm`: the log-rank test against the baseline, and Holm's correction over this table.
    """
    runs, axes = _times(results), results.plan.axes
    tests = log_rank(runs, axes, choose_baseline(results, baseline)).drop("_z")
    return (
        medians(runs, axes)
        .rename({"events": "solved"})
        .join(tests, on=["condition", *axes], how="left", nulls_equal=True, maintain_order="left")
    )


def _times(results: Results) -> pl.DataFrame:
    results.plan.require("task", "problem")
    time, event = pl.coalesce("solved_at", "evaluations"), pl.col("solved_at").is_not_null()
    return results.runs.select("condition", *results.plan.axes, until=time, _met=event)
