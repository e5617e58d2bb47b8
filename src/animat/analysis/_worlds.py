"""The populations and the genes of an ecology over time. Means are over the worlds that still have agents."""

import numpy as np
import polars as pl

from animat.analysis._summaries import means
from animat.experiments import Results, Table

_CURVE_POINTS = 60


def census_curves(results: Results) -> pl.DataFrame:
    """For each condition, sweep point and `step`: the `runs` alive, and what lives in them.

    Steps are evenly spaced in the logarithm. `agents`, `carnivores` and `plants` have standard errors.
    """
    rows = _at_spaced_steps(results, "census", "every", _CURVE_POINTS).filter(pl.col("agents") > 0)
    return _means(results, rows, ["step"], ["agents", "carnivores", "plants"])


def innate_weights(results: Results) -> pl.DataFrame:
    """As `census_curves`, for the inherited `weight` of each `network` `about` each kind of thing."""
    rows = _at_spaced_steps(results, "genes", "genes_every", _CURVE_POINTS).drop_nulls("weight")
    return _means(results, rows, ["network", "about", "step"], ["weight"])


def constraint(results: Results, windows: int = 6, *, by_run: bool = False) -> pl.DataFrame:
    """How fast each group of genes changes along the lines that last, in the conditions that mutate.

    The `rate` is the substitutions of a site in a generation, over the chance of a flip. So it is 1 for sites
    that do not matter, and lower for those whose mutants die out. It is given with its standard error for
    each `network` `about` each kind of thing, and each window from the step `since` to `step`, over the
    `runs` that outlived the window.

    Args:
        windows: The most that there are. All but the first are equally long in the logarithm.
        by_run: Give each run's rate instead, with its `seed`.
    """
    rows, group = _at_spaced_steps(results, "genes", "genes_every", windows), ["seed", "network", "about"]
    flip_rates = {
        seed: rate
        for cell in results.plan.cells
        if (rate := cell.settings["ecology"].get("flip_rate"))
        for seed in cell.seeds
    }
    flips, births = (pl.col(name).diff().over(group) for name in ("substitutions", "generations"))
    expected = births * pl.col("seed").replace_strict(flip_rates, default=None, return_dtype=pl.Float64)
    rates = rows.select(
        "condition",
        *results.plan.axes,
        *group,
        pl.col("step").shift().over(group).alias("since"),
        "step",
        rate=pl.when(births > 0).then(flips / expected),
    ).drop_nulls("rate")
    return rates if by_run else _means(results, rates, ["network", "about", "since", "step"], ["rate"])


def _at_spaced_steps(results: Results, table: Table, interval: str, count: int) -> pl.DataFrame:
    """The rows at the start, at the limit, and between, in the order of the runs."""
    results.plan.require("ecology")
    wanted = []
    for cell in results.plan.cells:
        last, every = cell.generations, cell.settings["record"][interval]
        between = np.geomspace(min(every, last), last, max(count, 1)).round(6) // every * every
        wanted.append(sorted({0, *between[:-1].astype(int).tolist(), last}))
    cells = results.plan.cell_table()
    steps = (
        results.runs.join(
            cells.with_columns(step=pl.Series(wanted)),
            on=cells.columns,
            nulls_equal=True,
            maintain_order="left",
        )
        .select("seed", "step")
        .explode("step")
    )
    rows = results.scan(table).filter(pl.col("step").is_in(steps["step"].unique().implode())).collect()
    return steps.join(rows, on=["seed", "step"], maintain_order="left_right")


def _means(results: Results, rows: pl.DataFrame, groups: list[str], columns: list[str]) -> pl.DataFrame:
    return rows.group_by("condition", *results.plan.axes, *groups, maintain_order=True).agg(
        *means(columns), runs=pl.len()
    )
