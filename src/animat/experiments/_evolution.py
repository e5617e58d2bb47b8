"""A run as a value: `start` makes one, `advance` takes several further, and `tables` closes one."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from animat.errors import AnimatError
from animat.experiments._setup import Setup
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.records import Record, nest, nest_ragged, nested, nested_ragged, to_bytes
from animat.measures import MEASURES
from animat.problems import Evaluator
from animat.search import Ancestors, Brood, Pedigree

Rows = defaultdict[str, list[Record]]
"""Pieces of each table. A row that is `closing` belongs to the run only if it goes no further."""

UNSOLVED = -1

# Births are gathered for this many generations, or up to this many, before they are gone through.
_WINDOW_GENERATIONS = 256
_WINDOW_BIRTHS = 200_000


class Evolution:
    """Runs of one setup. What a run gives never depends on the runs beside it, or on where it paused."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._encoding = setup.brain.encoding(setup.task.sensors, setup.task.actions)
        self._evaluate_brood = Evaluator(setup.brain, setup.task, setup.objective.measures)
        self._evaluate_ancestors = Evaluator(setup.brain, setup.task, tuple(MEASURES))

    def start(self, seed: int) -> Record:
        """The state of a run before its founders are born."""
        figures = {"generation": -1, "best_score": -np.inf, "solved_at": UNSOLVED, "cpu_seconds": 0.0}
        return {
            **{name: np.array(value) for name, value in {"seed": seed, **figures}.items()},
            **nest("pedigree", Pedigree(self._encoding, seed).save()),
        }

    def advance(self, states: Sequence[Record], seconds: float, rows: Rows) -> list[Record]:
        """Step runs that stand at one generation, at least once, until they end or the time is up."""
        started, deadline = time.thread_time(), time.monotonic() + seconds
        search, task, objective = self._setup.search, self._setup.task, self._setup.objective
        states = [dict(state) for state in states]
        generation, r_max = int(states[0]["generation"]), self._setup.r_max
        seeds = np.array([state["seed"] for state in states])
        saved = [nested("search", state) for state in states] if generation >= 0 else []
        populations = search.populations(self._encoding, seeds, saved)
        pedigrees = [self._pedigree(state) for state in states]
        best_scores = np.array([state["best_score"] for state in states])
        window = _Window()
        stop = False
        while not stop:
            generation += 1
            brood = populations.ask(generation)
            found = self._evaluate_brood(brood.genomes)
            log_fitness = objective.log_fitness(task.merit(found["score"]), found, r_max)
            _require_numbers(log_fitness, brood, generation)
            populations.tell(log_fitness.reshape(brood.parents.shape))
            scores = found["score"].reshape(brood.parents.shape)
            for run in (scores.max(axis=1) > best_scores).nonzero()[0]:
                best_scores[run] = scores[run].max()
                states[run] |= self._new_best(states[run], brood, scores[run], run)
            window.add(generation, brood, found)
            stop = generation >= search.generations or time.monotonic() >= deadline
            if stop or window.is_full():
                rows["generations"].append(
                    window.statistics(seeds, self._setup.record.every, search.generations)
                )
                for run, (pedigree, births) in enumerate(zip(pedigrees, window.births(), strict=True)):
                    pedigree.add(*births)
                    self._record(pedigree.settle(populations.living(run)), seeds[run], rows, final=None)
                window = _Window()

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
        final = self._record(self._pedigree(state).line_to(fittest), state["seed"], rows, final=fittest)
        agents = Genomes.of([final, nested_ragged("best", state)[0]])
        figures = "seed", "evaluations", "solved_at", "best_score", "final_best_score"
        rows["runs"].append(
            {
                **{
                    name: values[-1:]
                    for name, values in rows["lineage"][-1].items()
                    if name not in _OF_A_BIRTH
                },
                **{name: state[name][None] for name in figures},
                "generations": state["generation"][None],
                "cpu_seconds": np.array([state["cpu_seconds"] + time.thread_time() - started]),
                "agents": _blob(nest_ragged("genomes", agents)),
            }
        )

    def _pedigree(self, state: Record) -> Pedigree:
        return Pedigree(self._encoding, int(state["seed"])).restore(nested("pedigree", state))

    def _new_best(self, state: Record, brood: Brood, scores: Array, run: int) -> Record:
        best = np.array([scores.argmax()])
        news = {
            "best_score": np.array(scores.max()),
            **nest_ragged("best", brood.genomes.take(run * len(scores) + best)),
        }
        # The first agent to solve the task is always a new best.
        solvers = brood.ids[self._setup.task.solved(scores)]
        if state["solved_at"] == UNSOLVED and len(solvers):
            news["solved_at"] = np.array(solvers[0] + 1)
        return news

    def _record(self, line: Iterable[Ancestors], seed: Array, rows: Rows, final: int | None) -> Array:
        """Measure ancestors and keep their genomes. Returns the last genome."""
        record, closing = self._setup.record, final is not None
        last = np.empty(0)
        for ids, parents, generations, genomes in line:
            last = genomes[len(ids) - 1]
            if len(kept := np.flatnonzero((generations % record.every == 0) | (ids == final))):
                measured = genomes.take(kept)
                found = self._evaluate_ancestors(measured)
                del found["network"]
                rows["lineage"].append(
                    {
                        "seed": np.full(len(kept), seed),
                        "generation": generations[kept],
                        **found,
                        "genome_length": measured.lengths,
                        "id": ids[kept],
                        "parent": parents[kept],
                        "closing": np.full(len(kept), closing),
                    }
                )
            if len(kept := np.flatnonzero((generations % record.genome_interval == 0) | (ids == final))):
                block = {"generations": generations[kept], **nest_ragged("genomes", genomes.take(kept))}
                rows["genomes"].append(
                    {
                        "seed": np.array([seed]),
                        "first_generation": generations[kept[:1]],
                        "last_generation": generations[kept[-1:]],
                        "block": _blob(block),
                        "closing": np.array([closing]),
                    }
                )
        return last


