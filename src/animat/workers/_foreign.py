"""Executors whose workers we did not start, and which may have threads, or another animat."""

import functools
import hashlib
import pickle
import socket
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

from animat.errors import ClusterError
from animat.workers._allocator import keep_freed_memory
from animat.workers._workers import Workers

T = TypeVar("T")

SAME_EVERYWHERE = "Install the same on every machine, start the workers again, and run the same command."

# Kernels keep scratch space, and hold the interpreter's lock anyway.
_ONE_AT_A_TIME = threading.Lock()


@functools.cache
def build() -> str:
    """Versions between releases share a number, so the source counts too."""
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(file.read_text("utf-8").encode())
    python = ".".join(map(str, sys.version_info[:2]))
    return f"animat {version('animat')} ({digest.hexdigest()[:8]}) on Python {python}"


def animat_job(wanted: str, packed: bytes) -> Any:
    """Every version must have this name here, so that it can refuse the jobs of the others."""
    if build() != wanted:
        raise ClusterError(
            f"The worker on {socket.gethostname()} is refused: it has {build()}, and here is {wanted}. "
            f"{SAME_EVERYWHERE}"
        )
    keep_freed_memory()
    with _ONE_AT_A_TIME:
        function, arguments = pickle.loads(packed)
        return function(*arguments)


class ForeignWorkers(Workers):
    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return super().submit(animat_job, build(), cloudpickle.dumps((function, arguments)))
