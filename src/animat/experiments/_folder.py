"""Reading a results folder.

    experiment.json    the format version and the plan
    parts/N/           finished runs, as Parquet tables
    unfinished/SEED/   a batch under way: its states, and its rows so far

A part appears whole or not at all. If a run is in several, the newest one holds it.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from animat.errors import FolderError
from animat.experiments._parquet import scan_file
from animat.experiments._plan import Cell, Plan

FORMAT_VERSION = 1
MANIFEST = "experiment.json"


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
        return Plan(manifest["name"], tuple(Cell(**cell) for cell in manifest["cells"]))

    def parts(self) -> list[Path]:
        """Oldest first."""
        parts = (part for part in (self.path / "parts").glob("*") if part.name.isdecimal())
        return sorted(parts, key=lambda part: int(part.name))

    def finished(self) -> pl.DataFrame:
        """Each finished run's `seed`, its last generation (`generations`), and the `part` that holds it."""
        listed = [
            scan_file(part / "runs.parquet").select("seed", "generations", part=pl.lit(part.name))
            for part in self.parts()
        ]
        empty = pl.LazyFrame(schema={"seed": pl.Int64, "generations": pl.Int64, "part": pl.String})
        with explaining_errors(self.path):
            return pl.concat([empty, *listed]).collect().unique("seed", keep="last", maintain_order=True)

    def scan(self, table: str, runs: pl.DataFrame) -> list[pl.LazyFrame]:
        """The stored rows of some of the `finished` runs, a frame for each part."""
        return [
            scan_file(self.path / "parts" / part / f"{table}.parquet").filter(pl.col("seed").is_in(seeds))
            for part, seeds in runs.group_by("part", maintain_order=True).agg("seed").iter_rows()
        ]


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
