"""Reading deterministic and probabilistic gates as words, for brains that have no other kind.

A gate is three words: its inputs, its outputs (each four 16-bit places, the first lowest) and its table,
in which bit `4 * row + output` is set if the output is on. The first input is the row's lowest bit.
Whatever cannot affect a node is left out, so that most mutations leave these words as they were.

A probabilistic gate has 0 for that table, and then 16 rows of 16 bytes: the weights of its columns. Its
outputs are in the order of a column's bits.
"""

import numpy as np

from animat.brains._genes import Genes
from animat.brains._markov._genes import (
    CHANCE_TABLE_SITES,
    DETERMINISTIC,
    READ,
    SLOTS,
    WRITE,
    address,
    body_start,
    read_weights,
    slots_used,
)
from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.kernels import Array, Ragged, inline, jit
from animat.kernels.tiles import TILE, load, nonzero

GATE_WORDS = 3
WEIGHT_WORDS = CHANCE_TABLE_SITES // 8

_FIRST_OUTPUT = np.uint64(0x1111111111111111)
# For each input, the bits of the rows in which it is 0.
_ROWS_WHERE_OFF = np.array(
    [0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF], np.uint64
)


def read_gates(genes: Genes, layout: NodeLayout) -> tuple[Ragged, Array]:
    """The working gates of each genome, and how many of them are probabilistic."""
    gates, starts, draws = _read_gates(*genes, layout.places, layout.address_sites)
    return Ragged(gates, starts), draws


@jit
def _read_gates(genes: Array, starts: Array, places: Array, address_sites: int) -> tuple[Array, Array, Array]:
    gates = np.empty(
        (GATE_WORDS + WEIGHT_WORDS * (genes.shape[1] > CHANCE_TABLE_SITES)) * len(genes), np.uint64
    )
    gate_starts, draws = np.zeros(len(starts), np.int64), np.zeros(len(starts) - 1, np.int64)
    end = 0
    for genome in range(len(starts) - 1):
        for gene in range(starts[genome], starts[genome + 1]):
            inputs, outputs = _read_wiring(genes, gene, address_sites, places)
            if genes[gene, 0] == DETERMINISTIC:
                inputs, outputs, table = _simplified(inputs, outputs, truth_table(genes, gene, address_sites))
                if table:
                    end = _insert(gates, gate_starts[genome], end, inputs, outputs, table)
            elif outputs:
                end = _add_draw(gates, end, inputs, outputs, genes, gene, address_sites)
                draws[genome] += 1
        gate_starts[genome + 1] = end
    return gates[:end], gate_starts, draws


@inline
def next_gate(gates: Array, gate: int) -> int:
    return gate + GATE_WORDS + (0 if gates[gate + 2] else WEIGHT_WORDS)


@inline
def place(places: np.uint64, slot: int) -> int:
    return int(np.int64(places) >> (16 * slot) & 0xFFFF)


@inline
def truth_table(genes: Array, gene: int, address_sites: int) -> np.uint64:
    table: np.uint64 = nonzero(load(genes, gene * genes.shape[1] + body_start(address_sites), TILE) & 1)
    return table


@inline
def _read_wiring(genes: Array, gene: int, address_sites: int, places: Array) -> tuple[np.uint64, np.uint64]:
    inputs, outputs = slots_used(genes, gene, READ), slots_used(genes, gene, WRITE)
    sources = targets = np.uint64(0)
    for slot in range(SLOTS):
        source = places[READ, address(genes, gene, READ, slot, address_sites)] * (slot < inputs)
        target = places[WRITE, address(genes, gene, WRITE, slot, address_sites)] * (slot < outputs)
        sources |= np.uint64(source) << np.uint64(16 * slot)
        targets |= np.uint64(target) << np.uint64(16 * slot)
    return sources, targets


@jit
def _add_draw(
    gates: Array, end: int, inputs: np.uint64, outputs: np.uint64, genes: Array, gene: int, address_sites: int
) -> int:
    count, by_bit = slots_used(genes, gene, WRITE), np.uint64(0)
    for slot in range(count):
        by_bit = by_bit << np.uint64(16) | np.uint64(place(outputs, slot))
    words = gates[end : end + GATE_WORDS + WEIGHT_WORDS]
    words.fill(0)
    words[0], words[1] = inputs, by_bit
    body, rows = genes[gene, body_start(address_sites) :], 1 << slots_used(genes, gene, READ)
    read_weights(words[GATE_WORDS:].view(np.uint8), body, rows, 1 << count)
    return end + len(words)


@inline
def _simplified(
    sources: np.uint64, targets: np.uint64, table: np.uint64
) -> tuple[np.uint64, np.uint64, np.uint64]:
    for slot in range(SLOTS):
        if place(sources, slot) == NOWHERE:
            table = _with_input_off(table, slot)
        if place(targets, slot) == NOWHERE:
            table &= ~(_FIRST_OUTPUT << np.uint64(slot))
    for slot in range(SLOTS):
        other_slots = ~(np.uint64(0xFFFF) << np.uint64(16 * slot))
        if table == _with_input_off(table, slot):
            sources &= other_slots
        if not table & (_FIRST_OUTPUT << np.uint64(slot)):
            targets &= other_slots
    return sources, targets, table


@inline
def _with_input_off(table: np.uint64, slot: int) -> np.uint64:
    """The table that ignores one input, and answers as if it were 0."""
    rows: np.uint64 = table & _ROWS_WHERE_OFF[slot]
    return rows | rows << np.uint64(4 << slot)


@inline
def _insert(
    gates: Array, start: int, end: int, inputs: np.uint64, outputs: np.uint64, table: np.uint64
) -> int:
    """Add a gate unless the network has its twin, and return where the network now ends."""
    gate = start
    while gate < end:
        if gates[gate + 2] == table and gates[gate] == inputs and gates[gate + 1] == outputs:
            return end
        gate = next_gate(gates, gate)
    gates[end], gates[end + 1], gates[end + 2] = inputs, outputs, table
    return end + GATE_WORDS
