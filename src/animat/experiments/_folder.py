"""Reading a results folder.

    experiment.json    the format version and the plan
    parts/N/           finished runs, as Parquet tables
    unfinished/SEED/   a batch under way: its states, and its rows so far
    tests.parquet      the final agents' figures in each variant of each test

A part appears whole or not at all. If a run is in several, the newest one holds it.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from animat.errors import FolderError
from animat.evolution import TEST_FIGURES
from animat.experiments._cell import Cell
from animat.experiments._parquet import scan_files
from animat.experiments._plan import Plan
from animat.experiments._report_settings import Report

FORMAT_VERSION = 1
MANIFEST = "experiment.json"
TESTS = "tests.parquet"

# A part has these only if some run of it does.
_OPTIONAL_TABLES = "snapshots", "populations", "operators", "schemas"

_OF_SEARCHES = "lineage", "generations", "genomes", *_OPTIONAL_TABLES
GROWING_TABLES = {"task": _OF_SEARCHES, "problem": _OF_SEARCHES, "ecology": ("census", "genes")}
"""For each subject, the tables that gain rows as its runs go on."""


class Folder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()

    def manifest(self) -> dict[str, Any]:
        file = self.path / MANIFEST
        if not file.is_file():
            cause = "holds no results" if self.path.exists() else "does not exist"
            raise FolderError(f"{self.path}: this folder {cause}. Give the folder that `animat run` wrote.")
        with explaining_errors(self.path):
            manifest = json.loads(file.read_bytes())
        if not (
            isinstance(manifest, dict) and {"format", "name", "cells", "environments"} <= manifest.keys()
        ):
            raise FolderError(f"{file}: animat did not write this file. Give another folder.")
        if manifest["format"] != FORMAT_VERSION:
            raise FolderError(
                f"{self.path}: its format is {manifest['format']}, and this animat reads format "
                f"{FORMAT_VERSION}. Upgrade animat."
            )
        return manifest

    def plan(self) -> Plan:
        manifest = self.manifest()
        return Plan(
            manifest["name"], tuple(map(Cell.from_stored, manifest["cells"])), Report(**manifest["report"])
        )

    def parts(self) -> list[Path]:
        """Oldest first."""
        parts = (part for part in (self.path / "parts").glob("*") if part.name.isdecimal())
        return sorted(parts, key=lambda part: int(part.name))

    def finished(self) -> pl.DataFrame:
        """Each finished run's `seed`, the `generations` that it was to run for, and the `part` that holds it.

        `mixed` says whether that part also has runs that a newer one has replaced.
        """
        part = pl.col("file").str.extract(r"(\d+).runs\.parquet$")
        files = scan_files((part / "runs.parquet" for part in self.parts()), path_column="file")
        listed = [runs.select("seed", generations="planned", part=part) for runs in files]
        empty = pl.LazyFrame(schema={"seed": pl.Int64, "generations": pl.Int64, "part": pl.String})
        with explaining_errors(self.path):
            runs = pl.concat([empty, *listed]).collect()
        newest = runs["seed"].is_last_distinct()
        return runs.with_columns(mixed=pl.col("part").is_in(runs["part"].filter(~newest).implode())).filter(
            newest
        )

    def tests(self) -> pl.DataFrame:
        """The stored figures, by a run's `seed` and `generations` and the key of the `variant`."""
        labels = {"seed": pl.Int64, "generations": pl.Int64, "variant": pl.String}
        empty = pl.LazyFrame(schema=labels | dict.fromkeys(TEST_FIGURES, pl.Float64))
        with explaining_errors(self.path):
            return pl.concat([empty, *scan_files(self.path.glob(TESTS))]).collect()

    def scan(self, table: str, runs: pl.DataFrame) -> list[pl.LazyFrame]:
        """The stored rows of some of the `finished` runs, in a few frames."""
        groups = [runs.filter(~pl.col("mixed")), *runs.filter("mixed").partition_by("part")]
        return [
            rows.filter(pl.col("seed").is_in(group["seed"].implode()))
            for group in groups
            for rows in scan_files(self._files(table, group["part"].unique().sort()))
        ]

    def _files(self, table: str, parts: Iterable[str]) -> list[Path]:
        files = (self.path / "parts" / part / f"{table}.parquet" for part in parts)
        return [file for file in files if table not in _OPTIONAL_TABLES or file.exists()]


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turn what goes wrong with a folder's files into a message."""
    try:
        yield
    except (json.JSONDecodeError, UnicodeDecodeError, pl.exceptions.PolarsError) as error:
        cause = str(error).splitlines()[0]
        raise FolderError(f"{path}: a file is damaged ({cause}). Restore the folder from a copy.") from error
    except OSError as error:
        raise FolderError(
            f"{error.filename or path}: {error.strerror or error}. Check the path, its permissions and "
            "the free space, then try again."
        ) from error
