"""A worker takes a batch of runs a little further, and hands back their states and their rows."""

import os
import signal
import threading
import time
from dataclasses import dataclass

import numpy as np

from animat.evolution._evolution import Evolution
from animat.evolution._rows import Rows
from animat.evolution._setup import Setup
from animat.evolution._state import State
from animat.kernels.records import Record, from_bytes, to_bytes

_loaded: set[str] = set()


@dataclass(frozen=True)
class Segment:
    """Where a batch has got to: the state of each run, and the rows that it gave on the way.

    A run that has stopped stays in its batch, at an earlier generation, until all are finished.
    """

    generation: int
    states: list[bytes]
    tables: dict[str, Record]
    finished: bool


def advance(setup: Setup, seeds: tuple[int, ...], states: list[bytes], seconds: float) -> Segment:
    """Go on from the states, or start if there are none, for about this long."""
    load_kernels(setup)
    return _advance(setup, seeds, states, seconds)


def load_kernels(setup: Setup) -> None:
    """Go through a shortened run, so that compiling is never counted as a run's time."""
    for phase in setup.phases:
        short = phase.model_copy(update={"search": setup.search.shortened()})
        if (described := short.model_dump_json()) not in _loaded:
            _advance(short, (0,), [], np.inf)
            _loaded.add(described)


def serve(driver: int) -> None:
    """Make this process a worker, which leaves Ctrl-C to its driver and never outlives it."""

    def exit_with_driver() -> None:
        while os.getppid() == driver:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_driver, daemon=True).start()


def _advance(setup: Setup, seeds: tuple[int, ...], stored: list[bytes], seconds: float) -> Segment:
    evolution = Evolution(setup, rows := Rows(setup, seeds))
    states = [State.restore(from_bytes(own)) for own in stored] or list(map(State, seeds))
    evolution.advance(states, seconds)
    if not (going := evolution.going(states)):
        for state in states:
            evolution.close(state)
    generation = going[0].generation if going else setup.search.generations
    return Segment(
        generation, [to_bytes(state.save()) for state in states], rows.tables(), finished=not going
    )
