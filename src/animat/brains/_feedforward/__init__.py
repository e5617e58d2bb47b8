"""The layered network of logistic units whose weights Montana and Davis (1989) evolved."""

import functools
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from animat.brains._brain import Brain
from animat.brains._feedforward._genome import WeightEncoding, Weights
from animat.brains._feedforward._informed import OPERATORS, InformedEncoding
from animat.brains._feedforward._wiring import BIAS, Wiring
from animat.errors import SettingsError
from animat.genomes import Encoding, Genomes
from animat.kernels import Array, Ragged
from animat.settings import OneOrMore

__all__ = ["BIAS", "Feedforward", "Weights", "Wiring"]

_MAX_WEIGHTS = 1_000_000

_layered = functools.lru_cache(16)(Wiring.layered)


class Feedforward(Brain):
    """Layers of logistic units, with no memory. An action is twice its unit's output, less 1."""

    kind: Literal["feedforward"] = "feedforward"
    hidden: int = 0
    layers: OneOrMore[Annotated[int, Field(ge=1, le=1_000)]] = Field((7, 10), max_length=100)
    """The units in each layer between the sensors and the actions. `hidden` must stay 0."""
    genome: Weights = Field(default_factory=Weights)

    @property
    def episodes_at_once(self) -> int:
        return 1 << 16

    def wiring(self, sensors: int, actions: int) -> Wiring:
        sizes = sensors, *self.layers, actions
        if (count := sum((before + 1) * after for before, after in pairwise(sizes))) > _MAX_WEIGHTS:
            problem = f"this makes {count:,} weights, and the limit is {_MAX_WEIGHTS:,}. Use fewer units."
            raise SettingsError(("layers",), problem)
        return _layered(sizes)

    def encoding(self, sensors: int, actions: int) -> Encoding:
        if self.hidden:
            raise SettingsError(("hidden",), "this brain has no memory. Give its hidden units as layers.")
        wiring, operators = self.wiring(sensors, actions), {*self.genome.mutation, self.genome.crossover}
        if not self.layers and operators & {"weakest-node", "features"}:
            raise SettingsError(("layers",), "weakest-node and features work on hidden units. Add a layer.")
        if operators.isdisjoint(OPERATORS):
            return WeightEncoding(self.genome, wiring)
        return InformedEncoding(self.genome, wiring, self.layers)

    def decode(self, genomes: Genomes, sensors: int, actions: int) -> "_Networks":
        wiring = self.wiring(sensors, actions)
        return _Networks(wiring, genomes.values.reshape(len(genomes), -1)[:, : len(wiring)])


@dataclass(frozen=True)
class _Networks:
    """With nothing to remember, they are their own activity."""

    wiring: Wiring
    weights: Array
    cases: int = 0
    chance = None

    @property
    def signatures(self) -> Ragged:
        return Ragged.of_rows(self.weights.astype(float).view(np.uint64))

    def take(self, indices: Array) -> Self:
        return replace(self, weights=self.weights[indices])

    def start(self, cases: int, keys: Array) -> Self:
        return replace(self, cases=cases)

    @property
    def memory(self) -> Array:
        return np.empty((0, len(self.weights), self.cases), np.float32)

    def set_memory(self, memory: Array) -> None:
        pass

    def step(self, sensors: Array, running: Array) -> Array:
        return np.asarray(2 * self.wiring.respond(self.weights, sensors) - 1)
