"""Phylogenies in the ALife community's standard form."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from animat.experiments import Results, explaining_errors
from animat.search import Births


def phylogeny(
    results: Results,
    condition: str | None = None,
    replicate: int | None = None,
    *,
    where: Mapping[str, Any] | None = None,
) -> pl.DataFrame:
    """One run's last population, and its ancestors by first parents. The arguments are as in `Results.agent`.

    The columns are `id`, `ancestor_list`, `origin_time` (the generation of birth), `extant`, and where they
    were recorded `score` and `R`. Where the line was thinned, the nearest recorded ancestor stands in.
    """
    run = results.stored(condition, replicate, where=where)
    state = run.state()
    line, snapshots = (
        results.scan(table, [run.seed]).sort("generation").collect() for table in ("lineage", "snapshots")
    )
    figures = pl.concat([rows.select("id", "score", "R") for rows in (line, snapshots)]).unique(
        "id", keep="last", maintain_order=True
    )
    recent = pl.DataFrame(
        state.births._asdict() if state else None,
        dict.fromkeys(Births._fields, pl.Int64),
    )
    shared = (
        line.unique("id", keep="first", maintain_order=True)
        .join(recent, on="id", how="anti", maintain_order="left")
        .select("id", "mate", parent=pl.col("id").shift(), generation=pl.coalesce("born", "generation"))
    )
    known = pl.concat([shared["id"], recent["id"]]).implode()
    joined = (
        pl.when(pl.col("parent").is_in(known)).then("parent").otherwise(pl.lit(shared["id"].last(), pl.Int64))
    )
    parents = (
        pl.concat_list("parent", pl.when(pl.col("mate").is_in(known)).then("mate"))
        .list.drop_nulls()
        .list.unique(maintain_order=True)
    )
    listed = parents.cast(pl.List(pl.String)).list.join(",").replace("", "none")
    return (
        pl.concat([shared, recent.select("id", "mate", parent=joined, generation="generation")])
        .select(
            "id",
            ancestor_list=pl.format("[{}]", listed),
            origin_time="generation",
            extant=pl.col("id").is_in(state.members.ids.tolist() if state else [line["id"][-1]]),
        )
        .join(figures, on="id", how="left", maintain_order="left")
    )


def write_phylogeny(
    results: Results,
    path: str | Path,
    condition: str | None = None,
    replicate: int | None = None,
    *,
    where: Mapping[str, Any] | None = None,
) -> Path:
    """Write `phylogeny` as a CSV file."""
    path, table = Path(path).expanduser(), phylogeny(results, condition, replicate, where=where)
    with explaining_errors(path), path.open("wb") as file:
        table.write_csv(file)
    return path
