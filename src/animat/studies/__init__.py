"""The bundled studies: experiment files that can be run by name. The first line of each says what it is."""

from pathlib import Path

from animat.errors import InputError, suggest


def paths() -> dict[str, Path]:
    """The file of each study, by name."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def text(name: str) -> str:
    """A study's experiment file."""
    if name.lower() not in paths():
        raise InputError(f'There is no study named "{name}". {suggest(name, paths())}')
    return paths()[name.lower()].read_text(encoding="utf-8")


def summary(name: str) -> str:
    """What a study is, in a line."""
    return text(name).splitlines()[0].removeprefix("# ")
