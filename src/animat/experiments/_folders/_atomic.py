"""Changes to a folder that happen whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DRAFT = ".draft"


def write_text(path: Path, text: str) -> None:
    with path.open("wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())


class Drafts:
    """Makes files and directories out of sight, in one place in the folder, and then moves them."""

    def __init__(self, folder: Path) -> None:
        self._place = folder / DRAFT

    @contextmanager
    def of(self, target: Path) -> Iterator[Path]:
        """Gives a path to make, which then becomes the target."""
        draft = self._fresh() / target.name
        yield draft
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)

    def write_text(self, target: Path, text: str) -> None:
        with self.of(target) as draft:
            write_text(draft, text)

    def remove(self, directory: Path) -> None:
        directory.rename(self._fresh() / directory.name)
        self.clear()

    def clear(self) -> None:
        shutil.rmtree(self._place, ignore_errors=True)

    def _fresh(self) -> Path:
        self.clear()
        self._place.mkdir()
        return self._place
