"""Runs of a search, as values."""

import time
from collections.abc import Sequence

import numpy as np

from animat.evolution._leg import Leg, solver
from animat.evolution._rows import Rows
from animat.evolution._scoring import Scoring
from animat.evolution._search_setup import SearchSetup
from animat.evolution._state import State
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
            started = time.thread_time()
            self._enter_stage(going)
            Leg(self._setup, going, self._rows).run(deadline)
            share = (time.thread_time() - started) / len(going)
            for state in going:
                state.cpu_seconds += share
            if time.monotonic() >= deadline:
                break

    def close(self) -> None:
        for state in self._states:
            self._close(state)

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

    def _close(self, state: State) -> None:
        """Add the rest of a run's line of descent, its last snapshot and its row of `runs`."""
        started, members, rows = time.thread_time(), state.members, self._rows
        final = solver(self._setup, state)
        final = int(members.ids[members.ranking[0]]) if final is None else final
        for ancestors in state.restore_pedigree(self._setup.encoding).line_to(final, state.generation):
            rows.add_ancestors(state.seed, ancestors, last=state.generation)
        rows.add_last_snapshot(state.seed, state.generation, members)
        scoring = Scoring(self._setup.at(state.generation), np.array([state.seed]))
        scores = scoring.everyone(
            members.genomes, members.ids, state.generation, members.verdict.scores[None]
        )
        state.cpu_seconds += time.thread_time() - started
        rows.add_run(state, scores.max(), final, ancestors.genomes[len(ancestors.until) - 1])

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
