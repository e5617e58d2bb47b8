"""Evolving which connections a network has, for backpropagation to train (Miller, Todd and Hegde, 1989)."""

import functools
from typing import ClassVar, Literal, NamedTuple, Self, get_args

import numpy as np
from pydantic import Field, model_validator

from animat.brains import BIAS, Wiring
from animat.errors import SettingsError
from animat.genomes import BitRows, Genomes
from animat.kernels import Array
from animat.kernels.records import Record
from animat.kernels.streams import uniforms
from animat.problems._brainless._problem import Problem
from animat.settings import OneOrMore

Connection = Literal["absent", "learnable", "fixed", "positive", "negative"]
CONNECTIONS: tuple[str, ...] = get_args(Connection)
ABSENT, LEARNABLE, FIXED, POSITIVE, NEGATIVE = range(5)

_FIRST_WEIGHTS = 0.5
_SYMBOL_BITS = 3


class _Lesson(NamedTuple):
    inputs: Array
    targets: Array
    hidden: int


def _quadrants(side: int) -> tuple[Array, Array]:
    points = (np.indices((side, side)).reshape(2, -1).T + 0.5) / side
    return points, (points[:, :1] > 0.5) ^ (points[:, 1:] > 0.5)


_LESSONS = {
    "xor": _Lesson(_quadrants(2)[0].round(), _quadrants(2)[1], hidden=2),
    "four-quadrant": _Lesson(*_quadrants(10), hidden=8),
    "encoder": _Lesson(np.eye(8), np.eye(8), hidden=3),
}


