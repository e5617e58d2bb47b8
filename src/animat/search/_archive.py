"""The elites of several runs. A run's elites take its slots in the order in which their cells were filled."""

import numpy as np

from animat.genomes import Genomes
from animat.kernels import Array, jit
from animat.search._search import Census, Members, Verdict

_EMPTY = -1


class Archives:
    """
    Attributes:
        counts: The filled cells of each run.
        ids, places: Each elite's birth number, and its place in `genomes`, `[run, slot]`.
    """

    def __init__(self, runs: int, cells: int, axes: int, ties_replace: bool) -> None:
        self._slots, self._ties_replace = np.full((runs, cells), _EMPTY), ties_replace
        self.counts = np.zeros(runs, np.int64)
        self.ids, self.places, self._lengths = np.zeros((3, runs, cells), np.int64)
        scores, self.log_fitness = np.zeros((2, runs, cells))
        self._verdict = Verdict(
            scores, self.log_fitness, np.zeros((runs, cells, 0)), np.zeros((runs, cells, axes))
        )
        # New genomes are appended, and the replaced ones are dropped only when there is no more room.
        self._values, self._starts, self._held = np.empty(0, np.uint8), np.zeros(1, np.int64), 0

    @property
    def genomes(self) -> Genomes:
        return Genomes(self._values[: self._starts[self._held]], self._starts[: self._held + 1])

    def offer(self, first_run: int, cells: Array, ids: Array, genomes: Genomes, verdict: Verdict) -> None:
        """Let agents of some runs, `[run, agent]`, try for their cells in turn."""
        runs = slice(first_run, first_run + len(cells))
        kept = self.log_fitness[runs], self._slots[runs], self.counts[runs]
        slots = _compete(cells, verdict.log_fitness, *kept, self._ties_replace)
        winners = np.flatnonzero(slots != _EMPTY)
        run, agent = np.divmod(winners, len(ids))
        seats, won = (first_run + run, slots.ravel()[winners]), genomes.take(winners)
        self.places[seats] = _EMPTY
        first = self._append(won)
        self.places[seats] = first + np.arange(len(won))
        self.ids[seats] = ids[agent]
        self._lengths[seats] = won.lengths
        self._verdict.scores[seats] = verdict.scores[run, agent]
        self._verdict.measures[seats] = verdict.measures[run, agent]

    def census(self) -> Census:
        return Census(self._verdict.scores, self._lengths, self.counts)

    def members(self, run: int) -> Members:
        filled = run, slice(self.counts[run])
        verdict = Verdict._make(values[filled].copy() for values in self._verdict)
        return Members(self.ids[filled].copy(), self.genomes.take(self.places[filled]), verdict)

    def _append(self, new: Genomes) -> int:
        """Returns the place of the first."""
        full = self._starts[self._held] + len(new.values) > len(self._values)
        if full or self._held + len(new) >= len(self._starts):
            used = (np.arange(self.places.shape[1]) < self.counts[:, None]) & (self.places != _EMPTY)
            live = self.genomes.take(self.places[used])
            self.places[used] = np.arange(len(live))
            self._values = np.empty(2 * (len(live.values) + len(new.values)), new.values.dtype)
            self._starts, self._held = np.zeros(1 + 4 * (len(live) + len(new)), np.int64), 0
            self._write(live)
        self._write(new)
        return self._held - len(new)

    def _write(self, genomes: Genomes) -> None:
        start, stop = self._starts[self._held], self._held + len(genomes)
        self._values[start : start + len(genomes.values)] = genomes.values
        self._starts[self._held : stop + 1] = start + genomes.starts
        self._held = stop


@jit
def _compete(
    cells: Array, fitness: Array, elite_fitness: Array, slots: Array, counts: Array, ties_replace: bool
) -> Array:
    """The slot that each agent has won and still holds at the end. The last three arrays are updated."""
    won = np.full(cells.shape, _EMPTY)
    for run in range(len(cells)):
        for agent, cell in enumerate(cells[run]):
            slot, own = slots[run, cell], fitness[run, agent]
            if slot == _EMPTY:
                slot = slots[run, cell] = counts[run]
                counts[run] += 1
            elif own < elite_fitness[run, slot] or (own == elite_fitness[run, slot] and not ties_replace):
                continue
            elite_fitness[run, slot], won[run, agent] = own, slot
        taken = np.zeros(counts[run], np.bool_)
        for agent in range(cells.shape[1] - 1, -1, -1):
            slot = won[run, agent]
            if slot != _EMPTY:
                won[run, agent] = _EMPTY if taken[slot] else slot
                taken[slot] = True
    return won
