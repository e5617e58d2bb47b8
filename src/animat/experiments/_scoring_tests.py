"""Scoring the tests that finished runs still lack. They need only the final agents, so may come later."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

import polars as pl

from animat.evolution import score_tests
from animat.experiments._atomic import Drafts
from animat.experiments._cell import Cell
from animat.experiments._executors import Workers
from animat.experiments._folder import TESTS, Folder, explaining_errors
from animat.experiments._parquet import write_table
from animat.experiments._plan import Plan
from animat.genomes import Genomes
from animat.kernels.records import Record, from_bytes, nested_ragged

_RUNS_PER_JOB = 100


class Job(NamedTuple):
    """Some finished runs of one cell, and the keys of the variants that they lack."""

    cell: Cell
    runs: pl.DataFrame
    variants: list[str]


def tests_left(plan: Plan, folder: Folder) -> list[Job]:
    if not any(cell.tests for cell in plan.cells):
        return []
    finished = folder.finished()
    row_of = {run: row for row, run in enumerate(finished.select("seed", "generations").iter_rows())}
    scored = set(folder.tests().select("seed", "generations", "variant").iter_rows())
    jobs = []
    for cell in plan.cells:
        lacking: dict[tuple[str, ...], list[int]] = {}
        for run in ((seed, cell.generations) for seed in cell.seeds):
            keys = tuple(key for key in cell.built.tests if (*run, key) not in scored)
            if keys and run in row_of:
                lacking.setdefault(keys, []).append(row_of[run])
        for keys, rows in lacking.items():
            jobs += [Job(cell, runs, list(keys)) for runs in finished[rows].iter_slices(_RUNS_PER_JOB)]
    return jobs


def score(jobs: list[Job], folder: Folder, workers: Workers) -> None:
    """What has been scored is kept, even if a later job fails or is interrupted."""
    frames: list[pl.DataFrame] = []
    try:
        frames.extend(_rows(jobs, folder, workers))
    finally:
        if frames:
            with explaining_errors(folder.path), Drafts(folder.path).of(folder.path / TESTS) as draft:
                write_table(pl.concat([folder.tests(), *frames], how="diagonal").lazy(), draft)


def _rows(jobs: list[Job], folder: Folder, workers: Workers) -> Iterator[pl.DataFrame]:
    waiting = jobs[::-1]
    running: dict[Future[dict[str, Record]], pl.DataFrame] = {}
    while waiting or running:
        while waiting and len(running) < workers.slots:
            cell, runs, variants = waiting.pop()
            with explaining_errors(folder.path):
                stored = (
                    pl.concat(folder.scan("runs", runs), how="diagonal")
                    .select("seed", "agents", generations="planned")
                    .collect()
                )
            genomes = Genomes.of(
                [nested_ragged("genomes", from_bytes(agents))[0] for agents in stored["agents"]]
            )
            setup, tests = (
                workers.portable(part, cell.built.own) for part in (cell.built.setup, cell.built.tests)
            )
            seeds = stored["seed"].to_numpy().copy()
            running[workers.submit(score_tests, setup, tests, variants, seeds, genomes)] = stored.drop(
                "agents"
            )
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            runs = running.pop(future)
            for key, figures in future.result().items():
                yield runs.with_columns(variant=pl.lit(key), **figures)
