"""Running networks of logic gates, on a tile of cases at a time.

A gate is a few tables of 16 bytes. One for each half of a word that it reads gives some bits of its row, and
one for each word that it writes gives that row's outputs. A probabilistic gate draws a column in between.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from animat.brains._draws import LIMIT_TILES, choose, write_table
from animat.brains._markov._genes import SLOTS
from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.brains._markov._tables import GATE_WORDS, WEIGHT_WORDS, next_gate, place
from animat.kernels import Array, Ragged, inline, jit
from animat.kernels.lookups import look_up
from animat.kernels.streams import draw
from animat.kernels.tiles import REALS, TILE, aligned_zeros, full, load, store

# A gate's tables: those that it reads by, then those that it writes by.
_READS, _WRITES, _TABLES = 0, SLOTS, 2 * SLOTS
_CERTAIN = -1

# As truth tables. In the first, the outputs are the bits of the row's number.
_IDENTITY = np.uint64(0xFEDCBA9876543210)
_LOWEST_BITS = np.uint64(0x0101010101010101)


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
        layout, gates = networks.layout, networks.signatures
        words = layout.action_words + layout.memory_words
        written = aligned_zeros((words, len(keys), cases), np.uint8)
        tiles = aligned_zeros(((2 * layout.sensor_words + 3 * words) * TILE,), np.uint8)
        *listed, chances, chance_starts = _list_gates(
            gates.values, gates.starts, layout.sensor_words, words, networks.draws.sum()
        )
        # Passing arrays to a kernel takes time, so those for draws go only where there are some.
        chance = (keys, chances, chance_starts, np.empty(3 * TILE, np.uint8)) if len(chances) else None
        self._state: tuple[Any, ...] = written, tiles, *listed, chance
        self._actions, self.memory = written[: layout.action_words], written[layout.action_words :]
        self._steps = 0

    def set_memory(self, memory: Array) -> None:
        self.memory[:] = memory

    def step(self, sensors: Array, running: Array) -> Array:
        _step(sensors, running, self._steps, *self._state)
        self._steps += 1
        return self._actions


@jit
def _list_gates(
    gates: Array, starts: Array, sensor_words: int, words: int, draws: int
) -> tuple[Array, Array, Array, int, int, Array, Array]:
    """What `_step` takes from `tables` to `writes`; the tables of chances, and where each gate's is."""
    most = (len(gates) - draws * WEIGHT_WORDS) // GATE_WORDS
    tables, sites = np.zeros((most, _TABLES, 2), np.uint64), gates.view(np.uint8)
    offsets, gate_starts = np.zeros((most, _TABLES), np.uint32), np.zeros(len(starts), np.uint64)
    chances, chance_starts = np.empty(draws * (LIMIT_TILES + 16) * REALS, np.float32), np.full(most, _CERTAIN)
    first_written = _first_written(sensor_words, words)
    offsets[:, _WRITES:] = first_written * TILE
    listed = reads = writes = used = 0
    for agent in range(len(starts) - 1):
        gate = starts[agent]
        while gate < starts[agent + 1]:
            rows, own_reads, own_writes = 1, 0, 0
            for slot in range(SLOTS):
                source, target = place(gates[gate], slot), place(gates[gate + 1], slot)
                if source != NOWHERE:
                    table = _table_for(offsets, listed, _READS, own_reads, (source >> 2) - 2)
                    _add_column(tables, listed, _READS + table, _IDENTITY, source & 3, slot)
                    rows, own_reads = 2 << slot, max(own_reads, table + 1)
                if target != NOWHERE:
                    word = (target >> 3) - 1 - sensor_words
                    table = _table_for(offsets, listed, _WRITES, own_writes, first_written + word)
                    _add_column(
                        tables, listed, _WRITES + table, gates[gate + 2] or _IDENTITY, slot, target & 7
                    )
                    own_writes = max(own_writes, table + 1)
            if not gates[gate + 2]:
                write_table(chances, used, sites[8 * (gate + GATE_WORDS) :], rows)
                chance_starts[listed], used = used, used + (LIMIT_TILES + rows) * REALS
            reads, writes = max(reads, own_reads), max(writes, own_writes)
            gate, listed = next_gate(gates, gate), listed + 1
        gate_starts[agent + 1] = listed
    return tables, offsets, gate_starts, reads, writes, chances, chance_starts


