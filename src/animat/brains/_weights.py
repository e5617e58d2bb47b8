"""Brains of a fixed shape, whose weights are the first sites of the genome."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from animat.brains._brain import Activity, ByteBrain
from animat.genomes import Encoding, Genomes, signed
from animat.kernels import Array, Ragged, jit
from animat.kernels.tiles import copy_bytes

_WORD_SITES = 8


class WeightBrain(ByteBrain):
    """A genome is never shorter than its brain has weights: the limits on its length rise to hold them."""

    @abstractmethod
    def count_weights(self, sensors: int, actions: int) -> int:
        """How many sites the brain reads."""

    @abstractmethod
    def activity(self, weights: Array, sensors: int, actions: int, cases: int) -> Activity:
        """Networks with these weights, `[agent, weight]`, each from -1 to 1, ready for their first step."""

    def encoding(self, sensors: int, actions: int) -> Encoding:
        return self.genome.holding(self.count_weights(sensors, actions)).encoding()

    def decode(self, genomes: Genomes, sensors: int, actions: int) -> "_Weighted":
        sites = _first_sites(genomes.values, genomes.starts, self.count_weights(sensors, actions))
        return _Weighted(self, sensors, actions, sites)


@dataclass(frozen=True, slots=True)
class _Weighted:
    brain: WeightBrain
    sensors: int
    actions: int
    sites: Array
    chance = None

    @property
    def signatures(self) -> Ragged:
        words = self.sites.view(np.uint64)
        return Ragged(words.ravel(), np.arange(len(words) + 1) * words.shape[1])

    def take(self, indices: Array) -> Self:
        return replace(self, sites=self.sites[indices])

    def start(self, cases: int, keys: Array) -> Activity:
        return self.brain.activity(self.weights(), self.sensors, self.actions, cases)

    def weights(self) -> Array:
        return _as_weights(self.sites, self.brain.count_weights(self.sensors, self.actions))


@jit
def _first_sites(sites: Array, starts: Array, count: int) -> Array:
    """`[genome, site]`, in whole words. A short genome is read round its ring again."""
    width = (count // _WORD_SITES + 1) * _WORD_SITES
    first = np.zeros((len(starts) - 1, width), np.uint8)
    for genome in range(len(first)):
        length = starts[genome + 1] - starts[genome]
        for site in range(0, count, length):
            copy_bytes(first, genome * width + site, sites, starts[genome], min(length, count - site))
    return first


@jit
def _as_weights(sites: Array, count: int) -> Array:
    weights = np.empty((len(sites), count), np.float32)
    for agent in range(len(sites)):
        for site in range(count):
            weights[agent, site] = signed(sites[agent, site])
    return weights
