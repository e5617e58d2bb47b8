"""Workers on this machine.

In the usual pools they share a queue. One that dies then fails every job, or if it was half-way through
an answer hangs them all. Here each has a pipe of its own, costs only its own job, and is replaced.
"""

import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

import cloudpickle
import psutil
from loky.backend import get_context

from animat._startup import collect_less
from animat.errors import AnimatError
from animat.workers._allocator import keep_freed_memory
from animat.workers._interrupts import interrupts_blocked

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


class WorkerDiedError(AnimatError):
    """A process ended in the middle of a job."""


def machine_memory() -> int:
    return int(psutil.virtual_memory().total)


class Processes(Executor):
    def __init__(self, count: int) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], bytes] | None] = SimpleQueue()
        self._starting, self._closed = threading.Lock(), False
        self._processes: set[Any] = set()
        self._keepers = [threading.Thread(target=self._keep_one_busy, daemon=True) for _ in range(count)]
        for keeper in self._keepers:
            keeper.start()

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((future, cloudpickle.dumps((function, arguments, keywords))))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Jobs under way are dropped."""
        with self._starting:
            self._closed = True
            for process in self._processes:
                _kill(process)
        for _ in self._keepers:
            self._jobs.put(None)
        for keeper in self._keepers:
            keeper.join()

    def _keep_one_busy(self) -> None:
        process: Any = None
        while (job := self._jobs.get()) and not self._closed:
            future, packed = job
            try:
                if process is None:
                    process, pipe = self._start()
                pipe.send_bytes(packed)
                succeeded, answer = pickle.loads(pipe.recv_bytes())
            except (EOFError, OSError) as error:
                succeeded, answer = False, _death(self._end(process)) if process else error
                process = None
            except Exception as error:
                succeeded, answer = False, error
            (future.set_result if succeeded else future.set_exception)(answer)
        if process:
            self._end(process)

    def _start(self) -> tuple[Any, Any]:
        context = get_context("loky")
        with self._starting, interrupts_blocked():
            if self._closed:
                raise EOFError
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_serve, args=(theirs, os.getpid()), env=_ONE_THREAD)
                process.start()
            self._processes.add(process)
        return process, ours

    def _end(self, process: Any) -> int:
        with self._starting:
            self._processes.remove(process)
            _kill(process)
            process.join()
        return int(process.exitcode)


def _kill(process: Any) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(process.pid).kill()


def _death(status: int) -> WorkerDiedError:
    how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return WorkerDiedError(f"Its worker died ({how}). If for lack of memory, try fewer workers.")


def _serve(pipe: Any, driver: int) -> None:
    """A worker leaves Ctrl-C to its driver, and never outlives it."""

    def exit_with_driver() -> None:
        while os.getppid() == driver:
            time.sleep(0.2)
        os._exit(1)

    collect_less()
    keep_freed_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_driver, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(packed: bytes) -> bytes:
    try:
        function, arguments, keywords = pickle.loads(packed)
        return bytes(cloudpickle.dumps((True, function(*arguments, **keywords))))
    except Exception as error:
        if not isinstance(error, AnimatError):
            error.add_note("".join(traceback.format_tb(error.__traceback__)))
        return bytes(cloudpickle.dumps((False, error)))
