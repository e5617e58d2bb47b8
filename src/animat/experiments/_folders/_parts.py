"""Adding parts to a folder, and merging them so that it ends as a handful of files."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from animat.experiments._folders._atomic import Drafts
from animat.experiments._folders._bundles import Bundle
from animat.experiments._folders._folder import PARTS, Folder

# Parts of under half this size are merged until they reach it.
_PART_BYTES = 128 << 20


class Parts:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._drafts = folder, Drafts(folder.path)
        self._last = max((int(part.path.name) for part in folder.parts()), default=0)

    def add(self, tables: Mapping[str, pl.LazyFrame]) -> None:
        self._last += 1
        Bundle(self._folder.path / PARTS / f"{self._last:06}").add(tables, self._drafts)

    def merge(self) -> None:
        """Merge small parts, and drop the runs that newer parts have replaced."""
        finished = self._folder.finished()
        for group in self._groups(dict(finished.select("part", "mixed").iter_rows())):
            runs = finished.filter(pl.col("part").is_in([part.name for part in group]))
            if len(runs):
                tables = {name for part in group for name in Bundle(part).tables}
                self.add({name: pl.concat(self._folder.scan(name, runs), how="diagonal") for name in tables})
            for part in group:
                self._drafts.remove(part)

    def _groups(self, mixed: Mapping[str, bool]) -> Iterator[list[Path]]:
        """The parts to rewrite as one, given whether each part that still holds a run is `mixed`."""
        groups: list[list[Path]] = [[]]
        size = 0
        for part in (bundle.path for bundle in self._folder.parts()):
            part_bytes = sum(file.stat().st_size for file in part.iterdir())
            if part.name not in mixed:
                yield [part]
            elif mixed[part.name] or part_bytes < _PART_BYTES / 2:
                groups[-1].append(part)
                size += part_bytes
                if size >= _PART_BYTES:
                    groups.append([])
                    size = 0
        yield from (group for group in groups if len(group) > 1 or any(mixed[part.name] for part in group))
