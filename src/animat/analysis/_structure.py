"""What the ancestors are made of (dissertation, section 4.3.6)."""

import polars as pl

from animat.analysis._summaries import curves
from animat.experiments import Results


def gate_kinds(results: Results) -> pl.DataFrame:
    """Along the line of descent, as in `curves`: the `gates` of each `kind`, and their `share` of all."""
    kinds = [name for name in results.runs.columns if name.startswith("gates.")]
    shares = {f"share{kind}": _share(kind, "gates") for kind in kinds}
    table = curves(results, "lineage", {kind: pl.col(kind) for kind in kinds} | shares)
    labels = "condition", *results.plan.axes, "generation", "evaluations"
    figures = {"gates": "{}", "gates_se": "{}_se", "share": "share{}", "share_se": "share{}_se"}
    rows = [
        table.select(
            *labels,
            kind=pl.lit(kind.removeprefix("gates.")),
            **{name: form.format(kind) for name, form in figures.items()},
        )
        for kind in kinds
    ]
    blank = (
        table[list(labels)]
        .clear()
        .hstack(pl.DataFrame(schema={"kind": pl.String} | dict.fromkeys(figures, pl.Float64)))
    )
    return pl.concat([blank, *rows]).drop_nulls("gates")


def cycles(results: Results) -> pl.DataFrame:
    """Along the line of descent, as in `curves`: the shares of all links in `one_cycles` and `two_cycles`."""
    return curves(results, "lineage", {name: _share(name, "links") for name in ("one_cycles", "two_cycles")})


def _share(part: str, whole: str) -> pl.Expr:
    """An agent with none of the whole is left out of the mean."""
    return pl.when(pl.col(whole) > 0).then(pl.col(part) / pl.col(whole))
