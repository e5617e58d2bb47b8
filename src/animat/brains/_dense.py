"""The RNN and the LSTM: fully connected layers, run on one tile of cases at a time."""

import functools
import itertools
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from animat.brains._weights import WeightBrain
from animat.errors import SettingsError
from animat.genomes import Genomes
from animat.kernels import Array, inline, jit
from animat.kernels.maths import multiply_add, sigmoid, tanh
from animat.kernels.tiles import REALS, Tile, aligned_zeros, full, load, store
from animat.settings import OneOrMore

# Sums that are formed side by side, so that none waits for its last term.
_AT_ONCE = 4


class RNN(WeightBrain):
    """Layers of tanh units, from the sensors and the hidden nodes to the actions and the hidden nodes."""

    kind: Literal["rnn"] = "rnn"
    layers: OneOrMore[Annotated[int, Field(ge=1, le=4_096)]] = (8,)
    """The size of each layer in between, or `[]` for none. These layers keep nothing from step to step."""
    sparse: bool = False
    """Whether two thirds of a site's values give a weight of 0. Biases are not affected."""
    discrete: bool = False
    """Whether a hidden node keeps just 1, for a value above 0, or 0."""

    def count_weights(self, sensors: int, actions: int) -> int:
        return sum(
            (inputs + 1) * outputs for inputs, outputs in itertools.pairwise(self._sizes(sensors, actions))
        )

    def activity(self, weights: Array, sensors: int, actions: int, cases: int) -> "_Layers":
        sizes = self._sizes(sensors, actions)
        if self.sparse:
            links = weights[:, : -sum(sizes[1:])]
            links[:] = _sparse(links)
        return _Layers(
            _step_rnn, weights, actions, self.hidden, cases, sum(sizes), np.array(sizes), self.discrete
        )

    def links(self, genomes: Genomes, sensors: int, actions: int) -> Array:
        """Two nodes are linked by any path through the layers that has no weight of 0."""
        links = super().links(genomes, sensors, actions)
        if self.sparse:
            shapes = list(itertools.pairwise(self._sizes(sensors, actions)))
            present = (_sparse(self.decode(genomes, sensors, actions).weights()) != 0).astype(np.float32)
            layers = np.split(present, np.cumsum([inputs * outputs for inputs, outputs in shapes]), axis=1)
            paths = functools.reduce(
                lambda reached, layer: np.sign(reached @ layer),
                (layer.reshape(len(genomes), *shape) for layer, shape in zip(layers, shapes, strict=False)),
            )
            links[:, :sensors, sensors:] = paths[:, :sensors]
            links[:, sensors + actions :, sensors:] = paths[:, sensors:]
        return links

    def _sizes(self, sensors: int, actions: int) -> list[int]:
        return [sensors + self.hidden, *self.layers, actions + self.hidden]


def _sparse(weights: Array) -> Array:
    """The lowest sixth of the range is stretched from -1 to 0, and the highest from 0 to 1."""
    stretched = 3 * weights
    return np.asarray(stretched - stretched.clip(-2, 2))


