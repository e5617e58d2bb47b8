"""Reading a results folder.

    experiment.json     the format version and the plan; `experiment.spare.json` is a copy
    parts/N/            finished runs
    unfinished/SEED-N/  a batch of N runs under way: its states, and its rows so far
    tests/              the final agents' figures in each variant of each test
    damaged/            any of the last three that was found damaged, and is never read again
    logs/               what SLURM jobs printed

Each of those three is a `Bundle`. If a run is in several parts, the newest one holds it.
"""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from animat.errors import DamageError, FolderError
from animat.evolution import TEST_FIGURES
from animat.experiments._folders._bundles import Bundle
from animat.experiments._folders._parquet import scan_files
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._plan import Plan
from animat.experiments._plans._report_settings import Report

FORMAT_VERSION = 1
MANIFEST, SPARE = "experiment.json", "experiment.spare.json"
PARTS, UNFINISHED, TESTS, DAMAGED, LOGS = "parts", "unfinished", "tests", "damaged", "logs"

_OF_SEARCHES = "lineage", "generations", "genomes", "snapshots", "populations", "operators", "schemas"
GROWING_TABLES = {"task": _OF_SEARCHES, "problem": _OF_SEARCHES, "ecology": ("census", "genes")}
"""For each subject, the tables that gain rows as its runs go on."""


def as_document(manifest: Mapping[str, Any]) -> str:
    """With a checksum of the rest."""
    rest = {name: value for name, value in manifest.items() if name != "sha256"}
    return json.dumps(rest | {"sha256": _digest(rest)}, indent=1)


def plan_in(manifest: Mapping[str, Any]) -> Plan:
    return Plan(
        manifest["name"], tuple(map(Cell.from_stored, manifest["cells"])), Report(**manifest["report"])
    )


def _digest(manifest: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(manifest).encode()).hexdigest()


class Folder:
    """
    Args:
        without: Damaged files. The folder is read as if they, and the bundles that hold them, were not there.
    """

    def __init__(self, path: str | Path, without: Collection[Path] = ()) -> None:
        self.path, self._without = Path(path).expanduser(), {*without, *(file.parent for file in without)}

    def has_manifest(self) -> bool:
        return any((self.path / name).is_file() for name in (MANIFEST, SPARE))

    def manifest(self) -> dict[str, Any]:
        with explaining_errors(self.path):
            if self.path.is_file():
                raise FolderError(f"{self.path}: this is a file. Give the folder that `animat run` wrote.")
            if not self.has_manifest():
                cause = "holds no results" if self.path.exists() else "does not exist"
                raise FolderError(
                    f"{self.path}: this folder {cause}. Give the folder that `animat run` wrote."
                )
            if {self.path / MANIFEST, self.path / SPARE} <= self._without:
                raise FolderError(
                    f"{self.path / MANIFEST}: this file is damaged, or animat did not write it. Restore it "
                    "from a copy, or give another folder."
                )
            return self._read_manifest(SPARE if self.path / MANIFEST in self._without else MANIFEST)

    def damaged_manifests(self) -> list[Path]:
        damaged = []
        for name in (MANIFEST, SPARE):
            try:
                self._read_manifest(name)
            except DamageError as error:
                damaged.append(error.file)
        return damaged

    def damaged(self) -> list[Path]:
        """This reads every file."""
        bundles = *self.parts(), *self.unfinished(), self.test_bundle()
        return [*self.damaged_manifests(), *(file for bundle in bundles for file in bundle.damaged())]

    def plan(self) -> Plan:
        return plan_in(self.manifest())

    def parts(self) -> list[Bundle]:
        """Oldest first."""
        return sorted(self._bundles(PARTS, "[0-9]+"), key=lambda part: int(part.path.name))

    def unfinished(self) -> list[Bundle]:
        return self._bundles(UNFINISHED, "[0-9]+-[0-9]+")

    def test_bundle(self) -> Bundle:
        return Bundle(self.path / TESTS)

    def generations(self) -> dict[int, int]:
        """What each finished run was to run for, by seed."""
        return dict(self.finished().select("seed", "generations").iter_rows())

    def finished(self) -> pl.DataFrame:
        """Each finished run's `seed`, the `generations` that it was to run for, and the `part` that holds it.

        `mixed` says whether that part also has runs that a newer one has replaced.
        """
        part = pl.col("file").str.extract(r"(\d+).runs\.parquet$")
        empty = pl.LazyFrame(schema={"seed": pl.Int64, "generations": pl.Int64, "part": pl.String})
        with explaining_errors(self.path):
            files = scan_files(
                (file for own in self.parts() for file in own.files("runs")), path_column="file"
            )
            listed = [runs.select("seed", generations="planned", part=part) for runs in files]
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
            return pl.concat([empty, *scan_files(self.test_bundle().files("figures"))]).collect()

    def scan(self, table: str, runs: pl.DataFrame) -> list[pl.LazyFrame]:
        """The stored rows of some of the `finished` runs, in a few frames."""
        groups = [runs.filter(~pl.col("mixed")), *runs.filter("mixed").partition_by("part")]
        return [
            rows.filter(pl.col("seed").is_in(group["seed"].implode()))
            for group in groups
            for rows in scan_files(self._files(table, group["part"].unique().sort()))
        ]

    def _files(self, table: str, parts: Iterable[str]) -> list[Path]:
        homes = [self.path / PARTS / part for part in parts]
        files = [file for home in homes for file in Bundle(home).files(table)]
        if not all(map(Path.exists, homes)):  # A command that is still writing has merged them.
            raise FolderError(f"{self.path}: it has changed since it was loaded. Load it again.")
        return files

    def _bundles(self, directory: str, pattern: str) -> list[Bundle]:
        found = (path for path in (self.path / directory).glob("*") if re.fullmatch(pattern, path.name))
        return [Bundle(path) for path in found if path not in self._without]

    def _read_manifest(self, name: str) -> dict[str, Any]:
        file = self.path / name
        try:
            manifest = json.loads(file.read_bytes())
            version, digest = int(manifest["format"]), manifest.pop("sha256", None)
        except (
            FileNotFoundError,
            ValueError,
            LookupError,
            TypeError,
            OverflowError,
            RecursionError,
        ) as error:
            raise DamageError(file) from error
        if version > FORMAT_VERSION:
            raise FolderError(
                f"{self.path}: its format is {version}, and this animat reads format {FORMAT_VERSION}. "
                "Upgrade animat."
            )
        if digest != _digest(manifest):
            raise DamageError(file)
        return dict(manifest)


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turn what goes wrong with a folder's files into a message."""
    remedy = "Check the path, its permissions and the free space, then try again."
    try:
        yield
    except pl.exceptions.PolarsError as error:
        cause = str(error).splitlines()[0]
        if of_the_system := re.search(r"([^:]+) \(os error \d+\)", cause):
            raise FolderError(f"{path}: {of_the_system[1].strip()}. {remedy}") from error
        raise FolderError(f"{path}: a table cannot be used ({cause}). Restore it from a copy.") from error
    except OSError as error:
        raise FolderError(f"{error.filename or path}: {error.strerror or error}. {remedy}") from error
