"""The generations that some runs go through together, under one stage's settings."""

import functools
import time
from collections.abc import Sequence

import numpy as np

from animat.evolution._operator_counts import count_births
from animat.evolution._rows import Rows
from animat.evolution._schema_counts import count_schemas
from animat.evolution._scoring import Scoring
from animat.evolution._setups._search import SearchSetup
from animat.evolution._state import UNSOLVED, State
from animat.evolution._window import Window
from animat.kernels import Array
from animat.search import Brood, Members


def solver(setup: SearchSetup, state: State) -> int | None:
    """The birth number of the agent that a run has stopped for, if it has."""
    stopped = state.solved_at != UNSOLVED and setup.stops_when_solved(state.generation)
    return state.solved_at - 1 if stopped else None


class Leg:
    def __init__(self, setup: SearchSetup, states: Sequence[State], rows: Rows) -> None:
        self._setup, self._states, self._rows = setup, states, rows
        self._seeds = np.array([state.seed for state in states])
        self._generation = states[0].generation
        self._stage = setup.at(self._generation + 1)
        self._scoring = Scoring(self._stage, self._seeds)
        self._pedigrees = [state.restore_pedigree(setup.encoding) for state in states]
        self._populations = setup.search.populations(
            setup.encoding, self._seeds, [state.search for state in states if state.search]
        )
        self._founders = [state.founders for state in states if state.founders is not None]
        self._best_scores = np.array([state.best_score for state in states])
        self._unsolved = np.array([state.solved_at == UNSOLVED for state in states])
        self._schemas = setup.schemas
        self._named, self._fates = rows.named_operators, np.zeros((), np.int64)
        for state in states:  # So that their genomes can be freed.
            state.search, state.pedigree, state.founders = {}, {}, None

    def run(self, deadline: float) -> None:
        """Go on until the stage ends, a run stops or the time is up, and bring the states up to date."""
        setup, populations, runs = self._setup, self._populations, len(self._seeds)
        last, stops = setup.end_of_stage(self._generation + 1), setup.stops_when_solved(self._generation + 1)
        window, done = Window(runs, setup.search.brood_size), False
        while not done:
            generation = self._generation = self._generation + 1
            brood = populations.ask(generation, self._founders)
            verdict, networks = self._scoring.select(brood.genomes, brood.ids, generation)
            populations.tell(verdict)
            self._note_records(brood, verdict.scores)
            if self._named:
                self._fates = self._fates + count_births(self._named, brood, verdict.log_fitness)
            if self._schemas:
                counts = count_schemas(self._schemas, setup.search, brood.genomes, verdict.log_fitness)
                self._rows.add_schemas(self._seeds, generation, counts)
            own = window if generation else Window(runs, len(brood.ids))
            own.add(generation, brood, networks, populations.census())
            if setup.record.takes_snapshot(generation):
                for run, seed in enumerate(self._seeds):
                    self._rows.add_snapshot(seed, generation, Members.restore(populations.save(run)))
            done = generation >= last or time.monotonic() >= deadline or (stops and not self._unsolved.all())
            if done or own is not window or own.is_full():
                self._empty(own, done, stopped=stops & ~self._unsolved)
        for run, state in enumerate(self._states):
            if self._named:
                self._rows.add_fates(state.seed, *self._fates[run].T)
            state.search, state.pedigree = populations.save(run), self._pedigrees[run].save()
            state.generation, state.evaluations = generation, int(brood.ids[-1]) + 1

    def _note_records(self, brood: Brood, seen: Array) -> None:
        scores = self._scoring.contenders(brood.genomes, brood.ids, self._generation, seen, self._unsolved)
        tops = scores.max(axis=1)
        for run in (tops > self._best_scores).nonzero()[0]:
            self._best_scores[run] = tops[run]
            self._states[run].note_best(scores[run], brood.genomes, run * len(brood.ids))
        for run in (self._stage.judge.solved(tops) & self._unsolved).nonzero()[0]:
            if (agent := self._solver(brood, scores[run], run)) is not None:
                self._unsolved[run], self._states[run].solved_at = False, int(brood.ids[agent]) + 1

    def _solver(self, brood: Brood, scores: Array, run: int) -> int | None:
        """Proofs take long, so only a brood's champion is given them, and only if the search has kept it."""
        if not self._scoring.proofs:
            return int(self._stage.judge.solved(scores).argmax())
        champion = int(scores.argmax())
        genome = brood.genomes.take(np.array([run * len(scores) + champion]))
        kept = self._populations.living(run)
        return champion if brood.ids[champion] in kept and self._scoring.is_proved(genome, run) else None

    def _empty(self, window: Window, settle: bool, stopped: Array) -> None:
        self._rows.add_generations(self._seeds, window, stopped)
        for run, pedigree in enumerate(self._pedigrees):
            living = self._populations.living(run)
            if stopped[run]:  # An archive need not have taken the solver.
                living = np.append(living, self._states[run].solved_at - 1)
            pedigree.add(window.births(run), living, functools.partial(window.genomes, run))
            for ancestors in pedigree.settle(living) if settle or pedigree.has_doubled else ():
                self._rows.add_ancestors(self._seeds[run], ancestors)
        window.clear()
