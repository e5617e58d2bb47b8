"""How the operators of a graph genome fare."""

import polars as pl

from animat.analysis._summaries import means
from animat.experiments import Results
from animat.genomes import OPERATORS


def operator_fates(results: Results) -> pl.DataFrame:
    """For each condition, sweep point and `operator`, means over the runs that applied it.

    `neutral_share` is of the births in which it acted alone. `fixation_rate` is the share of all its
    `births` that lie on the line of descent.
    """
    neutral = pl.when(pl.col("alone") > 0).then(pl.col("neutral") / pl.col("alone"))
    return (
        results.operators.with_columns(
            neutral_share=neutral, fixation_rate=pl.col("fixed") / pl.col("births")
        )
        .group_by("condition", *results.plan.axes, "operator", maintain_order=True)
        .agg(means(["births", "neutral_share", "fixation_rate"]))
        .sort(pl.col("operator").cast(pl.Enum(OPERATORS)), maintain_order=True)
    )
