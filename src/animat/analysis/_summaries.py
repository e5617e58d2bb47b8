"""Means over replicates, with their standard errors."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from animat.experiments import Results

_TEST_FIGURES = "score", "R", "R_floor", "Sn", "Sc"
_FINAL_FIGURES = *_TEST_FIGURES, "gates"


def summarise(results: Results) -> pl.DataFrame:
    """For each condition and sweep point: its `runs`, how many `solved`, and the final agents' means.

    Each mean has its standard error beside it, as in `score_se`; that is null for a single run.
    """
    return results.runs.group_by("condition", *results.plan.axes, maintain_order=True).agg(
        *_means(_FINAL_FIGURES), runs=pl.len(), solved=pl.col("solved_at").count()
    )


def summarise_tests(results: Results) -> pl.DataFrame:
    """For each condition, sweep point, test and value that the test sweeps: its `runs`, and their means."""
    groups = "condition", *results.plan.axes, "test", *results.plan.test_axes
    return results.tests.group_by(groups, maintain_order=True).agg(*_means(_TEST_FIGURES), runs=pl.len())


def curves(
    results: Results, table: Literal["lineage", "generations"], columns: Sequence[str], points: int = 400
) -> pl.DataFrame:
    """Means over replicates, with standard errors, for each condition, sweep point and generation.

    Of a long run, about `points` evenly spaced generations are taken, with the last, so memory stays small.
    """
    generations = set()
    spans = {(cell.generations, cell.settings["record"]["every"]) for cell in results.plan.cells}
    for last, every in spans:
        generations |= {*range(0, last, every * max(1, last // every // points)), last}
    rows = results.scan(table).filter(pl.col("generation").is_in(generations))
    cell = "condition", *results.plan.axes
    # Sums are taken in the order of the replicates, so that they do not depend on the folder's history.
    return (
        rows.select(*cell, "replicate", "generation", *columns)
        .collect(engine="streaming")
        .sort("generation", "replicate")
        .group_by(*cell, "generation", maintain_order=True)
        .agg(_means(columns))
    )


def mean_text(mean: float | None, standard_error: float | None = None) -> str:
    """A mean with its standard error, to three decimals, or four where the error needs them."""
    if mean is None:
        return "none"
    if standard_error is None:
        return f"{mean:.3f}"
    decimals = 4 if 0 < standard_error < 0.001 else 3
    return f"{mean:.{decimals}f} ± {standard_error:.{decimals}f}"


def _means(columns: Sequence[str]) -> list[pl.Expr]:
    return [
        figure
        for name in columns
        for figure in (
            pl.col(name).mean(),
            (pl.col(name).std() / pl.col(name).count().sqrt()).alias(f"{name}_se"),
        )
    ]
