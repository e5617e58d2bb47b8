"""How the gene of each kind of gate is laid out.

Every gene is the start codon, the number of inputs, the number of outputs, four input addresses and four
output addresses. Its body follows; docs/brains.md lists them.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from animat.brains._genes import whole_number
from animat.kernels import Array, apart, jit

PROBABILISTIC, DETERMINISTIC, GP, ANN, NEAT, FEEDBACK = 42, 43, 46, 56, 57, 58

SLOTS = 4
READ, WRITE = 0, 1
TRUTH_TABLE_SITES = 64

# For each bit of a row's or a column's number, the numbers that have it.
NUMBERS_WITH_BIT = np.array([0xAAAA, 0xCCCC, 0xF0F0, 0xFF00])

CHANCE_TABLE_SITES = 256
FEEDBACK_SITES = CHANCE_TABLE_SITES + 8
SIGNALS = 2


class GateKind(NamedTuple):
    codon: int
    body_sites: int
    real: bool = False
    seeded: int = 3
    addresses: int = 2 * SLOTS


GATE_KINDS = {
    "deterministic": GateKind(DETERMINISTIC, TRUTH_TABLE_SITES, seeded=6),
    "probabilistic": GateKind(PROBABILISTIC, CHANCE_TABLE_SITES),
    "gp": GateKind(GP, 1 + SLOTS, real=True),
    "ann": GateKind(ANN, SLOTS * (1 + SLOTS), real=True),
    "neat": GateKind(NEAT, 1 + SLOTS, real=True),
    "feedback": GateKind(FEEDBACK, FEEDBACK_SITES, addresses=2 * SLOTS + SIGNALS),
}


def gene_lengths(gates: Iterable[str], address_sites: int) -> dict[int, int]:
    """The sites in each kind of gene, by its codon."""
    kinds = (GATE_KINDS[name] for name in gates)
    return {kind.codon: 4 + kind.addresses * address_sites + kind.body_sites for kind in kinds}


def silenced(genes: Array, gene: int, address_sites: int) -> Array:
    """The genes, where one table of chances always gives its first column, and learns nothing."""
    genes, first = genes.copy(), body_start(address_sites)
    genes[gene, first : first + FEEDBACK_SITES] = 0
    genes[gene, first : first + CHANCE_TABLE_SITES : 16] = 1
    return genes


@jit
def body_start(address_sites: int) -> int:
    return 4 + 2 * SLOTS * address_sites


@jit
def slots_used(genes: Array, gene: int, side: int) -> int:
    """How many nodes a gate reads, or writes."""
    return int(1 + np.int64(genes[gene, 2 + side]) % SLOTS)


@jit
def address(genes: Array, gene: int, side: int, slot: int, address_sites: int) -> int:
    return whole_number(genes, gene, 4 + (SLOTS * side + slot) * address_sites, address_sites)


@jit
def signal_address(genes: Array, gene: int, signal: int, address_sites: int) -> int:
    """Where a feedback gate reads its reward, or its punishment."""
    first = body_start(address_sites) + FEEDBACK_SITES + signal * address_sites
    return whole_number(genes, gene, first, address_sites)


@apart
def read_weights(weights: Array, body: Array, rows: int, columns: int) -> None:
    """Copy the part of a table of chances that is used into 16 by 16 zeros. A row of zeros becomes ones."""
    for row in range(0, 16 * rows, 16):
        total = 0
        for site in range(row, row + columns):
            total += body[np.uint64(site)]
        for site in range(row, row + columns):
            weights[np.uint64(site)] = body[np.uint64(site)] if total else 1


@jit
def truth_column(table: np.uint64, output: int) -> int:
    """One output's answers, a bit for each row, from a table that has them at `4 * row + output`."""
    column = np.int64(0)
    for row in range(16):
        column |= (np.int64(table) >> (SLOTS * row + output) & 1) << row
    return int(column)
