"""The forward and the backward pass through logistic units. Each array has a tile for each unit or weight."""

import numpy as np

from animat.kernels import Array, apart, inline, jit
from animat.kernels.maths import maximum, minimum, multiply_add, sigmoid
from animat.kernels.tiles import REALS, Tile, full, load, store


@jit
def activate(spans: Array, weights: Array, inputs: Array, kept: int) -> Array:
    """The last `kept` units, `[unit, agent, case]`. Here the lanes are cases."""
    sensors, agents, cases = inputs.shape
    units = np.empty((sensors + len(spans), REALS), np.float32)
    tiles = np.empty((weights.shape[1], REALS), np.float32)
    found = np.empty((kept, agents, cases), np.float32)
    for agent in range(agents):
        for weight in range(len(tiles)):
            _put(tiles, weight, full(weights[agent, weight]))
        for case in range(0, cases, REALS):
            for sensor in range(sensors):
                _put(units, sensor, load(inputs, (sensor * agents + agent) * cases + case, cases - case))
            _forward(spans, tiles, units)
            for unit in range(kept):
                value = _get(units, len(units) - kept + unit)
                store(found, (unit * agents + agent) * cases + case, cases - case, value)
    return found


@jit
def descend(
    spans: Array,
    state: Array,
    examples: Array,
    sensors: int,
    rows: Array,
    batch: int,
    epochs: int,
    momentum: float,
) -> None:
    """Gradient descent on half the squared error of up to a tile of networks. Here the lanes are networks.

    Args:
        state: `[5, weight, lane]`: the weights, their last changes, their rates, and their two limits.
        examples: `[row, input then target]`.
        rows: The examples that each network is shown in an epoch, `[lane, turn]`.
    """
    weights, changes, rates, lows, highs = state[0], state[1], state[2], state[3], state[4]
    units = np.zeros((sensors + len(spans), REALS), np.float32)
    deltas = np.zeros((sensors + len(spans), REALS), np.float32)
    targets = np.zeros((examples.shape[1] - sensors, REALS), np.float32)
    slopes = np.zeros(weights.shape, np.float32)
    for _ in range(epochs):
        for turn in range(rows.shape[1]):
            for lane in range(len(rows)):
                row = np.uint64(rows[lane, turn])
                for sensor in range(sensors):
                    units[sensor, lane] = examples[row, sensor]
                for output in range(len(targets)):
                    targets[output, lane] = examples[row, np.uint64(sensors + output)]
            _forward(spans, weights, units)
            _backward(spans, weights, units, targets, deltas, slopes)
            if (turn + 1) % batch == 0:
                for weight in range(len(weights)):
                    change = _get(changes, weight) * momentum - _get(rates, weight) * _get(slopes, weight)
                    moved = maximum(_get(weights, weight) + change, _get(lows, weight))
                    _put(weights, weight, minimum(moved, _get(highs, weight)))
                    _put(changes, weight, change)
                    _put(slopes, weight, full(np.float32(0)))


@apart
def _forward(spans: Array, weights: Array, units: Array) -> None:
    bias, first_unit = 0, len(units) - len(spans)
    for unit in range(len(spans)):
        first, stop = spans[unit, 0], spans[unit, 1]
        total = _get(weights, bias)
        for source in range(first, stop):
            total = multiply_add(_get(weights, bias + 1 + source - first), _get(units, source), total)
        _put(units, first_unit + unit, sigmoid(total))
        bias += 1 + stop - first


@apart
def _backward(
    spans: Array, weights: Array, units: Array, targets: Array, deltas: Array, slopes: Array
) -> None:
    """Add one example's gradient to the slopes."""
    bias, first_unit, first_output = len(weights), len(units) - len(spans), len(units) - len(targets)
    for unit in range(first_output):
        _put(deltas, unit, full(np.float32(0)))
    for unit in range(first_output, len(units)):
        _put(deltas, unit, _get(units, unit) - _get(targets, unit - first_output))
    for unit in range(len(spans) - 1, -1, -1):
        first, stop, value = spans[unit, 0], spans[unit, 1], _get(units, first_unit + unit)
        delta = _get(deltas, first_unit + unit) * (value * (1 - value))
        bias -= 1 + stop - first
        _put(slopes, bias, _get(slopes, bias) + delta)
        for source in range(first, stop):
            weight = bias + 1 + source - first
            _put(slopes, weight, multiply_add(delta, _get(units, source), _get(slopes, weight)))
            _put(deltas, source, multiply_add(delta, _get(weights, weight), _get(deltas, source)))


@inline
def _get(tiles: Array, index: int) -> Tile:
    return load(tiles, index * REALS, REALS)


@inline
def _put(tiles: Array, index: int, tile: Tile) -> None:
    store(tiles, index * REALS, REALS, tile)
