"""What an agent makes of its senses: complementary reinforcement backpropagation (CRBP), then a move."""

from typing import Any

import numpy as np

from animat.ecology._layout import EVALUATION, HIGH_BIT, LOW_BIT, NO_MOVE, SENSES
from animat.kernels import Array, inline
from animat.kernels.streams import Key, draw

# Rehearsal spends its time on the logistic function. Lines between these points are within 1e-6 of it.
_REACH, _POINTS_PER_UNIT = 16.0, 128
_LOGISTIC = 1 / (1 + np.exp(_REACH - np.arange(2 * _REACH * _POINTS_PER_UNIT + 2) / _POINTS_PER_UNIT))
_RISES = np.diff(_LOGISTIC)


@inline
def think(agent: Any, inputs: Array, values: Array, rules: Any, key: Key) -> int:
    """Learn from the last move, and choose the next. `values` are those of the `inputs` that may not be 0."""
    # Only the sign of a change counts, so the evaluation needs no squashing.
    evaluation = _net(agent, EVALUATION, inputs, values)
    if rules.rehearsals and agent.move != NO_MOVE and evaluation != agent.evaluation:
        _learn(agent, evaluation > agent.evaluation, rules, key)
    agent.high_net = _net(agent, HIGH_BIT, inputs, values)
    agent.low_net = _net(agent, LOW_BIT, inputs, values)
    move = _sample(_logistic(agent.high_net), _logistic(agent.low_net), rules.wavering, draw(key, 0))
    agent.move, agent.evaluation = move, evaluation
    for sense in range(SENSES):
        agent.inputs[sense], agent.values[sense] = inputs[sense], values[sense]
    return move


@inline
def _learn(agent: Any, rewarded: bool, rules: Any, key: Key) -> None:
    """Train towards the last move or its reverse, until a rehearsal repeats a good move or avoids a bad one.

    Every round adds a multiple of the same inputs to the weights, so only the multiples are followed.
    """
    inputs, values, high_net, low_net = agent.inputs, agent.values, agent.high_net, agent.low_net
    target, rate = (agent.move, rules.reward_rate) if rewarded else (3 - agent.move, rules.punishment_rate)
    high, low = _logistic(high_net), _logistic(low_net)
    high_change = low_change = square = 0.0
    for sense in range(SENSES):
        square += values[sense] * values[sense]
    for rehearsal in range(rules.rehearsals):
        high_change += rate * ((target >> 1) - high) * high * (1 - high)
        low_change += rate * ((target & 1) - low) * low * (1 - low)
        high, low = _logistic(high_net + high_change * square), _logistic(low_net + low_change * square)
        if (_sample(high, low, rules.wavering, draw(key, 1 + rehearsal)) == agent.move) == rewarded:
            break
    for sense in range(SENSES):
        agent.weights[HIGH_BIT, inputs[sense]] += high_change * values[sense]
        agent.weights[LOW_BIT, inputs[sense]] += low_change * values[sense]


@inline
def _net(agent: Any, row: int, inputs: Array, values: Array) -> float:
    total = 0.0
    for sense in range(SENSES):
        total += np.float64(agent.weights[row, inputs[sense]]) * values[sense]
    return total


@inline
def _logistic(net: float) -> float:
    place = (min(max(net, -_REACH), _REACH) + _REACH) * _POINTS_PER_UNIT
    point = np.uint64(np.int64(place))
    return float(_LOGISTIC[point] + (place - np.int64(place)) * _RISES[point])


@inline
def _sample(high: float, low: float, wavering: float, bits: Key) -> int:
    first = np.int64(bits >> np.uint64(32)) * 2.0**-32
    second = np.int64(bits & np.uint64(0xFFFFFFFF)) * 2.0**-32
    return int(2 * (high - 0.5 > (first - 0.5) * wavering) + (low - 0.5 > (second - 0.5) * wavering))
