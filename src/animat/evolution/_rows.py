"""The rows that runs add to the tables of results.

A row that is `closing` belongs to its run only if the run goes no further.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from animat.evolution._operator_counts import FATES, count_fixed
from animat.evolution._setups._search import SearchSetup
from animat.evolution._state import State
from animat.evolution._window import Window
from animat.genomes import Genomes, NamedOperators
from animat.kernels import Array
from animat.kernels.records import Record, concatenate, nest_ragged, to_bytes
from animat.search import Ancestors, Members
from animat.tasks import Trials

# Measuring costs about as much for one genome as for a hundred, so they wait for each other.
_BYTES_WAITING = 1 << 22


class _Waiting(NamedTuple):
    """Rows that lack their figures. `rows` gives the position of each one's genome."""

    columns: Record
    run: int
    ids: Array
    genomes: Genomes
    rows: Array | slice


class Rows:
    def __init__(self, setup: SearchSetup, seeds: tuple[int, ...]) -> None:
        self._setup, self._seeds, self._record = setup, seeds, setup.record
        recorded = setup.recorded
        self._measuring = [
            (stage.evaluator(recorded), stage.training(np.array(seeds))) for stage in setup.phases
        ]
        self.named_operators = encoding if isinstance(encoding := setup.encoding, NamedOperators) else None
        self._operator_names = self.named_operators.operators if self.named_operators else ()
        self._pieces: dict[str, list[Record]] = defaultdict(list)
        self._waiting: dict[int, list[_Waiting]] = defaultdict(list)
        self._bytes_waiting = 0

    def tables(self) -> dict[str, Record]:
        """The columns of each table that has gained rows."""
        self.measure()
        return {name: concatenate(pieces) for name, pieces in self._pieces.items()}

    def add_generations(self, seeds: Array, window: Window, stopped: Array) -> None:
        """The runs that are `stopped` end for good with the window's last generation."""
        generations, seeds = np.broadcast_arrays(np.array(window.generations)[:, None], seeds)
        lasting = generations % self._record.every == 0
        lasting[-1] |= stopped
        kept = lasting | (generations == self._setup.search.generations)
        self._pieces["generations"].append(
            {
                "seed": seeds[kept],
                "generation": generations[kept],
                **window.statistics(kept),
                "closing": ~lasting[kept],
            }
        )

    def add_ancestors(self, seed: int, ancestors: Ancestors, last: int | None = None) -> None:
        """Measure ancestors and keep their genomes. With the run's `last` generation, they are closing."""
        births, until, genomes = ancestors
        if self.named_operators:
            fixed = count_fixed(self.named_operators, genomes, births.operator)
            self.add_fates(seed, *[0 * fixed] * 3, fixed, closing=last is not None)
        generations, standing = _standing(ancestors, self._record.every, last)
        stages = self._setup.stage_numbers(generations)
        for stage in np.unique(stages):
            distinct, rows = np.unique(standing[stages == stage], return_inverse=True)
            own = births.take(distinct)
            labels = {"id": own.id, "parent": own.parent, "mate": own.mate, "operator": own.operator}
            labels["born"] = own.generation
            rows_of = {name: values[rows] for name, values in labels.items()}
            self._add(
                "lineage", seed, {"generation": generations[stages == stage], **rows_of}, last is not None
            )
            self._measure_later("lineage", seed, stage, own.id, genomes.take(distinct), rows)
        if len(kept := np.unique(_standing(ancestors, self._record.genome_interval, last)[1])):
            spans = {"first_generation": births.generation[kept], "last_generation": until[kept] - 1}
            self._add("genomes", seed, genome_block(spans, genomes.take(kept)), last is not None)

    def add_fates(self, seed: int, *counts: Array, closing: bool = False) -> None:
        """Counts for each operator, in the order of `FATES`. A run's are the sums of its rows."""
        columns = dict(zip(FATES, (*counts, 0 * counts[0]), strict=False))
        self._add("operators", seed, {"operator": np.array(self._operator_names, object), **columns}, closing)

    def add_schemas(self, seeds: Array, generation: int, counts: Record) -> None:
        seeds = seeds.repeat(len(counts["count"]) // len(seeds))
        self._add("schemas", seeds, {"generation": np.full(len(seeds), generation), **counts}, closing=False)

    def add_snapshot(self, seed: int, generation: int, members: Members, closing: bool = False) -> None:
        ids, genomes, _ = members
        labels = {
            "generation": np.full(len(ids), generation),
            "id": ids,
            **self._setup.search.places(members),
        }
        self._add("snapshots", seed, labels, closing)
        self._measure_later("snapshots", seed, int(self._setup.stage_numbers(generation)), ids, genomes)
        if not closing:  # The state holds the last population.
            self._add("populations", seed, population_block(generation, ids, genomes), closing)

    def add_last_snapshot(self, seed: int, generation: int, members: Members) -> None:
        wanted = self._record.snapshots_every or self._setup.search.places(members)
        if wanted and not self._record.takes_snapshot(generation):
            self.add_snapshot(seed, generation, members, closing=True)

    def add_run(self, state: State, final_best_score: float, final_id: int, final: Array) -> None:
        """A run's single figures, with the genomes of its final agent and of its best."""
        figures = {
            **{name: getattr(state, name) for name in ("seed", "evaluations", "solved_at", "best_score")},
            "final_best_score": final_best_score,
            "generations": state.generation,
            "planned": self._setup.search.generations,
            "cpu_seconds": state.cpu_seconds,
        }
        stage = int(self._setup.stage_numbers(state.generation))
        self._pieces["runs"].append(
            {
                **{name: np.array([value]) for name, value in figures.items()},
                **agents_block(final, state.best),
            }
        )
        self._measure_later("runs", state.seed, stage, np.array([final_id]), Genomes.of([final]))

    def measure(self) -> None:
        """Give the waiting rows their figures, with new luck: these agents were picked partly for theirs."""
        for stage, waiting in self._waiting.items():
            evaluate, training = self._measuring[stage]
            trials, keys = zip(*(training.afresh(own.run, own.ids) for own in waiting), strict=True)
            genomes = Genomes.join([own.genomes for own in waiting])
            found = evaluate(genomes, Trials.join(trials), np.concatenate(keys))
            del found["network"], found["case_scores"]
            found |= self._setup.describe(genomes)
            first = 0
            for own in waiting:
                span, first = slice(first, first + len(own.ids)), first + len(own.ids)
                own.columns.update({name: values[span][own.rows] for name, values in found.items()})
        self._waiting.clear()
        self._bytes_waiting = 0

    def _add(self, table: str, seed: int | Array, columns: Record, closing: bool) -> None:
        count = len(next(iter(columns.values())))
        self._pieces[table].append(
            {"seed": np.full(count, seed), **columns, "closing": np.full(count, closing)}
        )

    def _measure_later(
        self,
        table: str,
        seed: int,
        stage: int,
        ids: Array,
        genomes: Genomes,
        rows: Array | slice = slice(None),
    ) -> None:
        """For the rows that the table has just gained."""
        self._waiting[stage].append(
            _Waiting(self._pieces[table][-1], self._seeds.index(seed), ids, genomes, rows)
        )
        self._bytes_waiting += genomes.values.nbytes
        if self._bytes_waiting >= _BYTES_WAITING:
            self.measure()


def agents_block(final: Array, best: Array) -> Record:
    """The genomes in a row of `runs`."""
    return {"agents": _stored(nest_ragged("genomes", Genomes.of([final, best])))}


def genome_block(spans: Record, genomes: Genomes) -> Record:
    """A row of `genomes`, for ancestors that each stand for the line from a first generation to a last."""
    return {
        "first_generation": spans["first_generation"][:1],
        "last_generation": spans["last_generation"][-1:],
        "block": _stored(spans | nest_ragged("genomes", genomes)),
    }


def population_block(generation: int, ids: Array, genomes: Genomes) -> Record:
    """A row of `populations`."""
    return {
        "generation": np.array([generation]),
        "block": _stored({"ids": ids, **nest_ragged("genomes", genomes)}),
    }


def _standing(ancestors: Ancestors, every: int, last: int | None) -> tuple[Array, Array]:
    """The generations to record, and the position of the ancestor that stands for the line in each."""
    born, stop = ancestors.births.generation, ancestors.until[-1]
    generations = np.arange(born[0] + -born[0] % every, stop, every)
    if last is not None and last == stop - 1 and last % every:
        generations = np.append(generations, last)
    return generations, born.searchsorted(generations, "right") - 1


def _stored(record: Record) -> Array:
    return np.array([to_bytes(record)], object)
