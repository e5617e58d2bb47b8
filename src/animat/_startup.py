"""What keeps the start of a process, and its end, short."""

import atexit
import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any


def on_first_use(
    package: str, modules: Mapping[str, Sequence[str]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, which import a module only when one of its names is asked for.

    Any other name in the package's `__all__` is a subpackage.
    """
    homes = {name: module for module, names in modules.items() for name in names}
    public = sys.modules[package].__all__

    def find(name: str) -> Any:
        if name in homes:
            return getattr(import_module(f"{package}.{homes[name]}"), name)
        if name in public:
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find, lambda: public


def collect_less() -> None:
    """For our own processes. Searching the libraries' objects for garbage is a quarter of a short run."""
    gc.set_threshold(2_000, 10, 50)
    atexit.register(gc.freeze)
