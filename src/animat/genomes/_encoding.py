"""What a search may ask of any encoding."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from animat.kernels import Array, Ragged
from animat.settings import Component

Genomes = Ragged
"""A batch of genomes. Only their encoding and their brain know what the values mean."""


BY_RATE = np.empty(0, np.int64)


class Coding(Component):
    """The settings of a genome that codes for a network's real parameters."""


class Encoding(Protocol):
    """Makes and varies genomes. A genome depends on its random key and its parent, and on nothing else."""

    @property
    def longest(self) -> int:
        """The greatest length of a genome."""
        ...

    @property
    def working_bytes(self) -> int:
        """Roughly the memory that a genome takes while it is bred, decoded and saved."""
        ...

    def random(self, keys: Array) -> Genomes:
        """One new genome for each key."""
        ...

    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes:
        """For each key, a mutated copy of the genome that `parents` points to.

        Args:
            counts: How many mutations each is to have, in place of what the rates give.
        """
        ...

    def cross(self, genomes: Genomes, parents: Array, mates: Array, keys: Array) -> Genomes:
        """For each key, a mix of two genomes, not yet mutated."""
        ...

    def read(self, genome: Any) -> Array:
        """A user's genome as an item of a batch; raises `InputError` if it is not one."""
        ...


@runtime_checkable
class NamedOperators(Protocol):
    """An encoding whose genomes remember what made them of their parents."""

    @property
    def operators(self) -> tuple[str, ...]: ...

    @property
    def neutral_by_design(self) -> Array:
        """Which operators never change what a network does."""
        ...

    def applied(self, genomes: Genomes) -> Array:
        """How often each operator was applied at each genome's birth, `[genome, operator]`."""
        ...


class Examples(NamedTuple):
    """A `table` with each case's sensors and then its targets, and the `training` cases for a run's seed."""

    table: Array
    training: Callable[[int], Array]


class Informed(ABC):
    """An encoding whose operators consult examples. A genome then depends on its run's training cases too."""

    @abstractmethod
    def shown(self, examples: Examples) -> Encoding: ...

    @abstractmethod
    def in_runs(self, seeds: Array) -> Encoding:
        """For children that are born in the runs with these seeds, one for each."""
