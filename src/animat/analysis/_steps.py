"""What each birth on the line of descent did to the score and to R (dissertation, section 4.3.7)."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from animat.analysis._comparisons import choose_baseline, holm, paired
from animat.analysis._summaries import means
from animat.experiments import Results
from animat.kernels import Array

SECTORS = 16

_SHUFFLES = 1_999
_TESTED = {"size": pl.col("size").round_sig_figs(2), "angle": pl.col("angle").round() % 360}


def steps(results: Results) -> pl.DataFrame:
    """Each birth that changed the score or R, where parent and child are both in `lineage`.

    A step is the vector (`score_change`, `R_change`). Its `size` is its length, and its `angle` runs in
    degrees from 0 for a gain in score alone, through 90 for a gain in R alone.
    """
    labels = _labels(results).drop("births")
    return labels.join(pl.concat(_steps(results)), on="seed", maintain_order="left_right")


def roses(results: Results) -> pl.DataFrame:
    """For each condition and sweep point, the steps in each of 16 sectors, centred on `angle`.

    `count` is the mean number of steps in a run. `size` is the mean, over the runs that have such steps, of
    their mean size. Each has its standard error beside it.
    """
    sectors = pl.DataFrame({"sector": range(SECTORS)})
    return (
        _labels(results)
        .filter("births")
        .join(sectors, how="cross", maintain_order="left_right")
        .join(_tallies(results)["sector"], on=["seed", "sector"], how="left", maintain_order="left")
        .with_columns(pl.col("count").fill_null(0), angle=pl.col("sector") * 360 / SECTORS)
        .group_by("condition", *results.plan.axes, "angle", maintain_order=True)
        .agg(means(["count", "size"]))
    )


def compare_steps(results: Results, baseline: str | None = None) -> pl.DataFrame:
    """Two-sample Kolmogorov-Smirnov tests of each condition's steps against the baseline's.

    Returns:
        A row for each comparison `of` the steps' `size` (to two digits) or `angle` (to a degree), with:

        - `D`: the largest gap between the two distributions, the steps of all runs being pooled.
        - `p_pooled`: the usual p. It takes the steps of one run as independent, and so is too small.
        - `p`, `p_holm`: from dealing whole runs to the two sides 1,999 times, and Holm's correction of that.
    """
    baseline, tables = choose_baseline(results, baseline), []
    schema = {"step_count": pl.Int64, "baseline_step_count": pl.Int64} | dict.fromkeys(
        ("D", "p_pooled", "p"), pl.Float64
    )
    for name in _TESTED:
        counts = _labels(results).join(_tallies(results)[name], on="seed", maintain_order="left")
        labels, pairs = paired(counts, results.plan.axes, baseline)
        tested = pl.DataFrame([_test(*pair, name) for pair in pairs], schema=schema)
        tables.append(labels.with_columns(of=pl.lit(name)).hstack(tested))
    table = pl.concat(tables)
    return table.with_columns(p_holm=holm(table["p"].to_numpy()))


def _labels(results: Results) -> pl.DataFrame:
    """`births` says whether a run has R and every birth of its line."""
    complete = [
        seed for cell in results.plan.cells if cell.settings["record"]["every"] == 1 for seed in cell.seeds
    ]
    births = pl.col("seed").is_in(complete) & pl.col("R").is_not_null()
    return results.runs.select("condition", "replicate", "seed", *results.plan.axes, births=births)


def _steps(results: Results) -> Iterator[pl.DataFrame]:
    """A few runs at a time, as all their lines may not fit in memory."""
    # At the start of a stage the task changes too.
    starts = pl.LazyFrame(
        [
            (seed, stage["generation"])
            for cell in results.plan.cells
            for stage in cell.stages
            for seed in cell.seeds
        ],
        schema={"seed": pl.Int64, "generation": pl.Int64},
        orient="row",
    )
    score, r = pl.col("score_change"), pl.col("R_change")
    wanted = "seed", "generation", "id", "parent", "score", "R"
    for piece in results.pieces("lineage", _labels(results).filter("births")["seed"].to_list(), wanted):
        yield (
            piece.lazy()
            .with_columns(score_change=pl.col("score").diff(), R_change=pl.col("R").diff())
            .filter(
                pl.col("parent") == pl.col("id").shift(), pl.col("id").diff() > 0, pl.col("generation") > 0
            )
            .filter((score != 0) | (r != 0))
            .join(starts, on=["seed", "generation"], how="anti", maintain_order="left")
            .select(
                "seed",
                "generation",
                score,
                r,
                size=(score**2 + r**2).sqrt(),
                angle=pl.arctan2(r, score).degrees() % 360,
            )
            .collect()
        )


@functools.lru_cache(maxsize=1)
def _tallies(results: Results) -> dict[str, pl.DataFrame]:
    """For each run, the `count` of its steps by `sector`, by `size` and by `angle`."""
    sector = ((pl.col("angle") * SECTORS / 360 + 0.5).floor() % SECTORS).cast(pl.Int64)
    pieces: dict[str, list[pl.DataFrame]] = {name: [] for name in ("sector", *_TESTED)}
    for some in _steps(results):
        pieces["sector"].append(some.group_by("seed", sector=sector).agg(pl.mean("size"), count=pl.len()))
        for name, rounded in _TESTED.items():
            pieces[name].append(some.group_by("seed", rounded).agg(count=pl.len()))
    return {name: pl.concat(own) for name, own in pieces.items()}


def _test(own: pl.DataFrame, other: pl.DataFrame, name: str) -> dict[str, Any]:
    from scipy import stats

    both = pl.concat([own, other])
    seeds, runs = np.unique(both["seed"], return_inverse=True)
    values, places = np.unique(both[name], return_inverse=True)
    counts = np.zeros((len(seeds), len(values)))
    counts[runs, places] = both["count"]
    side = np.isin(seeds, own["seed"])
    deals = np.vstack([side, np.random.default_rng(0).permuted(np.tile(side, (_SHUFFLES, 1)), axis=1)])
    gaps = abs(_distributions(deals, counts) - _distributions(~deals, counts)).max(axis=1)
    n, m = int(own["count"].sum()), int(other["count"].sum())
    return {
        "step_count": n,
        "baseline_step_count": m,
        "D": gaps[0],
        "p_pooled": stats.kstwo.sf(gaps[0], math.floor(n * m / (n + m) + 0.5)),
        "p": np.mean(gaps >= gaps[0] - 1e-12),
    }


def _distributions(deals: Array, counts: Array) -> Array:
    running = (deals @ counts).cumsum(axis=1)
    return np.asarray(running / running[:, -1:])
