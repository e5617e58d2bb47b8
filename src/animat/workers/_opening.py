"""From what a user names, to workers."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from animat.errors import ClusterError, InputError
from animat.workers._foreign import ForeignWorkers
from animat.workers._processes import Processes
from animat.workers._slurm import Slurm
from animat.workers._workers import Workers


@runtime_checkable
class DaskClient(Protocol):
    def get_executor(self) -> Any: ...


Place = Executor | DaskClient | Slurm | str | None
"""Text is the address of a Dask scheduler, and None is this machine."""


@contextmanager
def open_workers(place: Place, count: int, logs: Path = Path()) -> Iterator[Workers]:
    """What is started here is stopped here. A Dask cluster says for itself how many workers it has."""
    if isinstance(place, Slurm | str) and not all(
        map(find_spec, ("distributed", "dask_jobqueue", "cryptography"))
    ):
        raise ClusterError(
            'A cluster needs Dask. Install animat with its extra, as in pip install ".[cluster]".'
        )
    match place:
        case None if count == 1:
            yield Workers(None, 1)
        case None:
            with Processes(count) as processes:
                yield Workers(processes, count)
        case Executor():
            yield ForeignWorkers(place, count)
        case Slurm():
            from animat.workers._slurm_jobs import slurm_workers

            with slurm_workers(place, logs) as workers:
                yield workers
        case str():
            from animat.workers._dask import DaskWorkers, connected

            with connected(place.strip()) as client:
                yield DaskWorkers(client)
        case DaskClient():
            from animat.workers._dask import DaskWorkers

            yield DaskWorkers(place)
        case _:
            raise InputError(
                f"executor: got a {type(place).__name__}. Pass a concurrent.futures executor, a Dask client, "
                "a scheduler's address or animat.Slurm()."
            )
