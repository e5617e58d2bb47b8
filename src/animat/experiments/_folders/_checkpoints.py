"""The batches under way: for each, its latest states and a file of rows from each segment."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import polars as pl

from animat.evolution import NOT_STARTED
from animat.experiments._folders._atomic import Drafts
from animat.experiments._folders._batch import Batch
from animat.experiments._folders._bundles import Bundle
from animat.experiments._folders._folder import UNFINISHED, Folder
from animat.experiments._folders._parquet import scan_files


class Checkpoints:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._drafts = folder, Drafts(folder.path)

    def generations(self, finished: Mapping[int, int]) -> dict[tuple[int, ...], int]:
        """The generation of each batch that can go on, by its seeds.

        One cannot if its runs have since finished, if the runs that it extends are lost, or if it is
        part of a batch whose division was cut short.
        """
        batches = [
            states.select("seed", "generation", "extends").collect()
            for home in self._folder.unfinished()
            for states in scan_files(home.files("states"))
        ]
        current, taken = {}, set[int]()
        for batch in sorted(batches, key=len, reverse=True):
            seeds, (_, generation, extends) = tuple(batch["seed"]), batch.row(0)
            if taken.isdisjoint(seeds) and {finished.get(seed, NOT_STARTED) for seed in seeds} == {extends}:
                current[seeds] = generation
                taken.update(seeds)
        return current

    def rows(self, table: str, batch: Batch) -> list[pl.LazyFrame]:
        """A table's rows up to where the batch stands, in order."""
        return scan_files(self._home(batch.seeds).files(table))

    def save(self, batch: Batch, tables: Mapping[str, pl.LazyFrame], extends: int) -> None:
        """`extends` is the generation at which these runs had finished before, if they had."""
        states = tables["states"].with_columns(extends=pl.lit(extends, pl.Int64))
        self._home(batch.seeds).add({**tables, "states": states}, self._drafts, replacing=["states"])

    def divide(self, batch: Batch, pieces: Iterable[Batch]) -> None:
        if tables := {name: self.rows(name, batch)[0] for name in self._home(batch.seeds).tables}:
            for piece in pieces:
                own = {name: rows.filter(pl.col("seed").is_in(piece.seeds)) for name, rows in tables.items()}
                self._home(piece.seeds).add(own, self._drafts)
            self.remove(batch)

    def remove(self, batch: Batch) -> None:
        if (home := self._home(batch.seeds).path).exists():
            self._drafts.remove(home)

    def keep_only(self, batches: Iterable[tuple[int, ...]]) -> None:
        kept = {self._home(seeds).path for seeds in batches}
        for home in self._folder.unfinished():
            if home.path not in kept:
                self._drafts.remove(home.path)
        with suppress(OSError):  # It stays while it holds anything.
            (self._folder.path / UNFINISHED).rmdir()

    def _home(self, seeds: tuple[int, ...]) -> Bundle:
        return Bundle(self._folder.path / UNFINISHED / f"{seeds[0]}-{len(seeds)}")
