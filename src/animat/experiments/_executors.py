"""Where segments run: in this process, or in workers that never outlive it."""

import multiprocessing.resource_tracker
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

import loky

from animat.errors import InputError
from animat.evolution import serve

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
    pool = loky.ProcessPoolExecutor(workers, initializer=serve, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        # The first task starts the workers. They inherit the block, so Ctrl-C reaches the driver alone.
        with _interrupts_blocked():
            pool.submit(int)
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def reliable_interrupts() -> Iterator[Callable[[], None]]:
    """Make Ctrl-C a KeyboardInterrupt, though compiled code may turn it into another error or drop it.

    Gives a function to call now and then, which raises one that was dropped.
    """
    pressed = False

    def on_signal(*_: Any) -> None:
        nonlocal pressed
        if not pressed:  # A second one must not cut short the stopping of the workers.
            pressed = True
            raise KeyboardInterrupt

    def check() -> None:
        if pressed:
            raise KeyboardInterrupt from None

    if threading.current_thread() is not threading.main_thread():
        yield check
        return
    previous = signal.signal(signal.SIGINT, on_signal)
    try:
        yield check
    finally:
        signal.signal(signal.SIGINT, previous)
        check()


class _InThisProcess(Executor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments, **keywords))
        return future


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    # Starting either of these trackers lifts the block.
    loky.backend.resource_tracker.ensure_running()
    multiprocessing.resource_tracker.ensure_running()
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
