"""Finding a table's header, and its separator, by the columns that are asked for."""

import csv
import fnmatch
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from animat.errors import InputError, suggest

_SEPARATORS = ",;\t| "
_LINES_SEARCHED = 100
_LONGEST_LINE = 1 << 22
_NAMES_SHOWN = 12
_NUMBER = re.compile(r"[+\N{MINUS SIGN}-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Header:
    """The names of a file's columns. `line` counts from 1."""

    path: Path
    line: int
    separator: str
    line_end: str
    names: tuple[str, ...]

    @property
    def holds_numbers(self) -> bool:
        """Whether most of its names are numbers, as in the first row of a table that has no header."""
        names = [name for name in self.names if name]
        return 2 * sum(bool(_NUMBER.fullmatch(name)) for name in names) >= max(len(names), 1)

    def positions(self, wanted: str) -> list[int]:
        """The columns that a name or a pattern such as `h*` means. Letter case counts only to break a tie."""
        names, lowered = self.names, wanted.lower()
        matches = (
            (position for position, name in enumerate(names) if name == wanted),
            (position for position, name in enumerate(names) if name.lower() == lowered),
            (position for position, name in enumerate(names) if name and fnmatch.fnmatchcase(name, wanted)),
            (
                position
                for position, name in enumerate(names)
                if name and fnmatch.fnmatchcase(name.lower(), lowered)
            ),
        )
        return next(filter(None, map(list, matches)), [])

    def select(self, wanted: Sequence[str]) -> list[int]:
        """The columns that any of these mean, each once."""
        chosen: list[int] = []
        for one in wanted:
            positions = self.positions(one)
            names = [self.names[position].lower() for position in positions]
            if not positions:
                hint = suggest(one, filter(None, self.names))
                if len(self.names) > _NAMES_SHOWN and hint.startswith("Choose"):
                    hint = f"The first are: {', '.join(self.names[:_NAMES_SHOWN])}."
                raise InputError(f'{self.path}, line {self.line}: no column is named "{one}". {hint}')
            if len(set(names)) < len(names):
                twin = max(names, key=names.count)
                raise InputError(
                    f'{self.path}, line {self.line}: two columns are named "{twin}". Rename one.'
                )
            chosen += positions
        return list(dict.fromkeys(chosen))


def find_header(path: str | Path, wanted: Sequence[str]) -> Header:
    """The first line that has the most of the wanted columns, and of those the most columns."""

    def fit(header: Header) -> tuple[int, bool, bool, int]:
        # Spaces also part the words of a title.
        found = sum(bool(header.positions(one)) for one in wanted)
        is_parted = header.separator != " " and len(header.names) > 1
        return found, is_parted, not header.holds_numbers, sum(map(bool, header.names))

    return max(_readings(path), key=fit)


def number_columns(path: str | Path) -> Header:
    """For a table without a header: one that names its columns 1, 2, ..., just above its first row."""

    def fit(row: Header) -> tuple[bool, bool, int]:
        # In a row of numbers that has other separators too, commas are decimal commas.
        return row.holds_numbers and len(row.names) > 1, row.separator not in ", ", len(row.names)

    best = max(readings := _readings(path), key=fit)
    # Not just any full row: one above it that lacks a value, or holds names, must be refused and not skipped.
    rows = [row for row in readings if row.separator == best.separator and any(row.names)]
    first = next(
        row for row in [*rows, best] if row.holds_numbers or sum(map(bool, row.names)) > 1 or row is best
    )
    filled = [
        position for row in rows if row.line >= first.line for position, name in enumerate(row.names) if name
    ]
    start, stop = min(filled, default=0), max(filled, default=0) + 1
    return replace(
        first, line=first.line - 1, names=("",) * start + tuple(map(str, range(1, stop - start + 1)))
    )


def _readings(path: str | Path) -> list[Header]:
    """Each of the first lines, split by each separator."""
    path = Path(path).expanduser()
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = [file.readline(_LONGEST_LINE) for _ in range(_LINES_SEARCHED)]
            line_end = "\r" if file.newlines == "\r" else "\n"
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a table that you may read.") from None
    except UnicodeDecodeError:
        raise InputError(f'{path}: it is not UTF-8 text. Save it again as "CSV UTF-8".') from None
    try:
        headers = [
            Header(path, number, separator, line_end, tuple(name.strip() for name in names))
            for number, line in enumerate(lines, start=1)
            for separator in _SEPARATORS
            if line.strip()
            for names in csv.reader([line], delimiter=separator, skipinitialspace=separator != " ")
        ]
    except csv.Error as error:
        raise InputError(f"{path}: this is not a table ({error}). Give a CSV file.") from None
    if not headers:
        raise InputError(f"{path}: it is empty. Give a table with a header and a row for each sample.")
    return headers
