"""The rows that runs add to the tables of results.

A row that is `closing` belongs to its run only if the run goes no further.
"""

from collections import defaultdict

import numpy as np

from animat.evolution._setup import Setup
from animat.evolution._window import Window
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.records import Record, nest_ragged, to_bytes
from animat.measures import MEASURES
from animat.problems import Evaluator, Training
from animat.search import Ancestors

NO_GATES = -1


class Rows:
    def __init__(self, setup: Setup, seeds: tuple[int, ...]) -> None:
        self._seeds, self._training = seeds, Training(setup.task, setup.cases, np.array(seeds))
        self._record, self._last_generation = setup.record, setup.search.generations
        self._evaluate = Evaluator(setup.brain, setup.task, tuple(MEASURES))
        self._brain, self._channels = setup.brain, (setup.task.sensors, setup.task.actions)
        self._pieces: dict[str, list[Record]] = defaultdict(list)

    def tables(self) -> dict[str, Record]:
        """The columns of each table that has gained rows."""
        return {
            name: {column: np.concatenate([piece[column] for piece in pieces]) for column in pieces[0]}
            for name, pieces in self._pieces.items()
        }

    def add_generations(self, seeds: Array, window: Window) -> None:
        generations = np.array(window.generations)
        kept = (generations % self._record.every == 0) | (generations == self._last_generation)
        generations = np.repeat(generations[kept], len(seeds))
        self._pieces["generations"].append(
            {
                "seed": np.tile(seeds, kept.sum()),
                "generation": generations,
                **{name: values.ravel() for name, values in window.statistics(np.flatnonzero(kept)).items()},
                "closing": generations % self._record.every != 0,
            }
        )

    def add_ancestors(self, seed: int, ancestors: Ancestors, final: int | None = None) -> None:
        """Measure ancestors and keep their genomes. They are closing if they lead to a `final` agent."""
        ids, parents, generations, genomes = ancestors
        closing = final is not None
        if len(kept := np.flatnonzero((generations % self._record.every == 0) | (ids == final))):
            self._pieces["lineage"].append(
                {
                    "seed": np.full(len(kept), seed),
                    "generation": generations[kept],
                    **self._measure(seed, ids[kept], genomes.take(kept)),
                    "id": ids[kept],
                    "parent": parents[kept],
                    "closing": np.full(len(kept), closing),
                }
            )
        if len(kept := np.flatnonzero((generations % self._record.genome_interval == 0) | (ids == final))):
            block = {"generations": generations[kept], **nest_ragged("genomes", genomes.take(kept))}
            self._pieces["genomes"].append(
                {
                    "seed": np.array([seed]),
                    "first_generation": generations[kept[:1]],
                    "last_generation": generations[kept[-1:]],
                    "block": _stored(block),
                    "closing": np.array([closing]),
                }
            )

    def add_run(self, figures: Record, final_id: int, final: Array, best: Array) -> None:
        """A run's single figures, with the genomes of its final agent and of its best."""
        self._pieces["runs"].append(
            {
                **{name: np.array([value]) for name, value in figures.items()},
                **self._measure(int(figures["seed"]), np.array([final_id]), Genomes.of([final])),
                "agents": _stored(nest_ragged("genomes", Genomes.of([final, best]))),
            }
        )

    def _measure(self, seed: int, ids: Array, genomes: Genomes) -> Record:
        """With new luck, as these agents were picked partly for what they had."""
        found = self._evaluate(genomes, *self._training.afresh(self._seeds.index(seed), ids))
        described = self._brain.describe(genomes, *self._channels)
        found["gates"] = described.get("gates", np.full(len(ids), NO_GATES))
        del found["network"], found["case_scores"]
        return {**found, "genome_length": genomes.lengths}


def _stored(record: Record) -> Array:
    return np.array([to_bytes(record)], object)
