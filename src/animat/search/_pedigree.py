"""Who descends from whom in one run, and the line of descent that emerges from it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np

from animat.genomes import Encoding, Genomes
from animat.kernels import Array, jit
from animat.kernels.records import Record, nest_ragged, nested_ragged
from animat.search._breeding import Operator, birth_keys

# Bounds the memory of one stretch of ancestors.
_STRETCH_BYTES = 1 << 22


class Births(NamedTuple):
    """Columns, in the order of birth. Descent follows the first parent."""

    id: Array
    parent: Array
    mate: Array
    operator: Array
    generation: Array

    def take(self, rows: Array | slice) -> "Births":
        return Births._make(column[rows] for column in self)


class Ancestors(NamedTuple):
    """A stretch of a line of descent, oldest first. Each stands for it `until` its successor's generation."""

    births: Births
    until: Array
    genomes: Genomes


def is_kept(operators: Array) -> Array:
    """Which genomes cannot be made again from the first parent's."""
    return operators >= Operator.CROSSOVER.value


class Pedigree:
    """The births whose lines have not died out, less those already given out by `settle`.

    Mutation is a function of the parent and the birth's key, so most genomes are not kept. They are made
    again if they turn out to lie on the line of descent.
    """

    def __init__(self, encoding: Encoding, seed: int) -> None:
        self._encoding, self._seed = encoding, np.array([seed])
        self._births = Births._make(np.empty((len(Births._fields), 0), np.int64))
        self._added: list[Births] = []
        self._kept: list[Genomes] = []  # In the order of their births.
        self._last_settled: Genomes | None = None

    @staticmethod
    def saved_births(saved: Record) -> Births:
        return Births._make(saved["births"])

    def restore(self, saved: Record) -> Self:
        self._births = self.saved_births(saved)
        if "ancestor.values" in saved:
            self._last_settled = nested_ragged("ancestor", saved)
        if "kept.values" in saved:
            self._kept = [nested_ragged("kept", saved)]
        return self

    def save(self) -> Record:
        """Call `settle` first."""
        ancestor = {} if self._last_settled is None else nest_ragged("ancestor", self._last_settled)
        kept = nest_ragged("kept", self._kept[0]) if self._kept else {}
        return {"births": np.array(self._births), **ancestor, **kept}

    def add(self, births: Births, living: Array, genomes_of: Callable[[Array], list[Genomes]]) -> None:
        """Record the latest births that have left a line. `genomes_of` takes positions in them."""
        rows, _ = _surviving(births.id, births.parent, living[living >= births.id[0]])
        self._added.append(births.take(rows))
        self._kept += genomes_of(rows[is_kept(births.operator[rows])])

    @property
    def has_doubled(self) -> bool:
        """An archive's lines seldom merge, and to settle them more often than this would be quadratic."""
        return sum(len(births.id) for births in self._added) >= len(self._births.id)

    def settle(self, living: Array) -> Iterator[Ancestors]:
        """Forget extinct branches, and give out the ancestors that all the living have come to share."""
        births = Births._make(map(np.concatenate, zip(self._births, *self._added, strict=True)))
        rows, shared = _surviving(births.id, births.parent, living)
        settled = self._with_genomes(births, rows[:shared])
        (self._births, self._kept), self._added = self._with_genomes(births, rows[shared:]), []
        for stretch in self._replay(*settled, until=self._births.generation[0]):
            self._last_settled = Genomes.of([stretch.genomes[len(stretch.until) - 1]])
            yield stretch

    def line_to(self, agent: int, generation: int) -> Iterator[Ancestors]:
        """The rest of the line of an agent that lives in this generation, ending with the agent."""
        rows, _ = _surviving(self._births.id, self._births.parent, np.array([agent]))
        return self._replay(*self._with_genomes(self._births, rows), until=generation + 1)

    def _with_genomes(self, births: Births, rows: Array) -> tuple[Births, list[Genomes]]:
        """Some of all the births, and one batch of those of their genomes that are kept, if any are."""
        kept = is_kept(births.operator)
        if not len(places := (kept.cumsum() - 1)[rows[kept[rows]]]):
            return births.take(rows), []
        if len(self._kept) > 1:
            self._kept = [Genomes.join(self._kept)]
        return births.take(rows), [self._kept[0].take(places)]

    def _replay(self, line: Births, kept: list[Genomes], until: int) -> Iterator[Ancestors]:
        keys, ends = birth_keys(self._seed, line.id)[:, None], np.append(line.generation[1:], until)
        genome, only = self._last_settled, np.zeros(1, np.int64)
        stretch, size = [], 0
        ready = (batch.take(np.array([place])) for batch in kept for place in range(len(batch)))
        for stop, operator in enumerate(line.operator.tolist(), start=1):
            if is_kept(operator):
                genome = next(ready)
            elif genome is None:
                genome = self._encoding.random(keys[stop - 1])
            elif operator != Operator.COPY:
                genome = self._encoding.mutate(genome, only, keys[stop - 1])
            stretch.append(genome.values)
            size += genome.values.nbytes
            if size >= _STRETCH_BYTES or stop == len(keys):
                rows = slice(stop - len(stretch), stop)
                yield Ancestors(line.take(rows), ends[rows], Genomes.of(stretch))
                stretch, size = [], 0


@jit
def _surviving(ids: Array, parents: Array, living: Array) -> tuple[Array, int]:
    """The rows of the living and their ancestors, and how many of the first form a single line."""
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
    shared = 0
    while roots == 1 and children[rows[first + shared]] == 1 and not alive[rows[first + shared]]:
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
