"""Between genomes and the `rows` of their networks, for fixed topologies and for growing ones."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from animat.brains._circuits._blueprints import FIXED, Blueprint
from animat.errors import InputError
from animat.genomes import Encoding, Genomes, GraphEncoding, VectorCoding
from animat.genomes.rows import BIAS, COLUMNS, GAIN, KIND, PRODUCT, VALUE, WEIGHT, codes_of
from animat.kernels import Array


class Parameters(NamedTuple):
    """For each parameter of a batch, in order: its network, its row's first four columns, and its value."""

    owners: Array
    rows: Array
    values: Array


class Layout(Protocol):
    @property
    def encoding(self) -> Encoding: ...

    @property
    def neurons(self) -> int:
        """The most that a network has."""
        ...

    def parameters(self, genomes: Genomes) -> Parameters: ...

    def genome(self, rows: Array, values: Array) -> Array:
        """That of the network with these parameters, all others being 0."""
        ...


class Fixed:
    """
    Args:
        ranges: The least and the greatest value of each kind of parameter, `[kind, 2]`.
        resting: What a link carries from a neuron that is half on, if founders are to be centre-crossing.
    """

    def __init__(
        self, blueprint: Blueprint, coding: VectorCoding, ranges: Array, sensors: int, resting: float | None
    ) -> None:
        self._blueprint = blueprint
        self.neurons = blueprint.neurons
        self._sensors = sensors
        self._resting = resting
        low, high = np.where(blueprint.numbers == FIXED, 1.0, ranges[blueprint.rows[:, KIND]].T)
        self._middles, self._halves = (high + low) / 2, (high - low) / 2
        self.encoding = coding.encoding(
            blueprint.length, np.asarray if resting is None else self._centre_crossing
        )

    def parameters(self, genomes: Genomes) -> Parameters:
        values, rows = self._values(self.encoding.numbers(genomes)), self._blueprint.rows
        return Parameters(
            np.arange(len(genomes)).repeat(len(rows)), np.tile(rows, (len(genomes), 1)), values.ravel()
        )

    def genome(self, rows: Array, values: Array) -> Array:
        given = dict(zip(codes_of(rows).tolist(), values, strict=True))
        wanted = np.array([[given.pop(code, 0.0) for code in codes_of(self._blueprint.rows).tolist()]])
        numbers = self._numbers(wanted)
        if any(given.values()) or not np.allclose(self._values(numbers.clip(-1, 1)), wanted):
            raise InputError(
                "circuit: this brain cannot have it. Check the wiring, the symmetry and the ranges."
            )
        return self.encoding.nearest(numbers)[0]

    def _values(self, numbers: Array) -> Array:
        return np.asarray(self._middles + self._halves * numbers[:, self._blueprint.numbers])

    def _numbers(self, values: Array) -> Array:
        numbers, free = np.zeros((len(values), self._blueprint.length)), self._halves > 0
        numbers[:, self._blueprint.numbers[free]] = (values - self._middles)[:, free] / self._halves[free]
        return numbers

    def _centre_crossing(self, numbers: Array) -> Array:
        """Each bias cancels the input that its neuron has when all neurons are half on."""
        values = self._values(self.encoding.numbers(self.encoding.nearest(numbers)))
        _, kinds, sources, _ = self._blueprint.rows.T
        resting = self._resting or 0.0
        carried = np.select([kinds == WEIGHT, kinds == PRODUCT], [resting, resting**2]) * (
            sources >= self._sensors
        )
        values[:, kinds == BIAS] = -np.add.reduceat(values * carried, np.flatnonzero(kinds == BIAS), axis=1)
        return self._numbers(values)


@dataclass(frozen=True)
class Growing:
    encoding: GraphEncoding
    neurons: int

    def parameters(self, genomes: Genomes) -> Parameters:
        owners, rows = self.encoding.network_rows(genomes)
        # Every gain is 1. A neuron's row for it follows its time constant's.
        gains = rows[is_bias := rows[:, KIND] == BIAS]
        gains[:, KIND], gains[:, VALUE], places = GAIN, 1, np.flatnonzero(is_bias) + GAIN
        owners, rows = np.insert(owners, places, owners[is_bias]), np.insert(rows, places, gains, axis=0)
        return Parameters(owners, rows[:, :VALUE].astype(np.int64), rows[:, VALUE])

    def genome(self, rows: Array, values: Array) -> Array:
        is_gain = rows[:, KIND] == GAIN
        if (values[is_gain] != 1).any():
            raise InputError("circuit: a growing network has no gains. Leave them at 1.")
        whole = np.zeros((len(rows), COLUMNS))
        whole[:, :VALUE], whole[:, VALUE] = rows, values
        return self.encoding.read(whole[~is_gain])