class Architecture(Problem):
    """A genome says which connections there are. Its score is `1 / (1 + error)` after a new training.

    It reports the summed squared `error`, the `accuracy`, and the number of `connections`, biases included.
    See [classics](classics.md#evolving-architectures).
    """

    kind: Literal["architecture"] = "architecture"
    task: Literal["xor", "four-quadrant", "encoder"] = "xor"
    """What the network must learn."""
    encoding: Literal["matrix", "groups", "grammar"] = "matrix"
    """A gene for each pair of units, or for each pair of groups, or rules that grow the matrix."""
    alleles: OneOrMore[Connection] = Field(("absent", "learnable"), min_length=2)
    """What a connection can be. A fixed one keeps its first weight; the last two learn, but keep a sign."""
    group_size: int = Field(2, ge=1)
    """Hidden units in a group. The inputs are one group, and the outputs another."""
    hidden: int | None = Field(None, ge=1, le=100)
    """Hidden units. Default: 2, 8 and 3 for the three tasks."""
    direct: bool | None = None
    """Whether inputs may feed outputs. Default: yes, except in the encoder, where that is trivial."""
    epochs: int = Field(1_000, ge=1, le=1_000_000)
    """Passes through the patterns, with one step each."""
    learning_rate: float = Field(4.0, gt=0, le=1_000)
    """On the gradient of half the squared error, averaged over the patterns and the outputs."""
    momentum: float = Field(0.9, ge=0, lt=1)
    """The share of each step that is added to the next."""
    flip_rate: float = Field(0.005, ge=0, le=0.5)
    """The chance that a bit flips at a birth."""
    crossover: Literal["one-row", "one-point", "two-point", "uniform"] = "one-row"
    """Which whole rows, or rules, come from the mate, where the search has `crossover`."""

    reports: ClassVar[tuple[str, ...]] = "error", "accuracy", "connections"

    @model_validator(mode="after")
    def _check_effects(self) -> Self:
        if self.group_size != Architecture.model_fields["group_size"].default and self.encoding != "groups":
            raise SettingsError(
                ("group_size",), 'would have no effect. Leave it out, or set encoding = "groups".'
            )
        return self

    @functools.cached_property
    def wiring(self) -> Wiring:
        """Every connection that there can be."""
        lesson = _LESSONS[self.task]
        return Wiring.complete(lesson.inputs.shape[1], self.hidden or lesson.hidden, lesson.targets.shape[1])

    def genomes(self) -> BitRows:
        if self.encoding == "grammar":
            return BitRows(
                1 << _SYMBOL_BITS, 4 * _SYMBOL_BITS + self._allele_bits, self.flip_rate, self.crossover
            )
        groups = int(self._groups[-1]) + 1
        return BitRows(groups, (groups + 1) * self._allele_bits, self.flip_rate, self.crossover)

    def solutions(self, genomes: Genomes) -> Array:
        """Matrices of positions in `CONNECTIONS`, `[genome, unit, source]`. The last source is the bias."""
        rows = genomes.values.reshape(len(genomes), self.genomes().rows, -1)
        if self.encoding == "grammar":
            coded = self._grown(rows)
        else:
            coded = _numbers(rows, self._allele_bits)[:, self._groups][..., [*self._groups, BIAS]]
        alleles = np.array([CONNECTIONS.index(name) for name in self.alleles])
        return np.asarray(alleles[coded % len(alleles)] * self.standard("complete"))

    def standard(self, name: Literal["layered", "complete"]) -> Array:
        """The matrix with one hidden layer and no short cuts, or that with every connection allowed."""
        wiring = self.wiring
        matrix = np.zeros((wiring.units, wiring.units + 1), np.int64)
        first_output = wiring.units - wiring.outputs
        matrix[wiring.targets, wiring.sources] = LEARNABLE
        if name == "layered":
            matrix[:first_output, wiring.inputs : BIAS] = ABSENT
        if name == "layered" or not (self.task != "encoder" if self.direct is None else self.direct):
            matrix[first_output:, : wiring.inputs] = ABSENT
        return matrix

    def judge(self, genomes: Genomes, keys: Array) -> Record:
        return self.train(self.solutions(genomes), keys)

    def train(self, matrices: Array, keys: Array) -> Record:
        """The score and the reports of each matrix, from the first weights that its key gives."""
        weights, rows = self.trained_weights(matrices, keys), self._rows(len(keys))
        misses = self.wiring.misses(weights, self._examples, rows).reshape(len(keys), -1, rows.shape[1])
        error = np.square(misses).reshape(len(keys), -1).sum(axis=1)
        return {
            "score": 1 / (1 + error),
            "error": error,
            "accuracy": (abs(misses) < 0.5).all(axis=1).mean(axis=1),
            "connections": np.count_nonzero(matrices, axis=(1, 2)).astype(float),
        }

    def trained_weights(self, matrices: Array, keys: Array) -> Array:
        """`[matrix, weight]`, in the order of `wiring`."""
        kinds, rows = matrices[:, self.wiring.targets, self.wiring.sources], self._rows(len(keys))
        first = _FIRST_WEIGHTS * (2 * uniforms(keys, len(self.wiring)) - 1)
        return self.wiring.train(
            np.choose(kinds, [0, first, first, abs(first), -abs(first)]),
            self._examples,
            rows,
            self.learning_rate / self.wiring.outputs * ((kinds != ABSENT) & (kinds != FIXED)),
            batch=rows.shape[1],
            epochs=self.epochs,
            momentum=self.momentum,
            limits=(np.where(kinds == POSITIVE, 0, -np.inf), np.where(kinds == NEGATIVE, 0, np.inf)),
        )

    @property
    def _examples(self) -> Array:
        return np.hstack(_LESSONS[self.task][:2]).astype(np.float32)

    def _rows(self, networks: int) -> Array:
        return np.tile(np.arange(len(_LESSONS[self.task].inputs)), (networks, 1))

    @property
    def _allele_bits(self) -> int:
        return (len(self.alleles) - 1).bit_length()

    @property
    def _groups(self) -> Array:
        """That of each unit. In the plain matrix, each is a group of its own."""
        wiring = self.wiring
        if self.encoding != "groups":
            return np.arange(wiring.units)
        hidden = 1 + np.arange(wiring.units - wiring.inputs - wiring.outputs) // self.group_size
        return np.concatenate([[0] * wiring.inputs, hidden, [hidden[-1] + 1] * wiring.outputs])

    def _grown(self, rules: Array) -> Array:
        """From symbol 0, each symbol becomes its rule's square of four, until the matrix is covered."""
        squares = _numbers(rules[..., : 4 * _SYMBOL_BITS], _SYMBOL_BITS).reshape(len(rules), -1, 2, 2)
        meanings = _numbers(rules[..., 4 * _SYMBOL_BITS :], self._allele_bits)[..., 0]
        own, units = np.arange(len(rules))[:, None, None], self.wiring.units
        symbols = np.zeros((len(rules), 1, 1), np.int64)
        while (side := symbols.shape[1]) <= units:
            symbols = squares[own, symbols].swapaxes(2, 3).reshape(-1, 2 * side, 2 * side)
        return np.asarray(meanings[own, symbols[:, :units, : units + 1]])


def _numbers(bits: Array, width: int) -> Array:
    """The last axis, read in groups of bits, the highest first."""
    return np.asarray(bits.reshape(*bits.shape[:-1], -1, width) @ (1 << np.arange(width)[::-1]))
