"""Evolved architectures beside the standard ones, on seeds that selection never saw."""

import numpy as np
import polars as pl

from animat.analysis._comparisons import ALPHA, holm
from animat.analysis._summaries import means
from animat.errors import InputError
from animat.experiments import Cell, Results
from animat.kernels.streams import Purpose, stream_keys
from animat.problems import Architecture

ARCHITECTURES = "evolved", "layered", "complete"
_FIGURES = "score", "error", "accuracy", "connections"


def architecture_cells(results: Results) -> list[tuple[Cell, Architecture]]:
    """The cells that evolve architectures, each with its problem."""
    tables = ((cell, cell.settings.get("problem", {})) for cell in results.plan.cells)
    return [(cell, Architecture(**table)) for cell, table in tables if table.get("kind") == "architecture"]


def retrain(results: Results, trainings: int = 16) -> pl.DataFrame:
    """Each run's final architecture, the layered one and the complete one, trained from the same new weights.

    There is a row for each run and `architecture`, with the mean `score`, `error` and `accuracy` of that many
    trainings, and its `connections`.
    """
    if not isinstance(trainings, int) or not 1 <= trainings <= 10_000:
        raise InputError(f"trainings: got {trainings!r}. Pass a whole number from 1 to 10,000.")
    rows, finished = [], set(results.runs["seed"])
    for cell, problem in architecture_cells(results):
        for replicate, seed in (run for run in enumerate(cell.seeds) if run[1] in finished):
            evolved = results.solution(cell.condition, replicate, where=cell.point)
            matrices = np.array([evolved, problem.standard("layered"), problem.standard("complete")])
            keys = stream_keys(np.array([seed]), Purpose.TESTING, np.arange(trainings))
            found = problem.train(matrices.repeat(trainings, axis=0), np.tile(keys, len(matrices)))
            figures = (found[name].reshape(len(matrices), -1).mean(axis=1) for name in _FIGURES)
            rows += [(seed, *row) for row in zip(ARCHITECTURES, *figures, strict=True)]
    schema = {"seed": pl.Int64, "architecture": pl.String, **dict.fromkeys(_FIGURES, pl.Float64)}
    labels = results.runs[["condition", "replicate", "seed", *results.plan.axes]]
    return labels.join(pl.DataFrame(rows, schema, orient="row"), on="seed", maintain_order="left_right")


def compare_architectures(results: Results, retrained: pl.DataFrame | None = None) -> pl.DataFrame:
    """For each condition, sweep point and `architecture`, the means of `retrain` with their standard errors.

    A standard architecture's row also has the evolved ones' score less its own, as `difference`, with the 95%
    interval `low` to `high` and the `p` of a paired t-test over the runs. `p_holm` is corrected over the
    table.
    """
    from scipy import stats

    retrained = retrain(results) if retrained is None else retrained
    gain = pl.when(pl.col("architecture") != "evolved").then(pl.first("score").over("seed") - pl.col("score"))
    table = (
        retrained.with_columns(difference=gain)
        .group_by("condition", *results.plan.axes, "architecture", maintain_order=True)
        .agg(*means([*_FIGURES, "difference"]), runs=pl.len().cast(pl.Int64))
    )
    difference, error, runs = (table[name].to_numpy() for name in ("difference", "difference_se", "runs"))
    with np.errstate(invalid="ignore", divide="ignore"):
        margin = error * stats.t.isf(ALPHA / 2, runs - 1)
        p = 2 * stats.t.sf(abs(difference) / error, runs - 1)
    p[error == 0] = 1  # Every run found the standard one itself.
    corrected = p.copy()
    corrected[~np.isnan(p)] = holm(p[~np.isnan(p)])
    return table.with_columns(
        low=difference - margin, high=difference + margin, p=p, p_holm=corrected
    ).fill_nan(None)
