"""The bundled studies: experiment files that can be run by name. The first line of each says what it is.

In the files under `dissertation`, each name of a figure is a study too, which makes only the runs that it
draws. Those of one file share a results folder, and so their runs.
"""

import functools
import json
import tomllib
from pathlib import Path
from typing import Literal, NamedTuple

from animat.errors import InputError, suggest

_HOME = Path(__file__).parent

COSTS = _HOME / "costs.json"
"""For each study, its `evaluations` and a rough `cpu_seconds`. `benchmarks/study_costs.py` writes this."""


class Study(NamedTuple):
    """A whole file, or the `figures` that it names."""

    name: str
    path: Path
    summary: str
    group: Literal["figure", "question", "shared", "other"]
    figures: tuple[str, ...] = ()


@functools.cache
def catalogue() -> dict[str, Study]:
    """Every study by name. The dissertation's figures are in its order."""
    found = {path.stem: Study(path.stem, path, _first_line(path), "other") for path in _files(_HOME)}
    for path in _files(_HOME / "dissertation"):
        # The first figure of a name says what the study is.
        figures = tomllib.loads(path.read_text(encoding="utf-8"))["report"]["figures"]
        titles = {figure["name"]: figure.get("title", "") for figure in reversed(figures)}
        names = tuple(dict.fromkeys(figure["name"] for figure in figures))
        found[path.stem] = Study(path.stem, path, _first_line(path), "shared", names)
        for name in names:
            found[name] = Study(name, path, titles[name], "figure" if _number(name) else "question", (name,))
    return {name: found[name] for name in sorted(found, key=lambda name: (_number(name), name))}


def text(name: str) -> str:
    """A study's experiment file."""
    if (study := catalogue().get(name.lower())) is None:
        raise InputError(f'There is no study named "{name}". {suggest(name, catalogue())}')
    heading, _, settings = study.path.read_text(encoding="utf-8").partition("\n\n")
    only = f"report.only = {json.dumps(study.figures)}\n" * bool(study.figures)
    return f"{heading}\n\n{only}{settings}"


def costs() -> dict[str, dict[str, float]]:
    return dict(json.loads(COSTS.read_text(encoding="utf-8")))


def _files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.toml"))


def _first_line(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def _number(name: str) -> tuple[int, ...]:
    return tuple(map(int, name.removeprefix("fig-").split("."))) if name.startswith("fig-") else ()
