"""Adding to a results folder, so that a kill loses only the last second or two of work."""

import json
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl

from animat.evolution import NOT_STARTED, Segment
from animat.experiments._folders._admission import holds_results, inspect, locked
from animat.experiments._folders._atomic import Drafts
from animat.experiments._folders._batch import Batch
from animat.experiments._folders._checkpoints import Checkpoints
from animat.experiments._folders._folder import DAMAGED, GROWING_TABLES, TESTS, Folder, explaining_errors
from animat.experiments._folders._manifest import new_manifest, write_manifest
from animat.experiments._folders._parquet import as_frame, as_frames
from animat.experiments._folders._parts import Parts
from animat.experiments._plans._plan import Plan
from animat.kernels.records import Record
from animat.workers import Environment

# A part costs more to write than a short run does to evolve, so runs that end together share one.
_SECONDS_BETWEEN_PARTS = 1.0

_BY_GENERATION = {"lineage", "generations", "snapshots", "schemas"}


@contextmanager
def writing(folder: Folder, plan: Plan, accept_changes: bool) -> Iterator["Writer"]:
    """Lock a folder, and make it if it is new."""
    with explaining_errors(folder.path):
        holds_results(folder)
        folder.path.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        yield Writer(folder, plan, accept_changes)


class Writer:
    """Adds to a folder that is locked.

    Attributes:
        done: What the folder held when it was taken.
    """

    def __init__(self, folder: Folder, plan: Plan, accept_changes: bool) -> None:
        self.done = inspect(folder, plan, accept_changes)
        self._folder, self._checkpoints, self._drafts = folder, Checkpoints(folder), Drafts(folder.path)
        self._subject, self._noted, self._flushed = plan.subject, True, time.monotonic()
        self._ended: list[tuple[Batch, dict[str, Record]]] = []
        self._figures: list[pl.DataFrame] = []
        with explaining_errors(folder.path):
            sound = Folder(folder.path, self.done.damaged)
            self._manifest = new_manifest(sound, self.done.listed, self.done.changed, len(self.done.finished))
            for bundle in {file.parent for file in self.done.damaged} - {folder.path}:
                self._set_aside(bundle)
            self._parts, self._earlier_runs = Parts(folder), folder.finished()
            self._checkpoints.keep_only(self.done.checkpoints)
            if self.done.changed and (folder.path / TESTS).exists():
                self._drafts.remove(folder.path / TESTS)
            write_manifest(folder, self._manifest)

    def states(self, batch: Batch) -> list[bytes]:
        """The states that a batch goes on from: its checkpoint, or those of the runs that it extends."""
        if batch.generation == NOT_STARTED:
            return batch.first_states()
        with explaining_errors(self._folder.path):
            frames = self._checkpoints.rows("states", batch) or self._earlier("states", batch.seeds)
            states = dict(pl.concat(frames).select("seed", "state").collect().iter_rows())
        return [states[seed] for seed in batch.seeds]

    def save(self, batch: Batch, segment: Segment) -> None:
        """Keep a segment that went on from where `batch` stands. If it is the last, `flush` writes it."""
        size = len(batch.seeds)
        states = {
            "seed": np.array(batch.seeds),
            "state": np.array(segment.states, object),
            "generation": np.full(size, segment.generation),
        }
        tables = segment.tables | {"states": states}
        if segment.finished:
            # For those who read the Parquet files without animat.
            tables["runs"] = tables["runs"] | {
                "condition": np.full(size, batch.cell.condition, object),
                "replicate": np.array(batch.replicates),
                "point": np.full(size, json.dumps(batch.cell.point), object),
            }
            self._ended.append((batch, tables))
            return
        with explaining_errors(self._folder.path):
            extends = self.done.finished.get(batch.seeds[0], NOT_STARTED)
            self._checkpoints.save(batch, {name: as_frame(rows) for name, rows in tables.items()}, extends)

    def save_tests(self, figures: Sequence[pl.DataFrame]) -> None:
        self._figures += figures

    def divide(self, batch: Batch, pieces: Sequence[Batch]) -> None:
        with explaining_errors(self._folder.path):
            self._checkpoints.divide(batch, pieces)

    def note_environment(self, environment: Environment) -> None:
        if environment not in self._manifest["environments"]:
            self._manifest["environments"].append(environment)
            self._noted = False

    def note_failure(self, seed: int, cause: str) -> None:
        self._manifest["failures"][str(seed)] = cause
        self._noted = False

    def flush_if_due(self) -> None:
        if time.monotonic() - self._flushed >= _SECONDS_BETWEEN_PARTS:
            self.flush()

    def flush(self) -> None:
        ended, figures, self._ended, self._figures = self._ended, self._figures, [], []
        with explaining_errors(self._folder.path):
            if not self._noted:
                write_manifest(self._folder, self._manifest)
                self._noted = True
            if ended:
                self._parts.add(self._whole_runs(ended))
            for batch, _ in ended:
                self._checkpoints.remove(batch)
            if figures:
                rows = pl.concat([self._folder.tests(), *figures], how="diagonal").lazy()
                self._folder.test_bundle().add({"figures": rows}, self._drafts, replacing=["figures"])
        self._flushed = time.monotonic()

    def tidy(self) -> None:
        """Call this once no run is under way."""
        with explaining_errors(self._folder.path):
            self._parts.merge()
            self._checkpoints.keep_only(self._checkpoints.generations(self._folder.generations()))
            self._drafts.clear()

    def _set_aside(self, bundle: Path) -> None:
        """What is left of it may still be of use to someone."""
        (place := self._folder.path / DAMAGED).mkdir(exist_ok=True)
        name = "-".join(bundle.relative_to(self._folder.path).parts)
        bundle.rename(next(free for n in count(1) if not (free := place / f"{name}.{n}").exists()))

    def _whole_runs(self, ended: Sequence[tuple[Batch, dict[str, Record]]]) -> dict[str, pl.LazyFrame]:
        begun = [batch for batch, _ in ended if batch.generation != NOT_STARTED]
        tables = {}
        for name in ("runs", "states", *GROWING_TABLES[self._subject]):
            pieces = as_frames([last[name] for _, last in ended if name in last])
            if begun and name in GROWING_TABLES[self._subject]:
                earlier = self._earlier(name, [seed for batch in begun for seed in batch.seeds])
                so_far = [rows for batch in begun for rows in self._checkpoints.rows(name, batch)]
                pieces = [*(rows.filter(~pl.col("closing")) for rows in earlier), *so_far, *pieces]
            if pieces:
                rows = pl.concat(pieces, how="diagonal")
                tables[name] = (
                    rows.sort("seed", "generation", maintain_order=True) if name in _BY_GENERATION else rows
                )
        return tables

    def _earlier(self, table: str, seeds: Collection[int]) -> list[pl.LazyFrame]:
        return self._folder.scan(table, self._earlier_runs.filter(pl.col("seed").is_in(seeds)))
