"""Taking a results folder for a plan, and adding to it so that a kill loses only the segments under way."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl
from filelock import FileLock, Timeout

from animat.errors import FolderError
from animat.evolution import NOT_STARTED, Segment
from animat.experiments._atomic import DRAFT, Drafts
from animat.experiments._batch import Batch
from animat.experiments._checkpoints import Checkpoints
from animat.experiments._folder import GROWING_TABLES, MANIFEST, TESTS, Folder, explaining_errors
from animat.experiments._manifest import write_manifest
from animat.experiments._parquet import as_frame
from animat.experiments._parts import Parts
from animat.experiments._plan import Plan

_LOCK = ".lock"


class Done(NamedTuple):
    """The last generation of each finished run, by seed, and of each batch under way, by its seeds.

    `changed` names the user's code and data that this work was done with other versions of.
    """

    finished: dict[int, int]
    checkpoints: dict[tuple[int, ...], int]
    changed: Sequence[str] = ()


def inspect(folder: Folder, plan: Plan, accept_changes: bool) -> Done:
    """What a folder holds. It is refused unless the plan would start, resume or extend it."""
    with explaining_errors(folder.path):
        if not _holds_results(folder):
            return Done({}, {})
        if origin := folder.manifest()["imported_from"]:
            raise FolderError(
                f"{folder.path} was imported from {origin}, and cannot be extended. Choose another folder "
                "with --out; search.start_from can name this one."
            )
        done = Done(_generations(folder.finished()), Checkpoints(folder.path).generations())
    if not (done.finished or done.checkpoints):  # As after a mistake that showed in the first generations.
        return done
    reached, planned = dict(done.finished), _generations(plan.run_table())
    for seeds, generation in done.checkpoints.items():
        # An extension that was begun can be set aside by asking for the finished runs again.
        if seeds[0] not in reached or reached[seeds[0]] != planned.get(seeds[0]):
            reached |= {seed: max(generation + 1, reached.get(seed, 0)) for seed in seeds}
    if conflicts := plan.conflicts(stored := folder.plan(), reached):
        raise FolderError(
            f"{folder.path} holds a different experiment:\n"
            + "".join(f"    {conflict}\n" for conflict in conflicts)
            + "A folder can only gain replicates, generations, conditions, sweep values, later stages and "
            "tests. Undo the change, or choose another folder with --out."
        )
    if (changed := plan.code_changes(stored, reached)) and not accept_changes:
        raise FolderError(
            f"{folder.path} was made with other versions of your own code or data:\n"
            + "".join(f"    {name}\n" for name in changed)
            + "Undo the change, or choose another folder with --out. To keep its runs and go on anyway, "
            "add --accept-changes (accept_changes=True in Python), which the folder and its report record."
        )
    return done._replace(changed=changed)


@contextmanager
def writing(folder: Folder, plan: Plan, accept_changes: bool) -> Iterator["Writer"]:
    """Lock a folder, and make it if it is new. The lock goes with the process, however that ends."""
    lock = FileLock(folder.path / _LOCK)
    with explaining_errors(folder.path):
        _holds_results(folder)
        folder.path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise FolderError(
                f"{folder.path}: another command is writing to this folder. Wait for it, or choose another."
            ) from None
    try:
        yield Writer(folder, plan, accept_changes)
    finally:
        lock.release()


class Writer:
    """Adds to a folder that is locked.

    Attributes:
        done: What the folder held when it was taken.
    """

    def __init__(self, folder: Folder, plan: Plan, accept_changes: bool) -> None:
        self.done = inspect(folder, plan, accept_changes)
        self._folder, self._checkpoints, self._drafts = folder, Checkpoints(folder.path), Drafts(folder.path)
        with explaining_errors(folder.path):
            self._parts, self._earlier_runs = Parts(folder), folder.finished()
            self._checkpoints.remove_stale(self.done.finished)
            if self.done.changed:
                (folder.path / TESTS).unlink(missing_ok=True)
            write_manifest(folder, plan, self.done.changed, len(self.done.finished))

    def states(self, batch: Batch) -> list[bytes]:
        """The states that a batch goes on from: its checkpoint, or those of the runs that it extends."""
        if batch.generation == NOT_STARTED:
            return batch.first_states()
        with explaining_errors(self._folder.path):
            frames = self._checkpoints.states(batch) or self._earlier("states", batch)
            states = dict(pl.concat(frames).select("seed", "state").collect().iter_rows())
        return [states[seed] for seed in batch.seeds]

    def save(self, batch: Batch, segment: Segment) -> None:
        """Keep a segment that went on from where `batch` stands."""
        tables = {name: as_frame(record) for name, record in segment.tables.items()}
        states = pl.LazyFrame({"seed": batch.seeds, "state": segment.states})
        tables["states"] = states.with_columns(generation=pl.lit(segment.generation, pl.Int64))
        with explaining_errors(self._folder.path):
            if segment.finished:
                self._parts.add(self._whole_runs(batch, tables))
                self._checkpoints.remove(batch)
            else:
                self._checkpoints.save(batch, tables)

    def tidy(self) -> None:
        """Call this once every run is finished."""
        with explaining_errors(self._folder.path):
            self._parts.merge()
            self._checkpoints.remove_stale(self.done.finished)
            self._drafts.clear()

    def _whole_runs(self, batch: Batch, last: dict[str, pl.LazyFrame]) -> dict[str, pl.LazyFrame]:
        tables = dict(last)
        for name in GROWING_TABLES[batch.cell.subject]:
            earlier = [rows.filter(~pl.col("closing")) for rows in self._earlier(name, batch)]
            if pieces := [
                *earlier,
                *self._checkpoints.rows(name, batch),
                *([last[name]] if name in last else []),
            ]:
                tables[name] = pl.concat(pieces, how="diagonal")
        for name in tables.keys() & {"lineage", "generations", "snapshots", "schemas"}:
            tables[name] = tables[name].sort("seed", "generation", maintain_order=True)
        # For those who read the Parquet files without animat.
        tables["runs"] = last["runs"].with_columns(
            condition=pl.lit(batch.cell.condition),
            replicate=pl.Series(batch.replicates),
            point=pl.lit(json.dumps(batch.cell.point)),
        )
        return tables

    def _earlier(self, table: str, batch: Batch) -> list[pl.LazyFrame]:
        return self._folder.scan(table, self._earlier_runs.filter(pl.col("seed").is_in(batch.seeds)))


def _holds_results(folder: Folder) -> bool:
    """False for a new or empty folder. One with anything else in it is refused."""
    if (folder.path / MANIFEST).exists():
        folder.manifest()
        return True
    if folder.path.is_file() or {entry.name for entry in folder.path.glob("*")} - {_LOCK, DRAFT, MANIFEST}:
        raise FolderError(f"{folder.path}: something else is already there. Choose a new or empty folder.")
    return False


def _generations(runs: pl.DataFrame) -> dict[int, int]:
    return dict(runs.select("seed", "generations").iter_rows())
