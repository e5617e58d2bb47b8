"""Runs of a search, as values."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from animat.evolution._leg import Leg, solver
from animat.evolution._rows import Rows
from animat.evolution._scoring import Scoring
from animat.evolution._setups._search import SearchSetup
from animat.evolution._state import State
from animat.kernels import Array
from animat.kernels.records import Record


class Evolution:
    """Runs of one setup. What a run gives never depends on the runs beside it, or on where it paused."""

    def __init__(self, setup: SearchSetup, seeds: Sequence[int], saved: Sequence[Record]) -> None:
        self._setup, self._rows = setup, Rows(setup, tuple(seeds))
        self._states = list(map(State.restore, saved) if saved else map(State, seeds))

    @property
    def reached(self) -> int:
        return going[0].generation if (going := self._going()) else self._setup.search.generations

    @property
    def finished(self) -> bool:
        return not self._going()

    def advance(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while going := self._going():
            with self._charging(going):
                self._enter_stage(going)
                Leg(self._setup, going, self._rows).run(deadline)
            if time.monotonic() >= deadline:
                break

    def close(self) -> None:
        with self._charging(self._states):
            finals = list(map(self._close, self._states))
        for state, final in zip(self._states, finals, strict=True):
            self._rows.add_run(state, *final)

    def save(self) -> list[Record]:
        return [state.save() for state in self._states]

    def tables(self) -> dict[str, Record]:
        return self._rows.tables()

    def _going(self) -> list[State]:
        """The runs that are not over. They stand at one generation."""
        last = self._setup.search.generations
        return [
            state for state in self._states if state.generation < last and solver(self._setup, state) is None
        ]

    @contextmanager
    def _charging(self, states: Sequence[State]) -> Iterator[None]:
        """These runs share the time of some work, and of measuring the rows that it gives."""
        started = time.thread_time()
        yield
        self._rows.measure()
        share = (time.thread_time() - started) / len(states)
        for state in states:
            state.cpu_seconds += share

    def _close(self, state: State) -> tuple[float, int, Array]:
        """Add the last ancestors and snapshot. Gives the top score, and the final agent with its genome."""
        members, rows = state.members, self._rows
        final = solver(self._setup, state)
        final = int(members.ids[members.ranking[0]]) if final is None else final
        for ancestors in state.restore_pedigree(self._setup.encoding).line_to(final, state.generation):
            rows.add_ancestors(state.seed, ancestors, last=state.generation)
        rows.add_last_snapshot(state.seed, state.generation, members)
        scoring = Scoring(self._setup.at(state.generation), np.array([state.seed]))
        scores = scoring.everyone(
            members.genomes, members.ids, state.generation, members.verdict.scores[None]
        )
        return scores.max(), final, ancestors.genomes[len(ancestors.until) - 1].copy()

    def _enter_stage(self, states: Sequence[State]) -> None:
        """At the start of a stage the members are scored by its settings, before any parent is drawn."""
        generation = states[0].generation + 1
        if generation not in self._setup.stage_starts:
            return
        before, after = self._setup.at(generation - 1), self._setup.at(generation)
        for state in states:
            (ids, genomes, _), scoring = state.members, Scoring(after, np.array([state.seed]))
            verdict, _ = scoring.select(genomes, ids, generation - 1)
            state.search |= verdict.of_run(0)._asdict()
            if after.trains_otherwise(before):
                state.forget_records()
                state.note_best(scoring.everyone(genomes, ids, generation - 1, verdict.scores)[0], genomes)
