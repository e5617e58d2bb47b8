"""Digests of a user's code, and of the files that it reads."""

import functools
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from animat.own_code._reach import Reach, is_installed

_DIGITS = 16
_CODE_SUFFIXES = ".py", ".pyc", ".nbi", ".nbc"
_NOT_DATA = "/proc/", "/sys/"

_opened: ContextVar[set[str] | None] = ContextVar("opened", default=None)


def digest_code(thing: Any) -> str:
    """It changes with the code and values that a class or a function reaches, but not with comments."""
    digest = hashlib.sha256()
    for part in Reach(thing).parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:_DIGITS]


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]


@contextmanager
def files_read() -> Iterator[set[Path]]:
    """Afterwards, the set holds the data files that Python opened for reading meanwhile."""
    _listen()
    opened: set[str] = set()
    files: set[Path] = set()
    token = _opened.set(opened)
    try:
        yield files
    finally:
        _opened.reset(token)
    paths = (
        Path(name).absolute()
        for name in opened
        if not (name.endswith(_CODE_SUFFIXES) or name.startswith(_NOT_DATA))
    )
    files.update(path for path in paths if path.is_file() and not is_installed(path))


@functools.cache
def _listen() -> None:
    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get()) is not None:
            file, _, flags = arguments
            if not isinstance(file, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                opened.add(os.fsdecode(file))

    sys.addaudithook(on_event)
