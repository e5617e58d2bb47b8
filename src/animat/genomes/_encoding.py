"""What a search may ask of any encoding."""

from typing import Any, Protocol

from animat.kernels import Array, Ragged

Genomes = Ragged
"""A batch of genomes. Only their encoding and their brain know what the values mean."""


class Encoding(Protocol):
    """Makes and varies genomes. A genome depends on its random key and its parent, and on nothing else."""

    @property
    def longest(self) -> int:
        """The greatest length of a genome."""
        ...

    def random(self, keys: Array) -> Genomes:
        """One new genome for each key."""
        ...

    def mutate(self, genomes: Genomes, parents: Array, keys: Array) -> Genomes:
        """For each key, a mutated copy of the genome that `parents` points to."""
        ...

    def cross(self, genomes: Genomes, parents: Array, mates: Array, keys: Array) -> Genomes:
        """For each key, a mix of two genomes, not yet mutated."""
        ...

    def read(self, genome: Any) -> Array:
        """A user's genome as an item of a batch; raises `InputError` if it is not one."""
        ...
