"""Scoring the tests that finished runs still lack. They need only the final agents, so may come later."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from animat.evolution import score_tests
from animat.experiments._folders._folder import Folder, explaining_errors
from animat.experiments._folders._writer import Writer
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._plan import Plan
from animat.genomes import Genomes
from animat.kernels.records import Record, from_bytes, nested_ragged
from animat.workers import Workers

_RUNS_PER_JOB = 100


@dataclass(frozen=True)
class Testing:
    """Some finished runs of one cell, and the keys of the variants that they lack.

    Attributes:
        finished: The folder's `finished` runs.
    """

    cell: Cell
    replicates: tuple[int, ...]
    variants: tuple[str, ...]
    folder: Folder
    finished: pl.DataFrame
    writer: Writer

    @property
    def _seeds(self) -> list[int]:
        return [self.cell.seeds[replicate] for replicate in self.replicates]

    def submit(self, workers: Workers) -> Future[Any]:
        seeds, built = self._seeds, self.cell.built
        with explaining_errors(self.folder.path):
            frames = self.folder.scan("runs", self.finished.filter(pl.col("seed").is_in(seeds)))
            agents = dict(pl.concat(rows.select("seed", "agents") for rows in frames).collect().iter_rows())
        genomes = Genomes.of([nested_ragged("genomes", from_bytes(agents[seed]))[0] for seed in seeds])
        setup, tests = (workers.portable(part, built.own) for part in (built.setup, built.tests))
        return workers.submit(score_tests, setup, tests, self.variants, np.array(seeds), genomes)

    def keep(self, result: dict[str, Record]) -> None:
        runs = pl.DataFrame({"seed": self._seeds, "generations": [self.cell.generations] * len(self._seeds)})
        self.writer.save_tests([runs.with_columns(variant=pl.lit(key), **own) for key, own in result.items()])

    def divide(self, groups: Sequence[tuple[int, ...]]) -> list["Testing"]:
        return [replace(self, replicates=group) for group in groups]


def tests_left(plan: Plan, folder: Folder, writer: Writer) -> list[Testing]:
    if not any(cell.tests for cell in plan.cells):
        return []
    finished = folder.finished()
    ready = set(finished.select("seed", "generations").iter_rows())
    scored = set(folder.tests().select("seed", "generations", "variant").iter_rows())
    jobs = []
    for cell in plan.cells:
        lacking: dict[tuple[str, ...], list[int]] = {}
        for replicate, seed in enumerate(cell.seeds):
            keys = tuple(key for key in cell.built.tests if (seed, cell.generations, key) not in scored)
            if keys and (seed, cell.generations) in ready:
                lacking.setdefault(keys, []).append(replicate)
        jobs += [
            Testing(cell, tuple(replicates[first : first + _RUNS_PER_JOB]), keys, folder, finished, writer)
            for keys, replicates in lacking.items()
            for first in range(0, len(replicates), _RUNS_PER_JOB)
        ]
    return jobs
