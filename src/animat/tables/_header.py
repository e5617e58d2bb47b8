"""Finding a table's header, and its separator, by the columns that are asked for."""

import csv
import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from animat.errors import InputError, suggest

_SEPARATORS = ",;\t| "
_LINES_SEARCHED = 100
_LONGEST_LINE = 1 << 22
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Header:
    """The names of a file's columns. `line` counts from 1."""

    path: Path
    line: int
    separator: str
    line_end: str
    names: tuple[str, ...]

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

    def fit(header: Header) -> tuple[int, bool, int]:
        # Spaces also part the words of a title.
        found = sum(bool(header.positions(one)) for one in wanted)
        return found, header.separator != " " and len(header.names) > 1, sum(map(bool, header.names))

    return max(headers, key=fit)
