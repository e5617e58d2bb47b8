"""A batch as a job: each segment is saved, and the next goes on from it."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from animat.evolution import Segment, advance
from animat.experiments._folders._batch import Batch
from animat.experiments._folders._manifest import libraries
from animat.experiments._folders._writer import Writer
from animat.experiments._plans._cell import Cell
from animat.experiments._running._progress import OnProgress
from animat.workers import Environment, Workers, with_environment

# The most work that a kill costs a batch. Large states and large clusters get longer, so that the one
# process that writes keeps up.
SEGMENT_SECONDS = 1.5
_STATE_BYTES_PER_SEGMENT, _WORKERS_PER_SEGMENT, _LONGEST = 3e6, 16, 120


@dataclass(frozen=True)
class Evolving:
    """Without `states`, it goes on from those in the folder."""

    batch: Batch
    writer: Writer
    report: OnProgress
    states: list[bytes] | None = None

    @property
    def cell(self) -> Cell:
        return self.batch.cell

    @property
    def replicates(self) -> tuple[int, ...]:
        return self.batch.replicates

    def submit(self, workers: Workers) -> Future[Any]:
        states, built = self.states or self.writer.states(self.batch), self.cell.built
        stretch = max(1, sum(map(len, states)) / _STATE_BYTES_PER_SEGMENT)
        seconds = min(SEGMENT_SECONDS * stretch * max(1, workers.count / _WORKERS_PER_SEGMENT), _LONGEST)
        setup = workers.portable(built.setup, built.own)
        job = advance, setup, self.batch.seeds, states, seconds
        return workers.submit(with_environment, libraries([self.cell]), *job)

    def keep(self, result: tuple[Segment, Environment]) -> "Evolving | None":
        segment, where = result
        self.writer.note_environment(where)
        self.writer.save(self.batch, segment)
        advanced = replace(self.batch, generation=segment.generation)
        self.report(
            self.batch.evaluations_left - advanced.evaluations_left, segment.finished * len(self.replicates)
        )
        return None if segment.finished else replace(self, batch=advanced, states=segment.states)

    def divide(self, groups: Sequence[tuple[int, ...]]) -> list["Evolving"]:
        pieces = [replace(self.batch, replicates=group) for group in groups]
        self.writer.divide(self.batch, pieces)
        return [replace(self, batch=piece, states=None) for piece in pieces]
