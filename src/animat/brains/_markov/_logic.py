"""Running networks of logic gates, on a tile of cases at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from animat.brains._markov._genes import truth_column
from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.brains._markov._tables import GATE_WORDS
from animat.kernels import Array, Ragged, jit
from animat.kernels.tiles import TILE, aligned_zeros, full, load, store, where

# A rule is one output of one gate. Its columns: where each input's word starts in the row of tiles,
# each input's bit, the table's rows 0-7 and 8-15, and the bit to set.
_WORD, _BIT, _LOW_ROWS, _HIGH_ROWS, _TARGET, _RULE_COLUMNS = 0, 4, 8, 9, 10, 11


@dataclass(frozen=True, slots=True)
class LogicNetworks:
    layout: NodeLayout
    signatures: Ragged
    genes: Array
    chance = None

    def take(self, indices: Array) -> Self:
        return type(self)(self.layout, self.signatures.take(indices), self.genes[indices])

    def start(self, cases: int, keys: Array) -> "_LogicActivity":
        return _LogicActivity(self.signatures, self.layout, cases)

    def describe(self) -> dict[str, Array]:
        return {"gates": self.genes}


class _LogicActivity:
    def __init__(self, gates: Ragged, layout: NodeLayout, cases: int) -> None:
        written_words = layout.action_words + layout.memory_words
        self._rules, self._rule_starts = _list_rules(
            gates.values, gates.starts, 1 + layout.sensor_words, written_words
        )
        self._written = aligned_zeros((written_words, len(gates), cases), np.uint8)
        self._tiles = aligned_zeros((1 + layout.sensor_words + written_words, TILE), np.uint8)
        self._actions = self._written[: layout.action_words]
        self.memory = self._written[layout.action_words :]

    def step(self, sensors: Array, running: Array) -> Array:
        _step(self._rules, self._rule_starts, sensors, running, self._written, self._tiles)
        return self._actions


@jit
def _list_rules(gates: Array, starts: Array, first_word: int, words: int) -> tuple[Array, Array]:
    """The rules in order of agent and of the word that they write, and where each such group starts."""
    agents = len(starts) - 1
    rules = np.empty((4 * len(gates) // GATE_WORDS, _RULE_COLUMNS), np.uint32)
    rule_starts = np.zeros(agents * words + 1, np.uint64)
    rule = 0
    for group in range(agents * words):
        agent, word = divmod(group, words)
        for gate in range(starts[agent], starts[agent + 1], GATE_WORDS):
            for output in range(4):
                target = _place(gates[gate + 1], output)
                if target == NOWHERE or target // 8 != first_word + word:
                    continue
                for slot in range(4):
                    source = _place(gates[gate], slot)
                    rules[rule, _WORD + slot] = source // 8 * TILE
                    rules[rule, _BIT + slot] = 1 << source % 8
                rows = truth_column(gates[gate + 2], output)
                rules[rule, _LOW_ROWS], rules[rule, _HIGH_ROWS] = rows & 0xFF, rows >> 8
                rules[rule, _TARGET] = 1 << target % 8
                rule += 1
        rule_starts[group + 1] = rule
    return rules, rule_starts


@jit
def _place(places: np.uint64, slot: int) -> int:
    return int(np.int64(places) >> (16 * slot) & 0xFFFF)


@jit
def _step(
    rules: Array, rule_starts: Array, sensors: Array, running: Array, written: Array, tiles: Array
) -> None:
    words, agents, cases = written.shape
    plane = agents * cases
    for agent in running:
        for case in range(0, cases, TILE):
            lane, lanes = agent * cases + case, cases - case
            for word in range(len(sensors)):
                store(tiles, (1 + word) * TILE, TILE, load(sensors, word * plane + lane, lanes))
            for word in range(words):
                store(
                    tiles, (1 + len(sensors) + word) * TILE, TILE, load(written, word * plane + lane, lanes)
                )
            for word in range(words):
                nodes = full(0)
                group = agent * words + word
                for rule in range(rule_starts[group], rule_starts[group + 1]):
                    first = load(tiles, rules[rule, _WORD], TILE) & rules[rule, _BIT]
                    second = load(tiles, rules[rule, _WORD + 1], TILE) & rules[rule, _BIT + 1]
                    third = load(tiles, rules[rule, _WORD + 2], TILE) & rules[rule, _BIT + 2]
                    fourth = load(tiles, rules[rule, _WORD + 3], TILE) & rules[rule, _BIT + 3]
                    # Three inputs pick one bit of a byte of rows, and the fourth picks the byte.
                    row = where(first, 0xAA, 0x55) & where(second, 0xCC, 0x33) & where(third, 0xF0, 0x0F)
                    rows = where(fourth, rules[rule, _HIGH_ROWS], rules[rule, _LOW_ROWS])
                    nodes = nodes | where(rows & row, rules[rule, _TARGET], 0)
                store(written, word * plane + lane, lanes, nodes)
