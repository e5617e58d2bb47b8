"""The batches under way: for each, its latest states and a file of rows from each segment."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import polars as pl

from animat.evolution import NOT_STARTED
from animat.experiments._atomic import Drafts
from animat.experiments._batch import Batch
from animat.experiments._folder import GROWING_TABLES
from animat.experiments._parquet import scan_files, write_table

_STATES = "states.parquet"


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self._path, self._drafts = folder / "unfinished", Drafts(folder)

    def generations(self) -> dict[tuple[int, ...], int]:
        """The generation of each batch, by its seeds."""
        files = sorted(self._path.glob(f"*/{_STATES}"))
        batches = [
            states.select("seed", "generation").collect() for file in files for states in scan_files([file])
        ]
        return {tuple(batch["seed"]): batch["generation"][0] for batch in batches}

    def states(self, batch: Batch) -> list[pl.LazyFrame]:
        """The batch's table of states, if it has one."""
        return scan_files(self._home(batch).glob(_STATES))

    def rows(self, table: str, batch: Batch) -> list[pl.LazyFrame]:
        """A table's rows up to where the batch stands, in order."""
        files = {int(file.stem.partition("-")[2]): file for file in self._home(batch).glob(f"{table}-*")}
        return scan_files(files[start] for start in sorted(files) if start <= batch.generation)

    def save(self, batch: Batch, tables: Mapping[str, pl.LazyFrame]) -> None:
        """Rows count only once the states have moved past the generation in their file's name."""
        home = self._home(batch)
        home.mkdir(parents=True, exist_ok=True)
        for name in GROWING_TABLES[batch.cell.subject]:
            file = home / f"{name}-{batch.generation + 1}.parquet"
            file.unlink(missing_ok=True)
            if name in tables:
                write_table(tables[name], file)
        with self._drafts.of(home / _STATES) as draft:
            write_table(tables["states"], draft)

    def remove(self, batch: Batch) -> None:
        if self._home(batch).exists():
            self._drafts.remove(self._home(batch))

    def remove_stale(self, finished: Mapping[int, int]) -> None:
        """A kill may have come before a batch's first checkpoint was whole, or just after it finished."""
        current = {
            str(seeds[0])
            for seeds, generation in self.generations().items()
            if generation > finished.get(seeds[0], NOT_STARTED)
        }
        for home in list(self._path.glob("*")):
            if home.name not in current:
                self._drafts.remove(home)
        with suppress(OSError):  # It stays while it holds anything.
            self._path.rmdir()

    def _home(self, batch: Batch) -> Path:
        return self._path / str(batch.seeds[0])
