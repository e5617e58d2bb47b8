"""What the driver knows of any executor."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from itertools import islice
from typing import Any, TypeVar

import loky

from animat import own_code
from animat.errors import ClusterError, InputError

T = TypeVar("T")

KEPT = "What was done is kept: run the same command again to resume."

_SECONDS_BETWEEN_CHECKS = 0.5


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
    """An executor, or None for this process, where a debugger or a profiler sees everything.

    Attributes:
        count: How many there are now. On a cluster they come and go.
    """

    def __init__(self, executor: Executor | None, count: int) -> None:
        self._executor, self.count = executor, count
        self._parcels: dict[int, Any] = {}

    @property
    def slots(self) -> int:
        """The jobs to have under way: a spare for each worker, so that none idles while the driver writes."""
        return 2 * max(1, self.count) if self._executor else 1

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
        future: Future[T] = Future()
        try:
            if self._executor:
                return self._executor.submit(function, *arguments)
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(BrokenExecutor(error) if self._executor else error)
        return future

    def wait(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        """Those that are done within a moment. Raises `ClusterError` if no job could succeed any more."""
        done = wait(futures, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done
        for future in done:
            error = BrokenExecutor("it cancelled a job") if future.cancelled() else future.exception()
            if isinstance(error, BrokenExecutor):
                raise ClusterError(f"The executor has stopped working: {str(error).rstrip('.')}. {KEPT}")
            if isinstance(error, ClusterError):
                raise error
        return done
