"""Reading deterministic gates as words, for brains that have no other kind.

A gate is three words: its inputs, its outputs (each four 16-bit places, the first lowest) and its table,
in which bit `4 * row + output` is set if the output is on. The first input is the row's lowest bit.
Whatever cannot affect a node is left out, so that most mutations leave these words as they were.
"""

import numpy as np

from animat.brains._genes import Genes
from animat.brains._markov._genes import READ, SLOTS, WRITE, address, body_start, slots_used
from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.kernels import Array, Ragged, inline, jit
from animat.kernels.tiles import TILE, load, nonzero

GATE_WORDS = 3

_FIRST_OUTPUT = np.uint64(0x1111111111111111)
# For each input, the bits of the rows in which it is 0.
_ROWS_WHERE_OFF = np.array(
    [0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF], np.uint64
)


def read_gates(genes: Genes, layout: NodeLayout) -> Ragged:
    """The working gates of each genome."""
    return Ragged(*_read_gates(*genes, layout.places, layout.address_sites))


@jit
def _read_gates(genes: Array, starts: Array, places: Array, address_sites: int) -> tuple[Array, Array]:
    gates = np.empty(GATE_WORDS * len(genes), np.uint64)
    gate_starts = np.zeros(len(starts), np.int64)
    end = 0
    for genome in range(len(starts) - 1):
        for gene in range(starts[genome], starts[genome + 1]):
            inputs, outputs, table = _read_gate(genes, gene, address_sites, places)
            if table:
                end = _insert(gates, gate_starts[genome], end, inputs, outputs, table)
        gate_starts[genome + 1] = end
    return gates[:end], gate_starts


@inline
def truth_table(genes: Array, gene: int, address_sites: int) -> np.uint64:
    table: np.uint64 = nonzero(load(genes, gene * genes.shape[1] + body_start(address_sites), TILE) & 1)
    return table


@inline
def _read_gate(
    genes: Array, gene: int, address_sites: int, places: Array
) -> tuple[np.uint64, np.uint64, np.uint64]:
    table = truth_table(genes, gene, address_sites)
    inputs, outputs = slots_used(genes, gene, READ), slots_used(genes, gene, WRITE)
    sources = targets = np.uint64(0)
    for slot in range(SLOTS):
        source = places[READ, address(genes, gene, READ, slot, address_sites)] * (slot < inputs)
        target = places[WRITE, address(genes, gene, WRITE, slot, address_sites)] * (slot < outputs)
        sources |= np.uint64(source) << np.uint64(16 * slot)
        targets |= np.uint64(target) << np.uint64(16 * slot)
        if source == NOWHERE:
            table = _with_input_off(table, slot)
        if target == NOWHERE:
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
    for gate in range(start, end, GATE_WORDS):
        if gates[gate + 2] == table and gates[gate] == inputs and gates[gate + 1] == outputs:
            return end
    gates[end], gates[end + 1], gates[end + 2] = inputs, outputs, table
    return end + GATE_WORDS
