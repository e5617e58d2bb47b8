"""Making the agents of one generation, for any search."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from animat.genomes import Encoding, Genomes, Informed
from animat.kernels import Array
from animat.kernels.streams import Purpose, branch, stream_keys, uniforms

NO_PARENT = -1

NEUTRAL = 0.001
"""A change of fitness by no more than this share counts as none."""


class Operator(IntEnum):
    """How an agent came to be. Folders store these numbers."""

    FOUNDER = 0
    MUTATION = 1
    COPY = 2
    CROSSOVER = 3
    SEEDED = 4
    CRAWL = 5
    INFORMED = 6


def is_mutant(operators: Array) -> Array:
    return np.asarray(_MUTATES[operators])


_MUTATES = np.isin(list(Operator), [Operator.MUTATION, Operator.CROSSOVER, Operator.CRAWL, Operator.INFORMED])


class Brood(NamedTuple):
    """The agents born in one generation of several runs.

    Attributes:
        genomes: Those of the first run, then those of the second, and so on.
        ids: Birth numbers, the same in every run. They count a run's evaluations from 0.
        parents, mates: The birth numbers of each one's first and second parent, `[run, agent]`.
        operators: `[run, agent]`.
        parent_fitness: The log fitness of each one's first parent, `[run, agent]`; NaN for founders.
    """

    genomes: Genomes
    ids: Array
    parents: Array
    mates: Array
    operators: Array
    parent_fitness: Array


class Breeder:
    def __init__(
        self, encoding: Encoding, seeds: Array, crossover: float = 0, mutate_crossed: bool = True
    ) -> None:
        self._mutate_crossed = mutate_crossed
        self._mutation = (Operator.INFORMED if isinstance(encoding, Informed) else Operator.MUTATION).value
        self._encoding, self._seeds, self._crossover = encoding, seeds, crossover

    def founders(self, count: int, given: Sequence[Genomes]) -> Brood:
        """Random ones, or for each run copies of its given genomes, in turn."""
        ids, nobody = np.arange(count), np.full((len(self._seeds), count), NO_PARENT)
        if given:
            genomes, operator = Genomes.join([own.take(ids % len(own)) for own in given]), Operator.SEEDED
        else:
            genomes, operator = self._encoding.random(birth_keys(self._seeds, ids)), Operator.FOUNDER
        return Brood(genomes, ids, nobody, nobody, np.full(nobody.shape, operator.value), nobody * np.nan)

    def selection_keys(self, generation: int) -> list[Array]:
        """A key for each run to choose first parents with, and under crossover another for their mates."""
        purposes = (Purpose.SELECTION, Purpose.MATING)[: 1 + bool(self._crossover)]
        return [stream_keys(self._seeds, purpose, np.array([generation])) for purpose in purposes]

    def offspring(
        self,
        ids: Array,
        genomes: Genomes,
        places: Sequence[Array],
        parents: Sequence[Array],
        fitness: Array,
        copies: int = 0,
    ) -> Brood:
        """Mutants, of which some are crossed first. The first `copies` of each run are left as they are.

        Args:
            places, parents: For each of the `selection_keys`, who was chosen for each child, `[run, child]`:
                where they are in `genomes`, and their birth numbers.
            fitness: That of the first parents.
        """
        sources, keys = places[0].flatten(), birth_keys(self._seeds, ids)
        mates = np.full(parents[0].shape, NO_PARENT)
        operators = np.full(mates.shape, self._mutation)
        if self._crossover:
            luck = stream_keys(self._seeds, Purpose.CROSSING, ids)
            crossed = uniforms(luck, 1).reshape(mates.shape) < self._crossover
            crossed[:, :copies] = False
            mates[crossed], operators[crossed] = parents[1][crossed], Operator.CROSSOVER.value
            mixed = self._encoding_for(crossed.sum(axis=1)).cross(
                genomes, places[0][crossed], places[1][crossed], branch(luck[crossed.ravel()], 1)
            )
            sources[crossed.ravel()] = len(genomes) + np.arange(len(mixed))
            genomes, sources = genomes.take(sources, mixed), np.arange(len(sources))
        children = self._encoding_for(len(ids)).mutate(genomes, sources, keys)
        if copies or not self._mutate_crossed:
            operators[:, :copies] = Operator.COPY.value
            spared = operators == Operator.COPY.value if self._mutate_crossed else operators != self._mutation
            order = np.where(spared.ravel(), len(keys) + sources, np.arange(len(keys)))
            children = children.take(order, genomes)
        return Brood(children, ids, parents[0], mates, operators, fitness)

    def mutants(self, ids: Array, genomes: Genomes, parents: Array, fitness: Array, counts: Array) -> Brood:
        """One child of each run's one genome, with a given number of mutations."""
        children = self._encoding_for(1).mutate(
            genomes, np.arange(len(counts)), birth_keys(self._seeds, ids), counts
        )
        mates, operators = (np.full(parents.shape, value) for value in (NO_PARENT, Operator.CRAWL.value))
        return Brood(children, ids, parents.copy(), mates, operators, fitness.copy())

    def _encoding_for(self, children: Array | int) -> Encoding:
        """Given how many each run has."""
        if isinstance(self._encoding, Informed):
            return self._encoding.in_runs(self._seeds.repeat(children))
        return self._encoding


def birth_keys(seeds: Array, ids: Array) -> Array:
    """The random keys that make these agents of these runs, `[run * agent]`."""
    return stream_keys(seeds, Purpose.BIRTH, ids)
