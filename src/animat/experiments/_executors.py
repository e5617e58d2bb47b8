"""Where segments run: in this process, or in workers that never outlive it."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

import loky

from animat.errors import InputError
from animat.evolution import serve
from animat.experiments._interrupts import interrupts_blocked

_ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "POLARS_MAX_THREADS",
    ),
    "1",
)


def count_workers(workers: int | None) -> int:
    """The number asked for, or else all the cores that this process may use."""
    if workers is None:
        return int(loky.cpu_count())
    if not isinstance(workers, int) or workers < 1:
        raise InputError(
            f"workers: {workers!r} does not fit here. Give 1 or more, or leave it out for all cores."
        )
    return workers


@contextmanager
def local_executor(workers: int) -> Iterator[Executor]:
    """With one worker there is no other process, so a debugger or a profiler sees everything."""
    if workers == 1:
        yield _InThisProcess()
        return
    threads_before = set(threading.enumerate())
    pool = loky.ProcessPoolExecutor(workers, initializer=serve, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        with interrupts_blocked():
            pool.submit(int)  # The first task starts the workers.
        yield pool
    finally:
        pool.shutdown(kill_workers=True)
        # loky does not wait for this thread, and warns of leaks if Python exits while it frees its locks.
        for thread in set(threading.enumerate()) - threads_before:
            if thread.name == "QueueFeederThread":
                thread.join(timeout=0.2)


class _InThisProcess(Executor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **keywords))
        return future
