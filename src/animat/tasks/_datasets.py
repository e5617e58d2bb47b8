"""Labelled examples: from a user's table, or generated."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from animat.errors import InputError
from animat.kernels import Array
from animat.kernels.streams import branch, uniforms
from animat.settings import as_text
from animat.tables import Header, find_header, number_columns, read_columns

_MAX_FILE_BYTES = 100_000_000
_MAX_CLASSES = 100
_LARGEST_FEATURE = 1e15

_CLUSTERS, _FEATURES, _SPREAD = 8, 4, 0.35


@dataclass(frozen=True, eq=False)
class Dataset:
    """`features` is `[row, feature]`, and a row's label is a position in `classes`."""

    features: Array
    labels: Array
    classes: tuple[str, ...]

    @functools.cached_property
    def standardized(self) -> "Dataset":
        """A feature that never varies becomes 0."""
        spread = np.where(np.ptp(self.features, axis=0), self.features.std(axis=0), np.inf)
        return replace(self, features=(self.features - self.features.mean(axis=0)) / spread)

    @functools.cached_property
    def examples(self) -> Array:
        """Each row's features, then a target for each class, or for the later of just two."""
        targets = np.eye(len(self.classes))[self.labels, len(self.classes) == 2 :]
        return np.hstack([self.features, targets]).astype(np.float32)


def generate(rows: int, seed: int) -> Dataset:
    """Normal clusters round random centres. They overlap, and belong to the two classes in turn."""
    from scipy.special import ndtri

    key, clusters = np.array([seed], np.uint64), np.arange(rows) % _CLUSTERS
    centres = 2 * uniforms(branch(key, 0), _CLUSTERS * _FEATURES).reshape(_CLUSTERS, -1) - 1
    scatter = ndtri(uniforms(branch(key, 1), rows * _FEATURES).reshape(rows, -1) + 2.0**-54)
    return Dataset(centres[clusters] + _SPREAD * scatter, clusters % 2, ("0", "1"))


def read(path: Path, has_header: bool, label: str | None, features: Sequence[str]) -> Dataset:
    if not path.is_file():
        raise InputError(f"there is no file {path}. Paths start at the experiment file's folder.")
    if (stamp := path.stat()).st_size > _MAX_FILE_BYTES:
        raise InputError(f"{path}: it is over {_MAX_FILE_BYTES:,} bytes. Give a sample of its rows.")
    return _read(path, has_header, label, features, (stamp.st_mtime_ns, stamp.st_size))


@functools.lru_cache(4)
def _read(
    path: Path, has_header: bool, label: str | None, features: Sequence[str], _stamp: object
) -> Dataset:
    """Every condition has a task of its own, and they need not each read the file."""
    header = find_header(path, [*filter(None, [label]), *features]) if has_header else number_columns(path)
    # Columns may well be named by numbers, such as wavelengths, if the label shows that there is a header.
    if has_header and header.holds_numbers and not (label and header.positions(label)):
        raise InputError(
            f"{path}, line {header.line}: these are numbers, not names. Set header = false, or name "
            "the columns."
        )
    target, sources = _roles(header, label, features)
    *columns, labels = read_columns(header, [*sources, target])
    for position, column in zip(sources, columns, strict=True):
        if column.dtype.kind == "U":
            raise InputError(
                f'{path}, column "{header.names[position]}": it holds words, such as '
                f'"{column[0][:40]}". Name it '
                "as the label, code it as numbers, or list the other columns in features."
            )
        if (largest := np.abs(column).max()) > _LARGEST_FEATURE:
            raise InputError(
                f'{path}, column "{header.names[position]}": it holds {largest:g}, and the limit is '
                f"{_LARGEST_FEATURE:g}. Scale it down."
            )
    classes, numbers = np.unique(labels, return_inverse=True)
    if not 2 <= len(classes) <= min(_MAX_CLASSES, max(2, len(labels) // 2)):
        raise InputError(
            f'{path}, column "{header.names[target]}": its {len(labels):,} rows have {len(classes):,} '
            "different "
            f"values. Name as the label a column with 2 to {_MAX_CLASSES} classes, each in several rows."
        )
    return Dataset(np.column_stack(columns), numbers, tuple(map(as_text, classes.tolist())))


def _roles(header: Header, label: str | None, features: Sequence[str]) -> tuple[int, list[int]]:
    """Columns without a name, such as the index that pandas writes, are left out."""
    named = [position for position, name in enumerate(header.names) if name]
    target, *more = header.select([label]) if label else named[-1:] or [0]
    sources = [position for position in (header.select(features) or named) if position != target]
    if more or not sources:
        raise InputError(f"{header.path}: give one column as the label, and at least one other as a feature.")
    return target, sources
