"""Writing a results folder so that a kill at any moment loses only the segments under way."""

import json
import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import polars as pl
from filelock import FileLock, Timeout

from animat.errors import FolderError
from animat.evolution import NOT_STARTED, Segment
from animat.experiments._batch import Batch
from animat.experiments._folder import FORMAT_VERSION, MANIFEST, Folder, explaining_errors
from animat.experiments._parquet import as_frame, scan_file, stack, write_table
from animat.experiments._plan import Plan
from animat.kernels import cpu_name

_LOCK = ".lock"
_DRAFT = ".draft"
_GROWING_TABLES = "lineage", "generations", "genomes"
_TABLES = "runs", "states", *_GROWING_TABLES

# Parts of under half this size are merged until they reach it.
_PART_BYTES = 128 << 20


class Writer(Folder):
    """A folder, with the means to add to it. Hold `locked` while doing so."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(path)
        self._draft = self.path / _DRAFT
        self._unfinished = self.path / "unfinished"

    def check(self, plan: Plan) -> None:
        """Refuse a folder that this plan would not start, resume or extend. Nothing is written."""
        self._require_ours()
        if not (self.path / MANIFEST).exists():
            return
        stored = self.plan()
        reached = dict(self.finished().select("seed", "generations").iter_rows())
        planned = dict(plan.run_table().select("seed", "generations").iter_rows())
        for seeds, generation in self.checkpoints().items():
            # An extension that was begun can be set aside by asking for the finished runs again.
            if seeds[0] not in reached or reached[seeds[0]] != planned.get(seeds[0]):
                reached |= {seed: max(generation + 1, reached.get(seed, 0)) for seed in seeds}
        if conflicts := plan.conflicts(stored, reached):
            raise FolderError(
                f"{self.path} holds a different experiment:\n"
                + "".join(f"    {conflict}\n" for conflict in conflicts)
                + "A folder can only gain replicates, generations, conditions and sweep values. "
                "Undo the change, or choose another folder with --out."
            )

    @contextmanager
    def locked(self, plan: Plan) -> Iterator[None]:
        """Take the folder for a plan. The lock goes with the process, however that ends."""
        lock = FileLock(self.path / _LOCK)
        with explaining_errors(self.path):
            self._require_ours()
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise FolderError(
                    f"{self.path}: another command is writing to this folder. Wait for it, or choose another."
                ) from None
        try:
            with explaining_errors(self.path):
                self.check(plan)
                self._stored = self.finished()
                self._last_part = max((int(part.name) for part in self.parts()), default=0)
                self._drop_stale_checkpoints()
                self._write_manifest(plan)
            yield
        finally:
            lock.release()

    def checkpoints(self) -> dict[tuple[int, ...], int]:
        """The generation of each batch under way, by its seeds."""
        files = sorted(self._unfinished.glob("*/states.parquet"))
        with explaining_errors(self.path):
            batches = pl.collect_all(scan_file(file).select("seed", "generation") for file in files)
        return {tuple(batch["seed"]): batch["generation"][0] for batch in batches}

    def states(self, batch: Batch) -> list[bytes]:
        """The states that a batch goes on from: its checkpoint, or those of the runs that it extends."""
        if batch.generation == NOT_STARTED:
            return []
        with explaining_errors(self.path):
            checkpoint = self._home(batch) / "states.parquet"
            frames = [scan_file(checkpoint)] if checkpoint.exists() else self._earlier("states", batch)
            states = dict(pl.concat(frames).select("seed", "state").collect().iter_rows())
        return [states[seed] for seed in batch.seeds]

    def save(self, batch: Batch, segment: Segment) -> None:
        """Keep a segment that went on from where `batch` stands."""
        tables = {name: as_frame(record) for name, record in segment.tables.items()}
        tables["states"] = pl.LazyFrame(
            {
                "seed": batch.seeds,
                "generation": [segment.generation] * len(batch.seeds),
                "state": segment.states,
            }
        )
        home = self._home(batch)
        with explaining_errors(self.path):
            if segment.finished:
                self._finish(batch, tables)
                return
            home.mkdir(parents=True, exist_ok=True)
            # Rows count only once the states have moved past the generation in their file's name.
            start = batch.generation + 1
            for name in _GROWING_TABLES:
                (home / f"{name}-{start}.parquet").unlink(missing_ok=True)
                if name in tables:
                    write_table(tables[name], home / f"{name}-{start}.parquet")
            write_table(tables["states"], home / _DRAFT)
            (home / _DRAFT).replace(home / "states.parquet")

    def tidy(self) -> None:
        """Once every run is finished: merge small parts, and drop what newer ones have replaced."""
        with explaining_errors(self.path):
            finished = self.finished()
            held = dict(finished.group_by("part").len().iter_rows())
            groups: list[list[Path]] = [[]]
            size, stale = 0, set()
            for part in self.parts():
                part_bytes = sum(file.stat().st_size for file in part.iterdir())
                if part.name not in held:
                    self._remove(part)
                    continue
                if held[part.name] < scan_file(part / "runs.parquet").select(pl.len()).collect().item():
                    stale.add(part)
                elif part_bytes >= _PART_BYTES / 2:
                    continue
                groups[-1].append(part)
                size += part_bytes
                if size >= _PART_BYTES:
                    groups.append([])
                    size = 0
            for group in groups:
                if len(group) > 1 or stale.intersection(group):
                    runs = finished.filter(pl.col("part").is_in([part.name for part in group]))
                    self._add_part({name: stack(self.scan(name, runs)) for name in _TABLES})
                    for part in group:
                        self._remove(part)
            shutil.rmtree(self._draft, ignore_errors=True)
            with suppress(OSError):
                self._unfinished.rmdir()

    def _require_ours(self) -> None:
        if (self.path / MANIFEST).exists():
            self.manifest()
        elif self.path.is_file() or {entry.name for entry in self.path.glob("*")} - {_LOCK, _DRAFT, MANIFEST}:
            raise FolderError(f"{self.path}: something else is already there. Choose a new or empty folder.")

    def _drop_stale_checkpoints(self) -> None:
        """A kill may have come before a batch's first checkpoint was whole, or just after it finished."""
        finished = dict(self._stored.select("seed", "generations").iter_rows())
        current = {
            str(seeds[0])
            for seeds, generation in self.checkpoints().items()
            if generation > finished.get(seeds[0], NOT_STARTED)
        }
        for home in self._unfinished.glob("*"):
            if home.name not in current:
                self._remove(home)

    def _finish(self, batch: Batch, tables: dict[str, pl.LazyFrame]) -> None:
        home, cell = self._home(batch), batch.cell
        for name in _GROWING_TABLES:
            earlier = [rows.filter(~pl.col("closing")) for rows in self._earlier(name, batch)]
            files = {int(file.stem.partition("-")[2]): file for file in home.glob(f"{name}-*.parquet")}
            saved = [scan_file(files[start]) for start in sorted(files) if start <= batch.generation]
            tables[name] = stack([*earlier, *saved, tables[name]])
        for name in ("lineage", "generations"):
            tables[name] = tables[name].sort("seed", "generation")
        # For those who read the Parquet files without animat.
        tables["runs"] = tables["runs"].with_columns(
            condition=pl.lit(cell.condition),
            replicate=pl.Series(batch.replicates),
            point=pl.lit(json.dumps(cell.point)),
        )
        self._add_part(tables)
        if home.exists():
            self._remove(home)

    def _add_part(self, tables: dict[str, pl.LazyFrame]) -> None:
        self._clear_draft()
        for name, table in tables.items():
            write_table(table, self._draft / f"{name}.parquet")
        self._last_part += 1
        (self.path / "parts").mkdir(exist_ok=True)
        self._draft.rename(self.path / "parts" / f"{self._last_part:06}")

    def _remove(self, directory: Path) -> None:
        # Moved away first, so that nobody finds half of it.
        self._clear_draft()
        directory.rename(self._draft / directory.name)
        shutil.rmtree(self._draft)

    def _clear_draft(self) -> None:
        shutil.rmtree(self._draft, ignore_errors=True)
        self._draft.mkdir()

    def _home(self, batch: Batch) -> Path:
        return self._unfinished / f"{batch.seeds[0]}"

    def _earlier(self, table: str, batch: Batch) -> list[pl.LazyFrame]:
        return self.scan(table, self._stored.filter(pl.col("seed").is_in(batch.seeds)))

    def _write_manifest(self, plan: Plan) -> None:
        file = self.path / MANIFEST
        environments = self.manifest()["environments"] if file.exists() else []
        libraries = {name: version(name) for name in ("animat", "numpy", "numba")}
        if (
            this := {"cpu": cpu_name(), "python": platform.python_version(), **libraries}
        ) not in environments:
            environments.append(this)
        cells = [
            {"condition": cell.condition, "point": cell.point, "settings": cell.settings}
            for cell in plan.cells
        ]
        manifest = {"format": FORMAT_VERSION, "name": plan.name, "environments": environments, "cells": cells}
        self._clear_draft()
        with (self._draft / MANIFEST).open("w", encoding="utf-8") as draft:
            json.dump(manifest, draft, indent=1)
            draft.flush()
            os.fsync(draft.fileno())
        (self._draft / MANIFEST).replace(file)