_OF_A_BIRTH = "generation", "id", "parent", "closing"


class _Window:
    """The broods of several generations, gathered so that NumPy is called once for them all."""

    def __init__(self) -> None:
        self._generations: list[int] = []
        self._columns: list[tuple[Array, ...]] = []

    def add(self, generation: int, brood: Brood, found: Record) -> None:
        self._generations.append(generation)
        self._columns.append(
            (brood.ids, brood.parents, found["score"], found["network"], brood.genomes.lengths)
        )

    def is_full(self) -> bool:
        count = len(self._generations)
        return count >= _WINDOW_GENERATIONS or count * self._columns[0][1].size >= _WINDOW_BIRTHS

    def births(self) -> list[tuple[Array, Array, Array]]:
        """For each run, the ids, the parents and the generations."""
        ids, parents, *_ = zip(*self._columns, strict=True)
        generations = np.repeat(self._generations, list(map(len, ids)))
        all_ids = np.concatenate(ids)
        return [(all_ids, of_run, generations) for of_run in np.concatenate(parents, axis=1)]

    def statistics(self, seeds: Array, every: int, last: int) -> Record:
        """Rows of the `generations` table."""
        generations = np.array(self._generations)
        kept = (generations % every == 0) | (generations == last)
        _, _, *columns = zip(*self._columns, strict=True)
        scores, networks, lengths = (
            np.array(column).reshape(len(kept), len(seeds), -1)[kept] for column in columns
        )
        networks.sort(axis=2)
        statistics = {
            "best_score": scores.max(axis=2),
            "mean_score": scores.mean(axis=2),
            "sd_score": scores.std(axis=2),
            "genome_length": lengths.mean(axis=2),
            "distinct_networks": 1 + np.count_nonzero(np.diff(networks), axis=2),
        }
        generations = np.repeat(generations[kept], len(seeds))
        return {
            "seed": np.tile(seeds, kept.sum()),
            "generation": generations,
            **{name: values.ravel() for name, values in statistics.items()},
            "closing": generations % every != 0,
        }


def _blob(record: Record) -> Array:
    return np.array([to_bytes(record)], object)


def _require_numbers(log_fitness: Array, brood: Brood, generation: int) -> None:
    if not np.isfinite(log_fitness).all():
        agent = brood.ids[np.isfinite(log_fitness).argmin() % len(brood.ids)]
        raise AnimatError(
            f"Agent {agent} of generation {generation} has a score that is not a finite number, so it cannot "
            "be selected on. Make the task give a number for every agent."
        )