@inline
def _first_written(sensor_words: int, words: int) -> int:
    """The halves of all words but that of zeros come first in the tiles, then the words being written."""
    return 2 * (sensor_words + words)


@inline
def _table_for(offsets: Array, gate: int, first: int, count: int, tile: int) -> int:
    """Which of a gate's `count` tables from `first` is for this tile. If none is, the next becomes it."""
    found = count
    for table in range(SLOTS - 1):
        found = table if (table < count) & (offsets[np.uint64(gate), first + table] == tile * TILE) else found
    offsets[np.uint64(gate), np.uint64(first + found)] = tile * TILE
    return found


@inline
def _add_column(tables: Array, gate: int, table: int, truth: np.uint64, output: int, bit: int) -> None:
    """Set one bit in the entries for those rows in which an output of a truth table is on."""
    for half in range(2):
        rows = truth >> np.uint64(32 * half + output) & np.uint64(0x11111111)
        rows = (rows | rows << np.uint64(16)) & np.uint64(0x0000FFFF0000FFFF)
        rows = (rows | rows << np.uint64(8)) & np.uint64(0x00FF00FF00FF00FF)
        rows = (rows | rows << np.uint64(4)) & _LOWEST_BITS
        tables[np.uint64(gate), np.uint64(table), half] |= rows << np.uint64(bit)


@jit
def _step(
    sensors: Array,
    running: Array,
    step: int,
    written: Array,
    tiles: Array,
    tables: Array,
    offsets: Array,
    gate_starts: Array,
    reads: int,
    writes: int,
    chance: tuple[Array, Array, Array, Array] | None,
) -> None:
    """All gates use `reads` and `writes` tables, as loops of one length are faster. The spare ones are 0."""
    words, agents, cases = written.shape
    plane, first_written = agents * cases, _first_written(len(sensors), words) * TILE
    for agent in running:
        for case in range(0, cases, TILE):
            lane, lanes, drawn = agent * cases + case, min(cases - case, TILE), 0
            for word in range(len(sensors)):
                _store_halves(tiles, word, sensors, word * plane + lane, lanes)
            for word in range(words):
                _store_halves(tiles, len(sensors) + word, written, word * plane + lane, lanes)
                store(tiles, first_written + word * TILE, TILE, full(0))
            if chance is not None:
                key = draw(draw(chance[0][agent], step), case)
            for gate in range(gate_starts[np.uint64(agent)], gate_starts[np.uint64(agent + 1)]):
                first, row = np.int64(gate) * _TABLES, full(0)
                for table in range(_READS, _READS + SLOTS):
                    if table < _READS + reads:
                        half = load(tiles, offsets[gate, table], TILE)
                        row = row | look_up(tables, 2 * (first + table), half)
                if chance is not None and chance[2][gate] != _CERTAIN:
                    row = choose(chance[1], chance[2][gate], row, lanes, draw(key, drawn), chance[3])
                    drawn += 1
                for table in range(_WRITES, _WRITES + SLOTS):
                    if table < _WRITES + writes:
                        at, on = offsets[gate, table], look_up(tables, 2 * (first + table), row)
                        store(tiles, at, TILE, load(tiles, at, TILE) | on)
            for word in range(words):
                store(written, word * plane + lane, lanes, load(tiles, first_written + word * TILE, TILE))


@inline
def _store_halves(tiles: Array, word: int, words: Array, start: int, lanes: int) -> None:
    bits = load(words, start, lanes)
    store(tiles, 2 * word * TILE, TILE, bits & 15)
    store(tiles, (2 * word + 1) * TILE, TILE, bits >> 4)
