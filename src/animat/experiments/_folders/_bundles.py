"""A directory of tables with a list of their checksums. A file counts once it is in the list."""

import functools
import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import polars as pl

from animat.errors import DamageError
from animat.experiments._folders._atomic import Drafts, write_text
from animat.experiments._folders._parquet import write_table

SUMS = "SHA256SUMS"

_LINE = re.compile(rb"([0-9a-f]{64})  ([a-z]+(?:-\d+)?\.parquet)\n")


class Bundle:
    """A table's first rows are in `NAME.parquet`, and any that came later in `NAME-1.parquet` and so on."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def tables(self) -> set[str]:
        return set(map(_table, self._sums()))

    def files(self, table: str) -> list[Path]:
        """Oldest first. Raises `DamageError` unless each is as it was written."""
        sums = self._sums()
        return [_checked(self.path / name, sums[name]) for name in sums if _table(name) == table]

    def damaged(self) -> Iterator[Path]:
        try:
            sums = self._sums()
        except DamageError as error:
            yield error.file
            return
        yield from (self.path / name for name in sums if _digest(self.path / name) != sums[name])

    def add(
        self, tables: Mapping[str, pl.LazyFrame], drafts: Drafts, replacing: Collection[str] = ()
    ) -> None:
        """Add rows to these tables, to all or to none. Those that are `replacing` lose their earlier rows."""
        if not self.path.exists():
            with drafts.of(self.path) as draft:
                draft.mkdir()
                write_text(draft / SUMS, _listing(_write(tables, draft, "")))
            return
        before = self._sums()
        number = 1 + max(int(re.sub(r"\D", "", name) or 0) for name in before)
        kept = {name: digest for name, digest in before.items() if _table(name) not in replacing}
        drafts.write_text(self.path / SUMS, _listing(kept | _write(tables, self.path, f"-{number}")))
        for name in before.keys() - kept.keys():
            (self.path / name).unlink()

    def _sums(self) -> dict[str, str]:
        if not self.path.exists():
            return {}
        file = self.path / SUMS
        text = file.read_bytes() if file.exists() else b""
        sums = {name.decode(): digest.decode() for digest, name in _LINE.findall(text)}
        if not sums or text != _listing(sums).encode():
            raise DamageError(file)
        return sums


def _table(name: str) -> str:
    return re.split("[-.]", name)[0]


def _listing(sums: Mapping[str, str]) -> str:
    """As `sha256sum` writes it. The first line, which that skips, shows whether the list is whole."""
    lines = "".join(f"{digest}  {name}\n" for name, digest in sums.items())
    return f"# {hashlib.sha256(lines.encode()).hexdigest()}\n{lines}"


def _write(tables: Mapping[str, pl.LazyFrame], directory: Path, suffix: str) -> dict[str, str]:
    files = {directory / f"{name}{suffix}.parquet": table for name, table in tables.items()}
    for file, table in files.items():
        write_table(table, file)
    return {file.name: _digest(file) for file in files}


def _checked(file: Path, digest: str) -> Path:
    if _digest(file) != digest:
        raise DamageError(file)
    return file


def _digest(file: Path) -> str:
    if not file.is_file():
        return ""
    stamp = file.stat()
    return _digest_once(file.absolute(), stamp.st_ino, stamp.st_size, stamp.st_ctime_ns, stamp.st_mtime_ns)


@functools.lru_cache(1 << 14)
def _digest_once(file: Path, *_stamp: int) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
