"""Who descends from whom in one run, and the line of descent that emerges from it."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from animat.genomes import Encoding, Genomes
from animat.kernels import Array, jit
from animat.kernels.records import Record, nest_ragged, nested_ragged
from animat.search._search import birth_keys

_ID, _PARENT, _GENERATION = range(3)

# Bounds the memory of one stretch of ancestors.
_STRETCH_BYTES = 1 << 22


class Ancestors(NamedTuple):
    """A stretch of a line of descent, oldest first."""

    ids: Array
    parents: Array
    generations: Array
    genomes: Genomes


class Pedigree:
    """The births whose lines have not died out, less those already given out by `settle`.

    Only the oldest genome is kept. Mutation is a function of the parent and the birth's key, so the others
    are made again when they turn out to lie on the line of descent.
    """

    def __init__(self, encoding: Encoding, seed: int) -> None:
        self._encoding, self._seed = encoding, np.array([seed])
        self._births = np.empty((3, 0), np.int64)
        self._last_settled: Genomes | None = None

    def restore(self, saved: Record) -> Self:
        self._births = saved["births"]
        if saved["settled"]:
            self._last_settled = nested_ragged("ancestor", saved)
        return self

    def save(self) -> Record:
        ancestor = {} if self._last_settled is None else nest_ragged("ancestor", self._last_settled)
        return {"births": self._births, "settled": np.array(bool(ancestor)), **ancestor}

    def add(self, ids: Array, parents: Array, generations: Array) -> None:
        """Record births, in order of their ids."""
        self._births = np.concatenate([self._births, [ids, parents, generations]], axis=1)

    def settle(self, living: Array) -> Iterator[Ancestors]:
        """Forget extinct branches, and give out the ancestors that all the living have come to share."""
        rows, shared = _surviving(self._births[_ID], self._births[_PARENT], living)
        line, self._births = (self._births.take(part, axis=1) for part in np.split(rows, [shared]))
        for stretch in self._replay(line):
            self._last_settled = Genomes.of([stretch.genomes[len(stretch.ids) - 1]])
            yield stretch

    def line_to(self, agent: int) -> Iterator[Ancestors]:
        """The rest of one living agent's line of descent, ending with the agent."""
        rows, _ = _surviving(self._births[_ID], self._births[_PARENT], np.array([agent]))
        return self._replay(self._births.take(rows, axis=1))

    def _replay(self, line: Array) -> Iterator[Ancestors]:
        keys = birth_keys(self._seed, line[_ID])
        genome, only = self._last_settled, np.zeros(1, np.int64)
        stretch, size = [], 0
        for stop, key in enumerate(keys[:, None], start=1):
            genome = (
                self._encoding.random(key) if genome is None else self._encoding.mutate(genome, only, key)
            )
            stretch.append(genome.values)
            size += genome.values.nbytes
            if size >= _STRETCH_BYTES or stop == len(keys):
                ids, parents, generations = line[:, stop - len(stretch) : stop]
                yield Ancestors(ids, parents, generations, Genomes.of(stretch))
                stretch, size = [], 0


@jit
def _surviving(ids: Array, parents: Array, living: Array) -> tuple[Array, int]:
    """The rows of the living and their ancestors, and how many of the first are ancestors of them all."""
    children = np.zeros(len(ids), np.int64)
    alive = np.zeros(len(ids), np.bool_)
    for agent in living:
        alive[_row(ids, agent)] = True
    rows = np.empty(len(ids), np.int64)
    first, roots = len(ids), 0
    for row in range(len(ids) - 1, -1, -1):
        if alive[row] or children[row]:
            first -= 1
            rows[first] = row
            if parents[row] < ids[0]:  # A founder, or the child of a settled ancestor.
                roots += 1
            else:
                children[_row(ids, parents[row])] += 1
    shared, branches = 0, roots
    while branches == 1 and not alive[rows[first + shared]]:
        branches = children[rows[first + shared]]
        shared += 1
    return rows[first:], shared


@jit
def _row(ids: Array, wanted: int) -> int:
    first, span = 0, len(ids)
    while span > 1:
        half = span // 2
        first += half * (ids[first + half] <= wanted)
        span -= half
    return first
