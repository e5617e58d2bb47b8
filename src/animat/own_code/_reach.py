"""All that a user's class or function is made of: its code, and the code and values that this names.

Only what it reaches counts, so a script may change in other ways. Libraries count by name alone.
"""

import functools
import inspect
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# What stands for a function: properties, static methods, caches, Numba's kernels and private attributes.
_WRAPPED = "fget", "__func__", "py_func", "__wrapped__", "func", "args", "keywords"
_PLAIN = type(None), bool, int, float, complex, str, bytes, range, type(...), np.generic, np.dtype


def is_installed(file: Path) -> bool:
    """Whether a file belongs to Python or to an installed package."""
    return any(map(file.is_relative_to, _libraries()))


@functools.cache
def _libraries() -> tuple[str, ...]:
    return *site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")


class Reach:
    """Walks from one class or function.

    Attributes:
        modules: The names of the modules that the walk has passed through, and that are not installed.
    """

    def __init__(self, root: Any) -> None:
        origin = inspect.unwrap(root.func if isinstance(root, functools.partial) else root)
        written_in_python = isinstance(origin, type | FunctionType) or inspect.isfunction(
            type(origin).__call__
        )
        module = str(origin.__module__) if written_in_python else "__main__"
        self._package = module.partition(".")[0]
        self._folder = (
            Path(getattr(sys.modules.get(module), "__file__", None) or "notebook").absolute().parent
        )
        self._seen: dict[int, Any] = {}
        self.modules: set[str] = set()
        self.parts = list(self._walk(root))

    def _is_theirs(self, name: str) -> bool:
        file = Path(getattr(sys.modules.get(name), "__file__", None) or "/")
        beside = file.is_relative_to(self._folder) and not is_installed(file)
        top = name.partition(".")[0]
        theirs = top != "animat" and (name not in sys.modules or top in ("__main__", self._package) or beside)
        if theirs and not is_installed(file):
            self.modules.add(name)
        return theirs

    def _walk(self, thing: Any, names: frozenset[str] = frozenset()) -> Iterator[bytes]:
        """`names` are those in the code that led here, which say what is used of a module."""
        if isinstance(thing, _PLAIN):
            yield repr(thing).encode()
        elif isinstance(thing, np.ndarray) and thing.dtype != object:
            yield from (f"{thing.dtype}{thing.shape}".encode(), thing.tobytes())
        elif isinstance(thing, ModuleType):
            if self._first_visit(thing, names) and self._is_theirs(thing.__name__):
                yield from self._named(vars(thing), names)
            yield thing.__name__.encode()
        elif isinstance(thing, tuple | frozenset) or self._first_visit(thing):
            yield type(thing).__name__.encode()
            yield from self._inside(thing)

    def _first_visit(self, thing: Any, names: frozenset[str] = frozenset()) -> bool:
        key = hash((id(thing), names))
        first = key not in self._seen
        self._seen[key] = thing
        return first

    def _inside(self, thing: Any) -> Iterator[bytes]:
        if isinstance(thing, set | frozenset):
            yield from sorted(b"".join(self._walk(item)) for item in thing)
        elif isinstance(thing, tuple | list | Mapping):
            for item in thing.items() if isinstance(thing, Mapping) else thing:
                yield from self._walk(item)
        elif isinstance(thing, CodeType):
            yield thing.co_code
            yield from self._walk((thing.co_names, thing.co_consts))
        elif isinstance(thing, FunctionType | type) and not self._is_theirs(str(thing.__module__)):
            yield f"{thing.__module__}.{thing.__qualname__}".encode()
        elif isinstance(thing, FunctionType):
            yield from self._function(thing)
        elif isinstance(thing, type):
            yield from self._class(thing)
        elif self._is_theirs(type(thing).__module__):
            yield from self._walk((type(thing), getattr(thing, "__dict__", None)))
        elif callable(thing) or isinstance(thing, property | classmethod | functools.cached_property):
            yield from self._walk(tuple(getattr(thing, name, None) for name in ("__name__", *_WRAPPED)))
        elif not isinstance(thing, Path):  # A project may move, and what is read from a file counts anyway.
            try:
                yield pickle.dumps(thing)
            except (pickle.PicklingError, TypeError, AttributeError):
                yield b"a resource"

    def _function(self, function: FunctionType) -> Iterator[bytes]:
        code, names = function.__code__, frozenset(_names(function.__code__)) - {"__file__", "__name__"}
        if function.__doc__ and code.co_consts[:1] == (function.__doc__,):
            code = code.replace(co_consts=(None, *code.co_consts[1:]))
        yield from self._walk((code, function.__defaults__, function.__kwdefaults__))
        for cell in function.__closure__ or ():
            yield from self._walk(cell.cell_contents, names)
        yield from self._named(function.__globals__, names)

    def _class(self, kind: type) -> Iterator[bytes]:
        members = {
            name: value
            for name, value in sorted(vars(kind).items())
            if isinstance(value, FunctionType) or not name.startswith(("__", "_abc", "model_"))
        }
        private = {
            name: value.default for name, value in vars(kind).get("__private_attributes__", {}).items()
        }
        yield from self._walk((kind.__bases__, members, private))

    def _named(self, values: Mapping[str, Any], names: frozenset[str]) -> Iterator[bytes]:
        for name in sorted(names & values.keys()):
            yield from self._walk(values[name], names)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
