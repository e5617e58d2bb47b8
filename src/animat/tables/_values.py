"""Reading columns as numbers or as words, a batch of rows at a time."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from animat.errors import InputError
from animat.tables._columns import Column
from animat.tables._header import Header

_VALUES_PER_BATCH = 1 << 21

_MISSING = r"(?i)^(|n/?a|null|[-?.\x{2013}\x{2014}]|[+-]?(nan|inf|infinity)|#[a-z/0]+[!?]?)$"
_THOUSANDS = r"^[+-]?[1-9]\d{0,2},\d{3}$"
_EXTRA, _LINE, _NUMBER = "extra", "line", "number "


def read(header: Header, positions: Sequence[int]) -> list[Column]:
    columns = [_Reader(header, position) for position in positions]
    names = list(map(str, range(len(header.names))))
    rows = pl.scan_csv(
        header.path,
        glob=False,
        has_header=False,
        separator=header.separator,
        eol_char=header.line_end,
        skip_lines=header.line,
        schema=dict.fromkeys([*names, _EXTRA], pl.String),
        truncate_ragged_lines=True,
        missing_columns="insert",
        raise_if_empty=False,
    ).with_row_index(_LINE, offset=header.line + 1)
    filled = pl.any_horizontal(pl.col(pl.String).str.strip_chars() != "")
    wanted = {names[position] for position in positions}
    rows = rows.with_columns(pl.col(wanted).cast(pl.Float64, strict=False).name.prefix(_NUMBER))
    try:
        for batch in rows.collect_batches(chunk_size=max(1, _VALUES_PER_BATCH // len(names))):
            # Stripping every text is slow, and a column without gaps shows that no row is empty.
            if all(batch[_NUMBER + name].has_nulls() for name in wanted):
                batch = batch.filter(filled)
            _refuse_long_rows(header, batch)
            for column in columns:
                name = names[column.position]
                column.add(batch[name], batch[_NUMBER + name], batch[_LINE])
    except pl.exceptions.PolarsError as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f'{header.path}: it cannot be read ({cause}). Save it again as "CSV UTF-8".'
        ) from None
    return [column.finish() for column in columns]


def _refuse_long_rows(header: Header, batch: pl.DataFrame) -> None:
    if len(long := batch.filter(pl.col(_EXTRA).str.strip_chars() != "")):
        raise InputError(
            f"{header.path}, line {long[_LINE][0]}: it has more values than the header has names. Name every "
            "column (in R, write with row.names = FALSE), and quote any value that holds the separator."
        )


class _Reader:
    def __init__(self, header: Header, position: int) -> None:
        self.position, self._path, self._name = position, header.path, header.names[position]
        self._numbers: list[NDArray[np.float64]] = []
        self._words: list[pl.Series] = []
        # The line and the text of the first value of each form.
        self._first: dict[str, tuple[int, str]] = {}

    def add(self, texts: pl.Series, numbers: pl.Series, lines: pl.Series) -> None:
        """`numbers` is null where a text is not a plain number."""
        forms = {}
        if not np.isfinite(numbers.to_numpy()).all():
            texts = texts.fill_null("").str.strip_chars()
            plain = texts.str.replace(",", ".", literal=True).str.replace("\N{MINUS SIGN}", "-", literal=True)
            numbers = plain.cast(pl.Float64, strict=False)
            commas = numbers.is_not_null() & texts.str.contains(",", literal=True)
            forms = {
                "missing": texts.str.contains(_MISSING) | numbers.is_infinite().fill_null(False),
                "word": numbers.is_null(),
                "comma": commas,
                "decimal comma": commas & ~texts.str.contains(_THOUSANDS),
            }
        if "point" not in self._first:
            forms["number"] = numbers.is_not_null()
            forms["point"] = forms["number"] & texts.str.contains(".", literal=True)
        for form, found in forms.items():
            if form not in self._first and found.any():
                self._first[form] = lines.filter(found)[0], texts.filter(found)[0]
        self._check()
        if "word" in self._first:
            self._words.append(texts)
        else:
            self._numbers.append(numbers.to_numpy())

    def finish(self) -> Column:
        if not self._first:
            raise InputError(f"{self._path}: there is no row under the header. Give a row for each sample.")
        if "comma" in self._first and "decimal comma" not in self._first:
            raise self._error("comma", "could hold thousands or decimals. Write it with no comma.")
        if not self._words:
            numbers, self._numbers = np.concatenate(self._numbers), []
            return numbers
        words = pl.concat(self._words)
        spellings: dict[str, str] = {}
        for word in words.unique(maintain_order=True):
            if (other := spellings.setdefault(word.casefold(), word)) != word:
                raise InputError(
                    f'{self._path}, column "{self._name}": "{other}" and "{word}" differ only in letter '
                    "case. Spell them alike if they are one label, and differently if they are two."
                )
        return words.to_numpy().astype(str)

    def _check(self) -> None:
        if "missing" in self._first:
            raise self._error("missing", "is missing or not finite. Delete that row, or give it a value.")
        for pair, remedy in (
            (
                ("word", "number"),
                "Delete any row that is not a sample; make labels all words or all numbers.",
            ),
            (("comma", "point"), "Write every number with a decimal point and no other mark."),
        ):
            if all(form in self._first for form in pair):
                earlier, later = sorted(pair, key=self._first.__getitem__)
                line, text = self._first[earlier]
                raise self._error(later, f'is unlike the "{text[:40]}" of line {line}. {remedy}')

    def _error(self, form: str, problem: str) -> InputError:
        line, text = self._first[form]
        value = f'"{text[:40]}"' if text else "the value"
        return InputError(f'{self._path}, line {line}, column "{self._name}": {value} {problem}')
