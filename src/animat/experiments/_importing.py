"""Making a results folder of runs that another program evolved."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from animat.errors import FolderError
from animat.evolution import UNSOLVED, Setup, Shape, agents_block, genome_block, population_block
from animat.experiments._folders._folder import Folder, explaining_errors
from animat.experiments._folders._manifest import new_manifest, write_manifest
from animat.experiments._folders._parquet import as_frame
from animat.experiments._folders._parts import Parts
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._plan import Plan
from animat.experiments._plans._report_settings import Report
from animat.experiments._results import Results
from animat.genomes import Genomes
from animat.kernels.records import Record


class Measured(NamedTuple):
    """Agents with their `generation`, `id` and figures, and their genomes."""

    rows: pl.DataFrame
    genomes: Genomes


class ForeignRun(NamedTuple):
    """
    Attributes:
        ancestors: Those whose genomes are known. The last is the final agent.
        lineage: Rows for other ancestors too, with what is known of them.
    """

    ancestors: Measured
    lineage: pl.DataFrame
    generations: pl.DataFrame
    snapshots: Sequence[Measured]


def write_imported(
    out: str | Path,
    origin: str,
    name: str,
    setup: Setup,
    search: Mapping[str, Any],
    runs: Sequence[ForeignRun],
) -> Results:
    """Of the setup, only the task and the brain count. `search` describes theirs, with a `population`."""
    folder = Folder(out)
    with explaining_errors(folder.path):
        if folder.path.is_file() or any(folder.path.glob("*")):
            raise FolderError(
                f"{folder.path}: something else is already there. Choose a new or empty folder."
            )
    last = max(run.lineage["generation"][-1] for run in runs)

    def spacing(tables: Sequence[pl.DataFrame]) -> int:
        return int(np.gcd.reduce(np.concatenate([table["generation"] for table in tables]))) or 1

    settings = setup.model_dump(mode="json", include={"seed", "task", "brain", "stages"}) | {
        "replicates": len(runs),
        "search": {**search, "generations": last, "stop_when_solved": False},
        "record": {
            "every": spacing([table for run in runs for table in (run.lineage, run.generations)]),
            "genomes_every": spacing([run.ancestors.rows for run in runs]),
        },
    }
    shape = Shape(setup.task.sensors, setup.task.actions, search["population"], search["population"])
    cell = Cell("default", {}, settings, shape, [])
    pieces: dict[str, list[pl.LazyFrame]] = {
        "states": [pl.LazyFrame(schema={"seed": pl.Int64, "state": pl.Binary})]
    }
    for seed, run in zip(cell.seeds, runs, strict=True):
        for table, rows in _tables(cell, setup, run):
            pieces.setdefault(table, []).append(rows.lazy().with_columns(seed=pl.lit(seed, pl.Int64)))
    with explaining_errors(folder.path):
        folder.path.mkdir(parents=True, exist_ok=True)
        Parts(folder).add({table: pl.concat(rows, how="diagonal") for table, rows in pieces.items()})
        write_manifest(folder, new_manifest(folder, Plan(name, (cell,), Report()), imported_from=origin))
    return Results(folder.path)


def _tables(cell: Cell, setup: Setup, run: ForeignRun) -> list[tuple[str, pl.DataFrame | pl.LazyFrame]]:
    rows, genomes = run.ancestors
    last, kept = rows["generation"][-1], rows["generation"].to_numpy()
    groups = [run.ancestors, *run.snapshots]
    best = max(groups, key=lambda group: group.rows["score"].to_numpy().max())
    best_genome = best.genomes[int(best.rows["score"].to_numpy().argmax())]
    seen = pl.concat(
        [
            *(
                table.select("generation", "score")
                for table in (run.lineage, *(own.rows for own in run.snapshots))
            ),
            run.generations.select("generation", score="best_score"),
        ]
    ).drop_nulls()
    solved = seen.filter(setup.task.solved(seen["score"].to_numpy()))["generation"].to_numpy()
    figures: Record = {
        "best_score": best.rows["score"].to_numpy().max(keepdims=True),
        "generations": np.array([last]),
        "planned": np.array([cell.generations]),
        "evaluations": np.array([cell.evaluations(last)]),
        "solved_at": np.array([cell.evaluations(int(solved.min())) if len(solved) else UNSOLVED]),
        **agents_block(genomes[len(rows) - 1], best_genome),
    }
    return [
        ("runs", as_frame(figures).collect().hstack(rows[-1].drop("generation", "id"))),
        ("lineage", run.lineage),
        ("generations", run.generations),
        ("genomes", as_frame(genome_block({"first_generation": kept, "last_generation": kept}, genomes))),
        *(("snapshots", own.rows) for own in run.snapshots),
        *(
            (
                "populations",
                as_frame(population_block(own.rows["generation"][0], own.rows["id"].to_numpy(), own.genomes)),
            )
            for own in run.snapshots
        ),
    ]
