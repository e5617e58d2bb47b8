"""The errors that a user can mend. The command line prints them without a traceback."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class AnimatError(Exception):
    """Something is wrong with the input, and the message says what to do about it."""


class InputError(AnimatError, ValueError):
    """An argument or a file cannot be used."""


class FolderError(AnimatError):
    """A results folder cannot be used as asked."""


class DamageError(FolderError):
    """A file of a results folder is not as it was written."""

    def __init__(self, file: Path) -> None:
        super().__init__(file)
        self.file = file

    def __str__(self) -> str:
        return (
            f"{self.file}: this file is damaged or missing. Restore it from a copy, or run the experiment "
            "into this folder again, which redoes what it held."
        )


class ClusterError(AnimatError):
    """The workers cannot be reached or used."""


class RunError(AnimatError):
    """Some runs kept failing. The others are finished, and `animat.load` opens them."""


class OwnCodeError(AnimatError):
    """A user's task, brain or function raised an exception, or gave something that cannot be used."""


class SettingsError(InputError):
    """A setting is unknown, of the wrong type or impossible.

    Attributes:
        key: The setting's place, as the parts of its dotted name.
        problem: The cause and the remedy.
        source: The file or the option that gave the setting, if any did.
    """

    def __init__(self, key: tuple[str, ...], problem: str, source: str = "") -> None:
        super().__init__(key, problem, source)
        self.key = key
        self.problem = problem
        self.source = source

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, dotted(self.key), self.problem) if part)


@contextmanager
def inside(table: str) -> Iterator[None]:
    """A setting that is refused meanwhile belongs to this table."""
    try:
        yield
    except SettingsError as error:
        raise SettingsError((table, *error.key), error.problem, error.source) from None


def dotted(key: Iterable[str]) -> str:
    """A key as TOML writes it."""
    return ".".join(part if re.fullmatch(r"[^\W\d][\w-]*(\[\d+\])?", part) else f'"{part}"' for part in key)


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or all of them when none is near."""
    by_lowercase = {option.lower(): option for option in valid}
    if nearest := difflib.get_close_matches(name.lower(), by_lowercase, n=1):
        return f'Did you mean "{by_lowercase[nearest[0]]}"?'
    return f"Choose from: {', '.join(by_lowercase.values())}."
