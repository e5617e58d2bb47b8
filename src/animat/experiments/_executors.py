"""Where segments run: in this process, or in workers that never outlive it."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, nullcontext
from itertools import islice
from typing import Any, TypeVar

import loky

from animat import own_code
from animat.errors import AnimatError, InputError
from animat.evolution import serve
from animat.experiments._interrupts import interrupts_blocked

T = TypeVar("T")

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


class Workers:
    """An executor, or None for this process.

    Attributes:
        slots: The jobs to have under way: a spare for each worker, so none idles while the driver writes.
    """

    def __init__(self, executor: Executor | None, count: int) -> None:
        self._executor, self.slots = executor, 2 * count if executor else 1
        self._parcels: dict[int, Any] = {}

    def portable(self, holder: Any, own: Sequence[Any]) -> Any:
        """What to pass to a job for something that holds the user's own code, and outlives these workers."""
        if not (own and self._executor):
            return holder
        if id(holder) not in self._parcels:
            self._parcels = {
                id(holder): own_code.by_value(holder, own),
                **dict(islice(self._parcels.items(), 2 * self.slots)),
            }
        return self._parcels[id(holder)]

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if self._executor:
            return self._executor.submit(function, *arguments)
        future: Future[T] = Future()
        future.set_result(function(*arguments))
        return future


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """With one worker there is no other process, so a debugger or a profiler sees everything."""
    try:
        with _pool(count) if count > 1 else nullcontext() as executor:
            yield Workers(executor, count)
    except (BrokenExecutor, MemoryError) as error:
        raise AnimatError(
            "A worker died, most likely for lack of memory. What was done is kept: run the same "
            "command again, with fewer workers if it happens twice."
        ) from error


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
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