class LSTM(WeightBrain):
    """Long short-term memory cells with logistic gates, and a tanh layer from their outputs to the actions.

    Half of the hidden nodes are the cells' outputs, and half their states.
    """

    kind: Literal["lstm"] = "lstm"

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        if self.hidden % 2 or not self.hidden:
            problem = (
                f"{self.hidden} nodes do not make whole cells, which take two each. Give 2, 4, 6 and so on."
            )
            raise SettingsError(("hidden",), problem)
        return self

    def count_weights(self, sensors: int, actions: int) -> int:
        cells = self.hidden // 2
        return (sensors + cells + 1) * 4 * cells + (cells + 1) * actions

    def activity(self, weights: Array, sensors: int, actions: int, cases: int) -> "_Layers":
        units = sensors + actions + 3 * self.hidden
        return _Layers(_step_lstm, weights, actions, self.hidden, cases, units, self.hidden // 2)

    def links(self, genomes: Genomes, sensors: int, actions: int) -> Array:
        """A cell's state goes only into its own output and state, and through that output to the actions."""
        links, cells = super().links(genomes, sensors, actions), self.hidden // 2
        links[:, -cells:, -self.hidden :] = np.tile(np.eye(cells, dtype=bool), 2)
        return links


class _Layers:
    def __init__(
        self,
        step: Callable[..., None],
        weights: Array,
        actions: int,
        hidden: int,
        cases: int,
        units: int,
        *own: Any,
    ) -> None:
        written = aligned_zeros((actions + hidden, len(weights), cases), np.float32)
        self._actions, self.memory = written[:actions], written[actions:]
        # The last sums of a layer may be more than it has, and are never used.
        padded = np.zeros((len(weights), weights.shape[1] + _AT_ONCE), np.float32)
        padded[:, :-_AT_ONCE] = weights
        tiles = aligned_zeros((units + _AT_ONCE, REALS), np.float32)
        self._step, self._state = step, (padded, written, tiles, *own)

    def set_memory(self, memory: Array) -> None:
        self.memory[:] = memory

    def step(self, sensors: Array, running: Array) -> Array:
        self._step(sensors, running, *self._state)
        return self._actions


@jit
def _step_rnn(
    sensors: Array, running: Array, weights: Array, written: Array, tiles: Array, sizes: Array, discrete: bool
) -> None:
    """Weights go layer by layer, then source by source; all the biases follow."""
    nodes, agents, cases = written.shape
    plane, hidden, first_bias = agents * cases, sizes[0] - len(sensors), 0
    for layer in range(len(sizes) - 1):
        first_bias += sizes[layer] * sizes[layer + 1]
    for agent in running:
        for case in range(0, cases, REALS):
            lane, lanes = agent * cases + case, cases - case
            _read(sensors, lane, plane, lanes, tiles, 0, len(sensors))
            _read(written, (nodes - hidden) * plane + lane, plane, lanes, tiles, len(sensors), hidden)
            source, weight, bias = 0, 0, first_bias
            for layer in range(len(sizes) - 1):
                inputs, outputs = sizes[layer], sizes[layer + 1]
                _sum_layer(weights, agent, weight, bias, tiles, source, inputs, source + inputs, outputs)
                source, weight, bias = source + inputs, weight + inputs * outputs, bias + outputs
                for unit in range(source, source + outputs):
                    store(tiles, unit * REALS, REALS, tanh(_unit(tiles, unit)))
            for node in range(nodes):
                value = _unit(tiles, source + node)
                store(
                    written,
                    node * plane + lane,
                    lanes,
                    value > 0 if discrete and node >= nodes - hidden else value,
                )


@jit
def _step_lstm(
    sensors: Array, running: Array, weights: Array, written: Array, tiles: Array, cells: int
) -> None:
    """The gates (forget, input, candidate, output) are one layer, with its biases; the read-out follows."""
    nodes, agents, cases = written.shape
    plane, actions, inputs = agents * cases, nodes - 2 * cells, len(sensors) + cells
    read_out = (inputs + 1) * 4 * cells
    for agent in running:
        for case in range(0, cases, REALS):
            lane, lanes = agent * cases + case, cases - case
            _read(sensors, lane, plane, lanes, tiles, 0, len(sensors))
            _read(written, actions * plane + lane, plane, lanes, tiles, len(sensors), cells)
            _sum_layer(weights, agent, 0, inputs * 4 * cells, tiles, 0, inputs, inputs, 4 * cells)
            for cell in range(cells):
                gate, place = inputs + cell, (actions + cells + cell) * plane + lane
                kept = load(written, place, lanes) * sigmoid(_unit(tiles, gate))
                state = kept + sigmoid(_unit(tiles, gate + cells)) * tanh(_unit(tiles, gate + 2 * cells))
                output = sigmoid(_unit(tiles, gate + 3 * cells)) * tanh(state)
                store(written, place, lanes, state)
                store(written, place - cells * plane, lanes, output)
                store(tiles, cell * REALS, REALS, output)
            _sum_layer(weights, agent, read_out, read_out + cells * actions, tiles, 0, cells, cells, actions)
            for action in range(actions):
                store(written, action * plane + lane, lanes, tanh(_unit(tiles, cells + action)))


@inline
def _unit(tiles: Array, unit: int) -> Tile:
    return load(tiles, unit * REALS, REALS)


@inline
def _read(channels: Array, start: int, plane: int, lanes: int, tiles: Array, first: int, count: int) -> None:
    for channel in range(count):
        store(tiles, (first + channel) * REALS, REALS, load(channels, start + channel * plane, lanes))


@inline
def _sum_layer(
    weights: Array,
    agent: int,
    first_weight: int,
    first_bias: int,
    tiles: Array,
    source: int,
    inputs: int,
    target: int,
    outputs: int,
) -> None:
    """Write the weighted sums of the tiles from `source` to those from `target`."""
    own, one, two, three = np.uint64(agent), np.uint64(1), np.uint64(2), np.uint64(3)
    for output in range(0, outputs, _AT_ONCE):
        at = np.uint64(first_bias + output)
        a, b = full(weights[own, at]), full(weights[own, at + one])
        c, d = full(weights[own, at + two]), full(weights[own, at + three])
        for unit in range(inputs):
            x, at = _unit(tiles, source + unit), np.uint64(first_weight + unit * outputs + output)
            a, b = multiply_add(x, weights[own, at], a), multiply_add(x, weights[own, at + one], b)
            c, d = multiply_add(x, weights[own, at + two], c), multiply_add(x, weights[own, at + three], d)
        for offset, total in enumerate((a, b, c, d)):
            store(tiles, (target + output + offset) * REALS, REALS, total)
