"""What keeps the start of a process, and its end, short."""

import atexit
import gc
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its home only when it is asked for."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return find


def collect_less() -> None:
    """For processes of our own. Searching the libraries' objects for garbage took a quarter of a short run."""
    gc.set_threshold(2_000, 10, 50)
    atexit.register(gc.freeze)
