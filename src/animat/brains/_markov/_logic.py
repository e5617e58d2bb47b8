"""Running networks of logic gates, on a tile of cases at a time.

A probabilistic gate first draws its column into a word of its own, which rules then read like any node.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from animat.brains._draws import choose, write_sums
from animat.brains._markov._genes import CHANCE_TABLE_SITES, NUMBERS_WITH_BIT, SLOTS, truth_column
from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.brains._markov._tables import GATE_WORDS, WEIGHT_WORDS, next_gate, place
from animat.kernels import Array, Ragged, inline, jit
from animat.kernels.streams import Key, draw
from animat.kernels.tiles import TILE, Tile, aligned_zeros, full, load, store, where

# A rule is one output of one gate. Its columns: where each input's word starts in the row of tiles,
# each input's bit, the table's rows 0-7 and 8-15, and the bit to set. A draw has the first two parts.
_WORD, _BIT, _LOW_ROWS, _HIGH_ROWS, _TARGET, _RULE_COLUMNS = 0, 4, 8, 9, 10, 11


@dataclass(frozen=True, slots=True)
class LogicNetworks:
    layout: NodeLayout
    signatures: Ragged
    draws: Array

    @property
    def chance(self) -> Array:
        return self.draws > 0

    def take(self, indices: Array) -> Self:
        return type(self)(self.layout, self.signatures.take(indices), self.draws[indices])

    def start(self, cases: int, keys: Array) -> "_LogicActivity":
        return _LogicActivity(self, cases, keys)


class _LogicActivity:
    def __init__(self, networks: LogicNetworks, cases: int, keys: Array) -> None:
        layout, gates = networks.layout, (networks.signatures.values, networks.signatures.starts)
        first_word, words = 1 + layout.sensor_words, layout.action_words + layout.memory_words
        written = aligned_zeros((words, len(keys), cases), np.uint8)
        tiles = aligned_zeros(((first_word + words + networks.draws.max()) * TILE,), np.uint8)
        self._state = written, tiles, *_list_rules(*gates, first_word, words)
        # Passing arrays to a kernel takes time, so those for draws go only where there are some.
        self._chance = (keys, *_list_draws(*gates)) if networks.draws.any() else None
        self._actions, self.memory = written[: layout.action_words], written[layout.action_words :]
        self._steps = 0

    def set_memory(self, memory: Array) -> None:
        self.memory[:] = memory

    def step(self, sensors: Array, running: Array) -> Array:
        _step(sensors, running, *self._state, self._steps, self._chance)
        self._steps += 1
        return self._actions


@inline
def _set_inputs(rules: Array, rule: int, inputs: np.uint64) -> None:
    for slot in range(SLOTS):
        rules[rule, _WORD + slot] = place(inputs, slot) // 8 * TILE
        rules[rule, _BIT + slot] = 1 << place(inputs, slot) % 8


@jit
def _list_rules(gates: Array, starts: Array, first_word: int, words: int) -> tuple[Array, Array]:
    """The rules in order of agent and of the word that they write, and where each such group starts."""
    agents = len(starts) - 1
    rules = np.empty((SLOTS * len(gates) // GATE_WORDS, _RULE_COLUMNS), np.uint32)
    rule_starts = np.zeros(agents * words + 1, np.uint64)
    rule = 0
    for group in range(agents * words):
        agent, word = divmod(group, words)
        gate, drawn_word = starts[agent], first_word + words
        while gate < starts[agent + 1]:
            for output in range(SLOTS):
                target = place(gates[gate + 1], output)
                if target == NOWHERE or target // 8 != first_word + word:
                    continue
                if gates[gate + 2]:
                    _set_inputs(rules, rule, gates[gate])
                    rows = truth_column(gates[gate + 2], output)
                else:
                    for slot in range(SLOTS):
                        rules[rule, _WORD + slot], rules[rule, _BIT + slot] = drawn_word * TILE, 1 << slot
                    rows = NUMBERS_WITH_BIT[output]
                rules[rule, _LOW_ROWS], rules[rule, _HIGH_ROWS] = rows & 0xFF, rows >> 8
                rules[rule, _TARGET] = 1 << target % 8
                rule += 1
            gate, drawn_word = next_gate(gates, gate), drawn_word + (gates[gate + 2] == 0)
        rule_starts[group + 1] = rule
    return rules, rule_starts


@jit
def _list_draws(gates: Array, starts: Array) -> tuple[Array, Array, Array, Array]:
    """Each draw's inputs, where each agent's draws start, their tables, and room for a tile of balls."""
    most = len(gates) // WEIGHT_WORDS
    draws, tables = np.empty((most, _LOW_ROWS), np.uint32), np.empty(most * CHANCE_TABLE_SITES, np.float32)
    draw_starts, sites, count = np.zeros(len(starts), np.int64), gates.view(np.uint8), 0
    for agent in range(len(starts) - 1):
        gate = starts[agent]
        while gate < starts[agent + 1]:
            if not gates[gate + 2]:
                _set_inputs(draws, count, gates[gate])
                rows = 1
                for slot in range(SLOTS):
                    rows = rows if place(gates[gate], slot) == NOWHERE else 2 << slot
                write_sums(tables, count * CHANCE_TABLE_SITES, sites[8 * (gate + GATE_WORDS) :], rows)
                count += 1
            gate = next_gate(gates, gate)
        draw_starts[agent + 1] = count
    return draws, draw_starts, tables, np.empty(TILE, np.float32)


@inline
def _input(rules: Array, rule: int, slot: int, tiles: Array) -> Tile:
    return load(tiles, rules[rule, _WORD + slot], TILE) & rules[rule, _BIT + slot]


@jit
def _step(
    sensors: Array,
    running: Array,
    written: Array,
    tiles: Array,
    rules: Array,
    rule_starts: Array,
    step: int,
    chance: tuple[Array, Array, Array, Array, Array] | None,
) -> None:
    words, agents, cases = written.shape
    plane, first_word = agents * cases, 1 + len(sensors)
    for agent in running:
        for case in range(0, cases, TILE):
            lane, lanes = agent * cases + case, cases - case
            for word in range(len(sensors)):
                store(tiles, (1 + word) * TILE, TILE, load(sensors, word * plane + lane, lanes))
            for word in range(words):
                store(tiles, (first_word + word) * TILE, TILE, load(written, word * plane + lane, lanes))
            if chance is not None:
                key = draw(draw(chance[0][agent], step), case)
                _draw_columns(chance, agent, tiles, first_word + words, min(lanes, TILE), key)
            for word in range(words):
                nodes = full(0)
                group = agent * words + word
                for rule in range(rule_starts[group], rule_starts[group + 1]):
                    # Three inputs pick one bit of a byte of rows, and the fourth picks the byte.
                    row = (
                        where(_input(rules, rule, 0, tiles), 0xAA, 0x55)
                        & where(_input(rules, rule, 1, tiles), 0xCC, 0x33)
                        & where(_input(rules, rule, 2, tiles), 0xF0, 0x0F)
                    )
                    rows = where(
                        _input(rules, rule, 3, tiles), rules[rule, _HIGH_ROWS], rules[rule, _LOW_ROWS]
                    )
                    nodes = nodes | where(rows & row, rules[rule, _TARGET], 0)
                store(written, word * plane + lane, lanes, nodes)


@inline
def _draw_columns(
    chance: tuple[Array, Array, Array, Array, Array],
    agent: int,
    tiles: Array,
    first_word: int,
    lanes: int,
    key: Key,
) -> None:
    _, draws, starts, tables, balls = chance
    for number in range(starts[agent + 1] - starts[agent]):
        gate, own, row = starts[agent] + number, (first_word + number) * TILE, full(0)
        for slot in range(SLOTS):
            row = row | where(_input(draws, gate, slot, tiles), 1 << slot, 0)
        store(tiles, own, TILE, row)
        choose(tables, gate * CHANCE_TABLE_SITES, tiles, own, own, lanes, balls, draw(key, number))
