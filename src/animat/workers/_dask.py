"""Workers of a Dask cluster."""

import logging
import sys
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

import dask
import distributed

from animat.errors import ClusterError
from animat.workers._foreign import SAME_EVERYWHERE, ForeignWorkers
from animat.workers._workers import KEPT

_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER, _SECONDS_BETWEEN_COUNTS = 10, 120, 1


class DaskWorkers(ForeignWorkers):
    """
    Args:
        tend: Called now and then with the number of workers, to start more.
    """

    def __init__(self, client: Any, tend: Callable[[int], None] = lambda _: None) -> None:
        super().__init__(client.get_executor(pure=False), 0)
        self._client, self._address, self._tend = client, client.scheduler.address, tend
        self._counted, self._said = 0.0, set[str]()
        self._count()

    def wait(self, futures: Collection[Future[Any]]) -> set[Future[Any]]:
        try:
            done = super().wait(futures)
        finally:  # Jobs are cancelled when the scheduler goes, and that is the cause to name.
            if self._client.status != "running" or time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
                self._count()
        if not self.count:
            self._say(f"Waiting for workers to join {self._address}.")
        for error in (future.exception() for future in done):
            if _lacks_animat(error):
                raise ClusterError(f"The scheduler or a worker cannot import animat. {SAME_EVERYWHERE}")
        return done

    def _count(self) -> None:
        try:
            if self._client.status != "running":
                raise ConnectionError
            threads = self._client.sync(self._client.scheduler.ncores, callback_timeout=_SECONDS_TO_ANSWER)
        except OSError:
            raise ClusterError(f"The scheduler at {self._address} has gone away. {KEPT}") from None
        self.count, self._counted = len(threads), time.monotonic()
        if any(own > 1 for own in threads.values()):
            self._say("A worker uses one core. To use all, start them with --nworkers -1 --nthreads 1.")
        self._tend(self.count)

    def _say(self, text: str) -> None:
        if text not in self._said:
            print(text, file=sys.stderr)
            self._said.add(text)


def _lacks_animat(error: BaseException | None) -> bool:
    while error and not isinstance(error, ImportError):
        error = error.__cause__ or error.__context__
    return isinstance(error, ImportError) and str(error.name).partition(".")[0] == "animat"


@contextmanager
def quietly() -> Iterator[None]:
    """Dask logs tracebacks for what we put in a sentence."""
    logs = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado.application")]
    levels = [log.level for log in logs]
    for log in logs:
        log.setLevel(logging.CRITICAL + 1)
    try:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.setLevel(level)


@contextmanager
def connected(address: str, security: Any = None) -> Iterator[Any]:
    with quietly():
        try:
            client = distributed.Client(
                address, security=security, timeout=_SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"--scheduler: no Dask scheduler answers at {address} ({str(error).splitlines()[0]}). "
                "Give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786."
            ) from None
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close(timeout=2)
