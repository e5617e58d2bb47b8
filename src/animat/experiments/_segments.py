"""A segment: a batch of runs taken a little further. It is all that a worker ever does."""

import functools
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from animat.experiments._evolution import Evolution, Rows
from animat.experiments._plan import Cell
from animat.experiments._setup import Setup
from animat.kernels.records import Record, from_bytes, to_bytes

NOT_STARTED = -1


@dataclass(frozen=True)
class Batch:
    """Runs of one cell that stand at the same generation and advance together."""

    cell: Cell
    replicates: tuple[int, ...]
    generation: int = NOT_STARTED

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(self.cell.seeds[replicate] for replicate in self.replicates)

    @property
    def evaluations_left(self) -> int:
        generations = self.cell.generations - self.generation
        return len(self.replicates) * generations * self.cell.setup.search.brood_size


@dataclass(frozen=True)
class Segment:
    """Where a batch has got to: the state of each run, and the rows that it gave on the way."""

    generation: int
    states: list[bytes]
    tables: dict[str, Record]
    finished: bool


def advance(setup: Setup, seeds: tuple[int, ...], states: list[bytes], seconds: float) -> Segment:
    """Go on from the states, or start if there are none, for about this long."""
    load_kernels(setup)
    return _advance(setup, seeds, states, seconds)


@functools.lru_cache(maxsize=256)
def load_kernels(setup: Setup) -> None:
    """Go through a shortened run, so that compiling is never counted as a run's time."""
    short = setup.model_copy(update={"search": setup.search.model_copy(update={"generations": 1})})
    _advance(short, (0,), [], np.inf)


def _advance(setup: Setup, seeds: tuple[int, ...], stored: list[bytes], seconds: float) -> Segment:
    evolution = Evolution(setup)
    rows: Rows = defaultdict(list)
    states = evolution.advance(
        list(map(from_bytes, stored) if stored else map(evolution.start, seeds)), seconds, rows
    )
    generation = int(states[0]["generation"])
    if finished := generation >= setup.search.generations:
        for state in states:
            evolution.tables(state, rows)
    tables = {
        name: {column: np.concatenate([piece[column] for piece in pieces]) for column in pieces[0]}
        for name, pieces in rows.items()
    }
    return Segment(generation, list(map(to_bytes, states)), tables, finished)
