"""A genome of weights, with the operators of Montana and Davis (1989) that need no examples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.brains._feedforward._wiring import MAX_WEIGHT, Wiring
from animat.errors import InputError, SettingsError
from animat.genomes import BY_RATE, Genomes, from_mate
from animat.kernels import Array
from animat.kernels.streams import branch, uniforms
from animat.settings import OneOrMore, Settings

_FIRST_STEP = 0.5

# The streams of one mutation.
_OPERATOR, PLACES, _DRAWS = range(3)

_USED_BY = {
    "nodes": ("nodes",),
    "rate": ("biased", "unbiased"),
    "learning_rate": ("backprop",),
    "epochs": ("backprop",),
}


class Weights(Settings):
    """A real for each weight, with the [operators](classics.md#evolving-weights) of Montana and Davis."""

    draws: Literal["uniform", "laplace"] = "uniform"
    """Founders' weights and mutations are drawn evenly from -1 to 1, or with density exp(-abs(x)) / 2."""
    mutation: OneOrMore[Literal["nodes", "biased", "unbiased", "weakest-node", "hillclimb", "backprop"]] = (
        Field(("nodes",), min_length=1)
    )
    """Each birth has one of these, by equal chances. The last three consult the training cases."""
    crossover: Literal["nodes", "weights", "features"] = "nodes"
    """What a child takes whole from either parent, where the search has `crossover`."""
    nodes: int = Field(2, ge=1)
    """The units whose incoming weights `nodes` changes."""
    rate: float = Field(0.1, gt=0, le=1)
    """The chance that `biased` adds a draw to a weight, or that `unbiased` replaces it."""
    learning_rate: float = Field(0.5, gt=0, le=1_000)
    """That of `backprop`, which steps after each example."""
    epochs: float = Field(0.5, gt=0, le=1_000)
    """Its passes through the training cases at each birth. Half a pass costs as much as one evaluation."""

    @model_validator(mode="after")
    def _check_effects(self) -> Self:
        for name, operators in _USED_BY.items():
            if getattr(self, name) != Weights.model_fields[name].default and {*self.mutation}.isdisjoint(
                operators
            ):
                problem = f'would have no effect. Leave it out, or add "{operators[0]}" to mutation.'
                raise SettingsError((name,), problem)
        return self


@dataclass(frozen=True)
class WeightEncoding:
    """Under hill climbing a genome has one more site: the length of its next step."""

    settings: Weights
    wiring: Wiring

    @property
    def longest(self) -> int:
        return len(self.wiring) + ("hillclimb" in self.settings.mutation)

    @property
    def working_bytes(self) -> int:
        return 32 * self.longest

    def random(self, keys: Array) -> Genomes:
        return Genomes.of_rows(self._sites(Genomes.of_rows(self._draws(keys))))

    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes:
        children, names = self._sites(genomes)[parents], self.settings.mutation
        counts = counts if len(counts) else np.ones(len(keys), np.int64)
        for turn in range(counts.max(initial=0)):
            own = branch(keys, turn)
            chosen = (uniforms(branch(own, _OPERATOR), 1)[:, 0] * len(names)).astype(int) if names[1:] else 0
            for number, name in enumerate(names):
                if len(some := np.flatnonzero((chosen == number) & (turn < counts))):
                    operator: Callable[[Array, Array], Array] = getattr(
                        self._of(some), f"_{name.replace('-', '_')}"
                    )
                    changed = operator(children[some], own[some]).clip(-MAX_WEIGHT, MAX_WEIGHT)
                    children[some, : changed.shape[1]] = changed
        return Genomes.of_rows(children)

    def cross(self, genomes: Genomes, parents: Array, mates: Array, keys: Array) -> Genomes:
        sites, count = self._sites(genomes), len(self.wiring)
        children = sites[parents]
        parts = np.arange(count) if self.settings.crossover == "weights" else self.wiring.targets
        taken = from_mate(keys, parts[-1] + 1, "uniform")[:, parts]
        np.copyto(children[:, :count], self._aligned(sites[mates, :count], children[:, :count]), where=taken)
        return Genomes.of_rows(children)

    def read(self, genome: Any) -> Array:
        sites, count = np.asarray(genome), len(self.wiring)
        if (
            sites.shape not in ((count,), (count + 1,))
            or sites.dtype.kind not in "iuf"
            or not (abs(sites) <= MAX_WEIGHT).all()
        ):
            raise InputError(
                f"genome: got {sites.dtype} values of shape {sites.shape}. Pass {count} weights, none beyond "
                f"{MAX_WEIGHT:,.0f}."
            )
        return np.asarray(self._sites(Genomes.of([sites]))[0])

    def _of(self, children: Array) -> Self:
        """For some of the children in hand."""
        return self

    def _aligned(self, mates: Array, parents: Array) -> Array:
        return mates

    def _sites(self, genomes: Genomes) -> Array:
        """`[genome, site]`, also of genomes that evolved with other operators."""
        sites = genomes.values.reshape(len(genomes), -1).astype(np.float32, copy=False)
        if sites.shape[1] < self.longest:
            return np.pad(sites, ((0, 0), (0, 1)), constant_values=_FIRST_STEP)
        return sites[:, : self.longest]

    def _draws(self, keys: Array) -> Array:
        even = 2 * uniforms(branch(keys, _DRAWS), len(self.wiring)) - 1
        if self.settings.draws == "uniform":
            return np.asarray(even)
        return np.asarray(-np.sign(even) * np.log(np.maximum(1 - abs(even), 2.0**-53)))

    def _weights(self, sites: Array) -> Array:
        return sites[:, : len(self.wiring)]

    def _nodes(self, sites: Array, keys: Array) -> Array:
        wiring = self.wiring
        places = uniforms(branch(keys, PLACES), wiring.units - wiring.inputs).argsort(axis=1, kind="stable")
        chosen = (places < self.settings.nodes)[:, wiring.targets - wiring.inputs]
        return np.asarray(self._weights(sites) + chosen * self._draws(keys))

    def _biased(self, sites: Array, keys: Array) -> Array:
        return np.asarray(self._weights(sites) + self._hit(keys) * self._draws(keys))

    def _unbiased(self, sites: Array, keys: Array) -> Array:
        return np.where(self._hit(keys), self._draws(keys), self._weights(sites))

    def _hit(self, keys: Array) -> Array:
        return uniforms(branch(keys, PLACES), len(self.wiring)) < self.settings.rate
