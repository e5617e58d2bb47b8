"""A run as a value: `start` makes one, `advance` takes several further, and `tables` closes one."""

import time
from collections.abc import Iterable

import numpy as np

from animat.evolution._rows import Rows
from animat.evolution._scoring import Scoring
from animat.evolution._setup import Setup
from animat.evolution._window import Window
from animat.kernels import Array
from animat.kernels.records import Record, nest, nest_ragged, nested, nested_ragged
from animat.search import Brood, Pedigree, Populations

NOT_STARTED = -1
UNSOLVED = -1


class Evolution:
    """Runs of one setup. What a run gives never depends on the runs beside it, or on where it paused."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._encoding = setup.brain.encoding(setup.task.sensors, setup.task.actions)

    def start(self, seed: int) -> Record:
        """The state of a run before its founders are born."""
        return {
            "seed": np.array(seed),
            "generation": np.array(NOT_STARTED),
            "best_score": np.array(-np.inf),
            "solved_at": np.array(UNSOLVED),
            "cpu_seconds": np.array(0.0),
            **nest("pedigree", Pedigree(self._encoding, seed).save()),
        }

    def advance(self, before: Iterable[Record], seconds: float, rows: Rows) -> list[Record]:
        """Step runs that stand at one generation, at least once, until they end or the time is up."""
        started, deadline = time.thread_time(), time.monotonic() + seconds
        states = [dict(state) for state in before]
        generation = int(states[0]["generation"])
        seeds = np.array([state["seed"] for state in states])
        pedigrees = [self._pedigree(state) for state in states]
        populations = self._take_populations(states, seeds)
        best_scores = np.array([state["best_score"] for state in states])
        unsolved = np.array([state["solved_at"] == UNSOLVED for state in states])
        scoring, last = Scoring(self._setup, seeds), self._setup.search.generations
        window, stop = Window(len(seeds), self._setup.search.brood_size), False
        while not stop:
            generation += 1
            brood = populations.ask(generation)
            found, verdict = scoring.select(brood, generation)
            populations.tell(verdict)
            seen = found["score"].reshape(brood.parents.shape)
            scores = scoring.contenders(brood, generation, seen, unsolved)
            for run in (scores.max(axis=1) > best_scores).nonzero()[0]:
                best_scores[run] = scores[run].max()
                states[run] |= self._new_best(states[run], brood, scores[run], run)
                unsolved[run] = states[run]["solved_at"] == UNSOLVED
            window.add(generation, brood, found)
            stop = generation >= last or time.monotonic() >= deadline
            if stop or window.is_full():
                rows.add_generations(seeds, window)
                for run, pedigree in enumerate(pedigrees):
                    pedigree.add(*window.births(run))
                    for ancestors in pedigree.settle(populations.living(run)):
                        rows.add_ancestors(seeds[run], ancestors)
                window.clear()

        if generation >= last:
            scores = scoring.everyone(brood, generation, seen)
        cpu_seconds = (time.thread_time() - started) / len(states)
        for run, state in enumerate(states):
            state |= nest("search", populations.save(run)) | nest("pedigree", pedigrees[run].save())
            state["generation"] = np.array(generation)
            state["evaluations"] = np.array(brood.ids[-1] + 1)
            state["fittest"] = np.array(populations.fittest(run))
            state["final_best_score"] = np.array(scores[run].max())
            state["cpu_seconds"] = state["cpu_seconds"] + cpu_seconds
        return states

    def tables(self, state: Record, rows: Rows) -> None:
        """Add the rows that close a run: the rest of its fittest agent's line, and its row of `runs`."""
        started = time.thread_time()
        fittest = int(state["fittest"])
        for ancestors in self._pedigree(state).line_to(fittest):
            rows.add_ancestors(int(state["seed"]), ancestors, final=fittest)
        kept = "seed", "evaluations", "solved_at", "best_score", "final_best_score"
        figures = {
            **{name: state[name] for name in kept},
            "generations": state["generation"],
            "cpu_seconds": state["cpu_seconds"] + time.thread_time() - started,
        }
        final = ancestors.genomes[len(ancestors.ids) - 1]
        rows.add_run(figures, fittest, final, nested_ragged("best", state)[0])

    def _pedigree(self, state: Record) -> Pedigree:
        return Pedigree(self._encoding, int(state["seed"])).restore(nested("pedigree", state))

    def _take_populations(self, states: list[Record], seeds: Array) -> Populations:
        """The saved populations are taken out of the states, so that their genomes can be freed."""
        saved = [
            {key: state.pop(f"search.{key}") for key in nested("search", state)}
            for state in states
            if state["generation"] != NOT_STARTED
        ]
        return self._setup.search.populations(self._encoding, seeds, saved)

    def _new_best(self, state: Record, brood: Brood, scores: Array, run: int) -> Record:
        best = brood.genomes.take(np.array([run * len(scores) + scores.argmax()]))
        news = {"best_score": np.array(scores.max()), **nest_ragged("best", best)}
        # The first agent to solve the task is always a new best.
        solvers = brood.ids[self._setup.task.solved(scores)]
        if state["solved_at"] == UNSOLVED and len(solvers):
            news["solved_at"] = np.array(solvers[0] + 1)
        return news
