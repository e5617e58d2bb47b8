"""MAP-Elites' final archives, averaged over replicates (dissertation, figure 6.7)."""

import math

import polars as pl

from animat.analysis._summaries import check_columns, means
from animat.experiments import Results
from animat.measures import column_of
from animat.search import bin_edges

RARELY_FILLED = pl.col("filled") < 0.5


def elite_map(results: Results, column: str = "score", axes: int | None = None) -> pl.DataFrame:
    """For each cell that any replicate `filled`: the share that did, and the mean over them.

    A cell has its bin along each measure, as `bin.R`, and that bin's bounds, as `low.R` and `high.R`. Where
    chance enters, the figures are from new draws.

    Args:
        axes: Keep only the first this many measures, with each run's highest value along the others.
    """
    plan, labels, tables = results.plan, ["condition", *results.plan.axes], []
    rows = results.scan("snapshots")
    check_columns(rows.collect_schema(), [column])
    last = results.runs.select("seed", generation="generations")
    elites = rows.join(last.lazy(), on=["seed", "generation"], how="semi").collect().sort("replicate")
    for cell in plan.cells:
        own, grid = elites.filter(pl.col("seed").is_in(cell.seeds)), cell.settings["search"].get("axes")
        if not grid or own.is_empty():
            continue
        grid = {
            column_of(axis["measure"]): axis for axis in (grid if isinstance(grid, list) else [grid])[:axes]
        }
        bins = [f"bin.{name}" for name in grid]
        bounds: dict[str, pl.Expr] = {}
        for name, axis in grid.items():
            edges = pl.lit(
                pl.Series([-math.inf, *bin_edges(axis["low"], axis["high"], axis["bins"]), math.inf])
            )
            bounds |= {
                f"low.{name}": edges.gather(f"bin.{name}"),
                f"high.{name}": edges.gather(pl.col(f"bin.{name}") + 1),
            }
        tables.append(
            own.group_by(*labels, *bins, "seed", maintain_order=True)
            .agg(pl.max(column))
            .group_by(*labels, *bins, maintain_order=True)
            .agg(*means([column]), filled=(pl.len() / own["seed"].n_unique()).round(9))
            .with_columns(**bounds)
            .sort(bins)
        )
    return pl.concat(tables, how="diagonal") if tables else elites[labels].clear()


def best_cells(cells: pl.DataFrame, column: str = "score") -> pl.DataFrame:
    """The top row of one `elite_map` and all that tie with it, of those that half of the runs or more filled.

    A cell that few filled may owe its mean to one good run.
    """
    return cells.filter(~RARELY_FILLED).filter(pl.col(column).is_close(pl.max(column)))
