"""Schemas: patterns of bits, and their chances of coming through a birth whole."""

import numpy as np

from animat.genomes._crossover import Crossover
from animat.genomes._encoding import Genomes
from animat.kernels import Array


class Schema:
    """A pattern of 0, 1 and *, among bit strings of some length that are crossed and mutated.

    Attributes:
        split: The chance that a crossover takes some of its defined sites from each parent.
        unmutated: The chance that none of them flips.
    """

    def __init__(self, pattern: str, length: int, crossover: Crossover, flip_rate: float) -> None:
        self.pattern = pattern
        self._sites = sites = np.array([site for site, letter in enumerate(pattern) if letter != "*"])
        self._bits = np.array([int(pattern[site]) for site in sites])
        gaps = np.diff(sites, append=sites[0] + length)
        self.split: float = {
            "one-point": np.ptp(sites) / (length - 1),
            "two-point": 1 - (gaps * (gaps - 1)).sum() / (length * (length - 1)),
            "uniform": 1 - 0.5 ** (len(sites) - 1),
        }[crossover]
        self.unmutated = (1 - flip_rate) ** len(sites)

    def matches(self, genomes: Genomes) -> Array:
        return np.asarray(
            (genomes.values.reshape(len(genomes), -1)[:, self._sites] == self._bits).all(axis=1)
        )
