"""Tables on disk."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from animat.kernels.records import Record, concatenate

# Records are large and already compressed, and are read a few at a time.
_RECORDS_PER_GROUP = 16
_ROWS_PER_GROUP = 1 << 17


def as_frame(columns: Record) -> pl.LazyFrame:
    return pl.LazyFrame(
        {name: values.tolist() if values.dtype == object else values for name, values in columns.items()}
    )


def as_frames(records: Iterable[Record]) -> list[pl.LazyFrame]:
    """A frame for each set of columns."""
    alike: dict[frozenset[str], list[Record]] = {}
    for record in records:
        alike.setdefault(frozenset(record), []).append(record)
    return [as_frame(concatenate(group)) for group in alike.values()]


def scan_files(paths: Iterable[Path], path_column: str | None = None) -> list[pl.LazyFrame]:
    """One frame for all the files, or none if there are none. Polars joins hundreds of frames slowly."""
    files = [path.absolute() for path in paths]
    if not files:
        return []
    # Conditions may record different columns.
    schema = {name: dtype for file in files for name, dtype in _scan([file]).collect_schema().items()}
    return [_scan(files, schema=schema, missing_columns="insert", include_file_paths=path_column)]


def _scan(files: list[Path], **options: Any) -> pl.LazyFrame:
    # A folder's name may hold brackets, stars or equals signs.
    return pl.scan_parquet(files, glob=False, hive_partitioning=False, **options)


def write_table(table: pl.LazyFrame, path: Path) -> None:
    """Write a table through to the disk, as what it replaces may be deleted next."""
    of_records = not {"state", "block"}.isdisjoint(table.collect_schema())
    with path.open("wb") as file:
        table.sink_parquet(
            file,
            compression="uncompressed" if of_records else "zstd",
            row_group_size=_RECORDS_PER_GROUP if of_records else _ROWS_PER_GROUP,
        )
        file.flush()
        os.fsync(file.fileno())
