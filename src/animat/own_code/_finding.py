"""References such as `my_tasks.py:Maze` and `package.module:Class`, and the objects that they name."""

import importlib
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from animat.errors import InputError, suggest
from animat.own_code._calling import call
from animat.own_code._reach import is_installed


class _Loader(NamedTuple):
    folder: Path | None
    files: dict[Path, dict[str, Any]]


_loader: ContextVar[_Loader | None] = ContextVar("loader", default=None)
_known: dict[str, Any] = {}


def is_reference(text: str) -> bool:
    return ":" in text or text.strip().endswith(".py")


def is_own(thing: Any) -> bool:
    """Whether a class or a function is a user's."""
    return not str(getattr(thing, "__module__", "")).startswith("animat.")


def name_of(thing: Any) -> str:
    """How a folder names a class or a function: by its module or the stem of its file, wherever that lies."""
    named = thing if hasattr(thing, "__name__") else type(thing)
    return f"{named.__module__}:{named.__name__}"


def remember(thing: Any) -> None:
    """Let a results folder that names this use it. Results never import anything."""
    _known[name_of(thing)] = thing


@contextmanager
def loading_from(folder: Path | None) -> Iterator[None]:
    """Meanwhile, paths start at this folder and each file is run once. With None, nothing is loaded."""
    token = _loader.set(_Loader(folder, {}))
    try:
        yield
    finally:
        _loader.reset(token)


def home() -> Path:
    """The folder that the paths in the settings now being read start at."""
    loader = _loader.get()
    return (loader.folder if loader and loader.folder else Path()).absolute()


def path_in(folder: Path, typed: str) -> Path:
    """A path in a setting, which may have been written on Windows."""
    return folder / Path(typed.replace("\\", "/")).expanduser()


def find(reference: str) -> Any:
    """What a reference names; raises `InputError` if there is no such thing."""
    folder, files = _loader.get() or _Loader(Path(), {})
    place, _, name = (part.strip() for part in reference.rpartition(":"))
    if folder is None:
        return _remembered(place, name)
    if not (place and name.isidentifier()):
        raise InputError(f'"{reference}" names nothing. Write "my_file.py:Name" or "package.module:Name".')
    if place.lower().endswith(".py"):
        path = path_in(folder, place).resolve()
        if path not in files:
            files[path] = _run_file(path)
        names = files[path]
    else:
        names = _import(place, folder)
    if name not in names:
        defined = [
            key for key, value in names.items() if getattr(value, "__module__", 0) == names["__name__"]
        ]
        raise InputError(
            f'{place} defines no "{name}". {suggest(name, defined) if defined else "Define it there."}'
        )
    remember(names[name])
    return names[name]


def _remembered(module: str, name: str) -> Any:
    # A script that ran as __main__ may since have been imported, or the other way round.
    for known, thing in reversed(_known.items()):
        if known == f"{module}:{name}" or (
            known.endswith(f":{name}") and "__main__" in (module, thing.__module__)
        ):
            return thing
    # Never a library's function: a folder from someone else could name any.
    imported = getattr(sys.modules.get(module), name, None)
    home = imported.__globals__.get("__file__", "notebook") if isinstance(imported, FunctionType) else None
    if home and is_own(imported) and not is_installed(Path(home)):
        return imported
    raise InputError(
        f"these results name {module}:{name}, and opening results imports no code. "
        f"Import or define {name} yourself first."
    )


def _run_file(path: Path) -> dict[str, Any]:
    """The file and its neighbours are run afresh and leave no module behind, so an edit always counts."""
    if not path.is_file():
        nearby = [file.name for file in path.parent.glob("*.py")]
        hint = suggest(path.name, nearby) if nearby else "Paths start at the experiment file's folder."
        raise InputError(f"there is no file {path}. {hint}")
    before = set(sys.modules)
    sys.path.insert(0, str(path.parent))
    try:
        return call(runpy.run_path, str(path), run_name=path.stem)
    finally:
        sys.path.remove(str(path.parent))
        for name in set(sys.modules) - before:
            top = path.parent / name.partition(".")[0]
            if str(getattr(sys.modules[name], "__file__", "")).startswith(str(top)):
                del sys.modules[name]


def _import(module: str, folder: Path) -> dict[str, Any]:
    def attempt() -> dict[str, Any]:
        try:
            return vars(importlib.import_module(module))
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
            remedy = (
                f'Write "{module}.py" for the file.' if (folder / f"{module}.py").exists() else "Install it."
            )
            raise InputError(f"there is no module {module} to import. {remedy}") from None

    return call(attempt)
