"""Runs as values: `advance` takes several further, and `close` gives the rows that end one."""

import time
from collections.abc import Sequence

import numpy as np

from animat.evolution._leg import Leg, solver
from animat.evolution._rows import Rows
from animat.evolution._scoring import Scoring
from animat.evolution._setup import Setup
from animat.evolution._state import State


class Evolution:
    """Runs of one setup. What a run gives never depends on the runs beside it, or on where it paused."""

    def __init__(self, setup: Setup, rows: Rows) -> None:
        self._setup, self._rows = setup, rows

    def going(self, states: Sequence[State]) -> list[State]:
        """The runs that are not over. They stand at one generation."""
        last = self._setup.search.generations
        return [state for state in states if state.generation < last and solver(self._setup, state) is None]

    def advance(self, states: Sequence[State], seconds: float) -> None:
        """Step the runs, at least once, until they are over or the time is up."""
        deadline = time.monotonic() + seconds
        while going := self.going(states):
            started = time.thread_time()
            self._enter_stage(going)
            Leg(self._setup, going, self._rows).run(deadline)
            share = (time.thread_time() - started) / len(going)
            for state in going:
                state.cpu_seconds += share
            if time.monotonic() >= deadline:
                break

    def close(self, state: State) -> None:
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
        if all(stage.generation != generation for stage in self._setup.stages):
            return
        before, after = self._setup.at(generation - 1), self._setup.at(generation)
        for state in states:
            (ids, genomes, _), scoring = state.members, Scoring(after, np.array([state.seed]))
            verdict, _ = scoring.select(genomes, ids, generation - 1)
            state.search |= verdict.of_run(0)._asdict()
            if after.trains_otherwise(before):
                state.forget_records()
                state.note_best(scoring.everyone(genomes, ids, generation - 1, verdict.scores)[0], genomes)
