"""A worker takes a batch of runs a little further, and hands back their states and their rows."""

from dataclasses import dataclass
from typing import Protocol, cast

import numpy as np

from animat.ecology import History
from animat.evolution._evolution import Evolution
from animat.evolution._setups._base import BaseSetup
from animat.evolution._setups._ecology import EcologySetup
from animat.evolution._setups._search import SearchSetup
from animat.kernels.records import Record, from_bytes, to_bytes

_loaded: set[str] = set()


class Runs(Protocol):
    """A batch of runs, new or from saved states. Their time is in generations, or an ecology's steps."""

    @property
    def reached(self) -> int:
        """Where they stand; once they are `finished`, the time that they were to run for."""
        ...

    @property
    def finished(self) -> bool: ...

    def advance(self, seconds: float) -> None:
        """Step the runs, at least once, until they are over or the time is up."""
        ...

    def close(self) -> None:
        """Add the rows that end them."""
        ...

    def save(self) -> list[Record]: ...

    def tables(self) -> dict[str, Record]:
        """The columns of each table that has gained rows."""
        ...


@dataclass(frozen=True)
class Segment:
    """Where a batch has got to: the state of each run, and the rows that it gave on the way.

    A run that has stopped stays in its batch, at an earlier generation, until all are finished.
    """

    generation: int
    states: list[bytes]
    tables: dict[str, Record]
    finished: bool


def advance(setup: BaseSetup, seeds: tuple[int, ...], states: list[bytes], seconds: float) -> Segment:
    """Go on from the states, or start if there are none, for about this long."""
    load_kernels(setup)
    return _advance(setup, seeds, states, seconds)


def load_kernels(setup: BaseSetup) -> None:
    """Go through a shortened run, so that compiling is never counted as a run's time."""
    for short in setup.shortened():
        if (described := short.model_dump_json()) not in _loaded:
            _advance(short, (0,), [], np.inf)
            _loaded.add(described)


def _advance(setup: BaseSetup, seeds: tuple[int, ...], stored: list[bytes], seconds: float) -> Segment:
    runs = _start(setup, seeds, list(map(from_bytes, stored)))
    runs.advance(seconds)
    if runs.finished:
        runs.close()
    return Segment(runs.reached, list(map(to_bytes, runs.save())), runs.tables(), runs.finished)


def _start(setup: BaseSetup, seeds: tuple[int, ...], saved: list[Record]) -> Runs:
    if isinstance(setup, EcologySetup):
        return History(setup.ecology, setup.record, seeds, saved)
    return Evolution(cast(SearchSetup, setup), seeds, saved)
