"""How long the populations of an ecology last. One that reaches the limit is censored."""

import polars as pl

from animat.analysis._censored import kaplan_meier, log_rank, medians
from animat.analysis._comparisons import ALPHA, holm
from animat.experiments import Results


def survival_curves(results: Results) -> pl.DataFrame:
    """For each condition and sweep point, the share of populations `surviving` each `step`.

    It is Kaplan and Meier's estimate, with its 95% interval from `low` to `high`.
    """
    axes = results.plan.axes
    return kaplan_meier(_times(results), axes).select(
        "condition",
        *axes,
        step="until",
        surviving=1 - pl.col("share"),
        low=1 - pl.col("high"),
        high=1 - pl.col("low"),
    )


def survival_times(results: Results) -> pl.DataFrame:
    """For each condition and sweep point: its `runs`, how many are `extinct`, and the `median` steps to that.

    `low` and `high` bound the median's 95% interval. A null is beyond the limit.
    """
    return medians(_times(results), results.plan.axes).rename({"events": "extinct"})


def compare_survival(results: Results) -> pl.DataFrame:
    """The log-rank test of each `condition` against each earlier one, `other`, at each sweep point.

    `p_holm` has Holm's correction over the table. The `verdict` is "longer" or "shorter" if that is below
    0.05, and otherwise "unresolved".
    """
    runs, names, axes = _times(results), results.plan.conditions, results.plan.axes
    tests = pl.concat(
        log_rank(runs.filter(pl.col("condition").is_in(names[first:])), axes, other).with_columns(
            other=pl.lit(other)
        )
        for first, other in enumerate(names)
    )
    found = pl.when(pl.col("_z") < 0).then(pl.lit("longer")).otherwise(pl.lit("shorter"))
    return tests.with_columns(p_holm=holm(tests["p"].to_numpy())).select(
        "condition",
        "other",
        *axes,
        "p",
        "p_holm",
        verdict=pl.when(pl.col("p_holm") < ALPHA).then(found).otherwise(pl.lit("unresolved")),
    )


def _times(results: Results) -> pl.DataFrame:
    results.plan.require("ecology")
    return results.runs.select("condition", *results.plan.axes, until="steps", _met="extinct")
