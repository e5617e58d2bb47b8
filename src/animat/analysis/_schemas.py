"""Schemas over the generations, beside the schema theorem."""

import polars as pl

from animat.analysis._summaries import means
from animat.experiments import Results


def schema_counts(results: Results) -> pl.DataFrame:
    """For each condition, sweep point, `schema` and generation, means over the runs with standard errors.

    `count` is what was observed, and `bound` the least that the theorem expected of it from the generation
    before. The theorem says that the expectation of `excess`, their difference, is at least 0.
    """
    bound = pl.col("next_bound").shift().over("seed", "schema")
    return (
        results.schemas.with_columns(bound=bound, excess=pl.col("count") - bound)
        .group_by("condition", *results.plan.axes, "schema", "generation", maintain_order=True)
        .agg(*means(["count", "bound", "excess"]), runs=pl.len())
    )
