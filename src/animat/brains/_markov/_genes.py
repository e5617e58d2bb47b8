"""Finding the genes of a genome, and reading each as a gate.

A gene is the start codon, the number of inputs, the number of outputs, four input addresses, four output
addresses and a table of 16 rows by 4 outputs.

A gate is three words: its inputs, its outputs (each four 16-bit places, the first lowest) and its table,
in which bit `4 * row + output` is set if the output is on. The first input is the row's lowest bit.
Whatever cannot affect a node is left out, so that most mutations leave these words as they were.
"""

import numpy as np

from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.genomes import Genomes
from animat.kernels import Array, Ragged, jit
from animat.kernels.tiles import TILE, copy_bytes, load, lowest_bit, nonzero

DETERMINISTIC_CODON = 43
GATE_WORDS = 3

_TABLE_SITES = 64
_FIRST_OUTPUT = np.uint64(0x1111111111111111)
# For each input, the bits of the rows in which it is 0.
_ROWS_WHERE_OFF = np.array(
    [0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF], np.uint64
)


def read_gates(genomes: Genomes, layout: NodeLayout, wrap: bool) -> tuple[Ragged, Array]:
    """The working gates of each genome, and how many genes it has."""
    gates, starts, genes = _read_gates(genomes.values, genomes.starts, layout.reads, layout.writes, wrap)
    return Ragged(gates, starts), genes


@jit
def _read_gates(
    sites: Array, starts: Array, reads: Array, writes: Array, wrap: bool
) -> tuple[Array, Array, Array]:
    genomes = len(starts) - 1
    address_sites = 1 if len(reads) == 256 else 2
    gene = np.empty(4 + 8 * address_sites + _TABLE_SITES, np.uint8)
    longest = 0
    for genome in range(genomes):
        longest = max(longest, starts[genome + 1] - starts[genome])
    codons = np.empty(longest, np.int64)
    gates = np.empty(8 * GATE_WORDS * genomes, np.uint64)
    gate_starts = np.zeros(genomes + 1, np.int64)
    genes = np.zeros(genomes, np.int64)

    end = 0
    for genome in range(genomes):
        start, length = starts[genome], starts[genome + 1] - starts[genome]
        # Without wrapping, MABE also drops a gene that ends on the last site.
        found = _find_codons(sites, start, length, length if wrap else length - len(gene), codons)
        if end + GATE_WORDS * found > len(gates):
            gates = _enlarged(gates, 2 * (end + GATE_WORDS * found))
        for number in range(found):
            position, copied = codons[number], 0
            while copied < len(gene):
                stretch = min(len(gene) - copied, length - position)
                copy_bytes(gene, copied, sites, start + position, stretch)
                position, copied = 0, copied + stretch
            inputs, outputs, table = _read_gate(gene, address_sites, reads, writes)
            if table:
                end = _insert(gates, gate_starts[genome], end, inputs, outputs, table)
        genes[genome] = found
        gate_starts[genome + 1] = end
    return gates[:end], gate_starts, genes


@jit
def _find_codons(sites: Array, start: int, length: int, stop: int, codons: Array) -> int:
    """List the start codons that begin before `stop`, and return how many there are."""
    found = 0
    pairs = min(stop, length - 1)
    for position in range(0, pairs, TILE):
        first = load(sites, start + position, pairs - position)
        second = load(sites, start + position + 1, pairs - position)
        hits = nonzero((first == DETERMINISTIC_CODON) & (second == 255 - DETERMINISTIC_CODON))
        while hits:
            codons[found] = position + lowest_bit(hits)
            found += 1
            hits &= hits - np.uint64(1)
    last, first_site = sites[start + length - 1], sites[start]
    if stop == length and last == DETERMINISTIC_CODON and first_site == 255 - DETERMINISTIC_CODON:
        codons[found] = length - 1
        found += 1
    return found


@jit
def _read_gate(
    gene: Array, address_sites: int, reads: Array, writes: Array
) -> tuple[np.uint64, np.uint64, np.uint64]:
    table = nonzero(load(gene, len(gene) - _TABLE_SITES, TILE) & 1)
    sources = targets = np.uint64(0)
    for slot in range(4):
        source = reads[_address(gene, slot, address_sites)] if slot <= gene[2] % 4 else NOWHERE
        target = writes[_address(gene, 4 + slot, address_sites)] if slot <= gene[3] % 4 else NOWHERE
        sources |= np.uint64(source) << np.uint64(16 * slot)
        targets |= np.uint64(target) << np.uint64(16 * slot)
        if source == NOWHERE:
            table = _with_input_off(table, slot)
        if target == NOWHERE:
            table &= ~(_FIRST_OUTPUT << np.uint64(slot))
    for slot in range(4):
        other_slots = ~(np.uint64(0xFFFF) << np.uint64(16 * slot))
        if table == _with_input_off(table, slot):
            sources &= other_slots
        if not table & (_FIRST_OUTPUT << np.uint64(slot)):
            targets &= other_slots
    return sources, targets, table


@jit
def _address(gene: Array, slot: int, address_sites: int) -> int:
    first = 4 + slot * address_sites
    return int(gene[first] if address_sites == 1 else 256 * gene[first] + gene[first + 1])


@jit
def _with_input_off(table: np.uint64, slot: int) -> np.uint64:
    """The table that ignores one input, and answers as if it were 0."""
    rows: np.uint64 = table & _ROWS_WHERE_OFF[slot]
    return rows | rows << np.uint64(4 << slot)


@jit
def _insert(
    gates: Array, start: int, end: int, inputs: np.uint64, outputs: np.uint64, table: np.uint64
) -> int:
    """Add a gate unless the network has its twin, and return where the network now ends."""
    for gate in range(start, end, GATE_WORDS):
        if gates[gate + 2] == table and gates[gate] == inputs and gates[gate + 1] == outputs:
            return end
    gates[end], gates[end + 1], gates[end + 2] = inputs, outputs, table
    return end + GATE_WORDS


@jit
def _enlarged(words: Array, size: int) -> Array:
    larger = np.empty(size, np.uint64)
    for index, word in enumerate(words):
        larger[index] = word
    return larger
