"""Which nodes the gates read and write, as their genes have it."""

import numpy as np

from animat.brains._brain import Gate
from animat.brains._markov._genes import (
    CHANCE_TABLE_SITES,
    DETERMINISTIC,
    FEEDBACK,
    GATE_KINDS,
    PROBABILISTIC,
    READ,
    SIGNALS,
    SLOTS,
    WRITE,
    address,
    body_start,
    read_weights,
    signal_address,
    slots_used,
)
from animat.brains._markov._nodes import NOWHERE, NodeLayout
from animat.brains._markov._tables import truth_table
from animat.kernels import Array, jit

_KIND_NAMES = {kind.codon: name for name, kind in GATE_KINDS.items()}


def read_gate(genes: Array, gene: int, layout: NodeLayout) -> Gate:
    codon, sites = genes[gene, 0], layout.address_sites
    reads, writes = (
        [address(genes, gene, side, slot, sites) for slot in range(slots_used(genes, gene, side))]
        for side in (READ, WRITE)
    )
    reads += [signal_address(genes, gene, signal, sites) for signal in range(SIGNALS * (codon == FEEDBACK))]
    sources, targets = layout.nodes[READ, reads], layout.nodes[WRITE, writes]
    inputs, outputs = (np.unique(nodes[nodes != NOWHERE]) for nodes in (sources, targets))
    table = None
    if codon in (DETERMINISTIC, PROBABILISTIC):
        chances = _chances(genes, gene, sites)[_translated(inputs, sources)]
        table = chances @ np.eye(1 << len(outputs))[_translated(targets, outputs)]
    return Gate(_KIND_NAMES[codon], tuple((inputs - 1).tolist()), tuple((outputs - 1).tolist()), table)


def _translated(nodes: Array, others: Array) -> Array:
    """For each state of some nodes, that of a second list, in which a node is on if it is on in the first."""
    on = np.arange(1 << len(nodes))[:, None] >> np.arange(len(nodes)) & 1
    return np.asarray((on @ (nodes[:, None] == others) > 0) @ (1 << np.arange(len(others))))


@jit
def _chances(genes: Array, gene: int, address_sites: int) -> Array:
    """`[row, column]`, where the first input and the first output are the lowest bits."""
    outputs = slots_used(genes, gene, WRITE)
    rows, columns = 1 << slots_used(genes, gene, READ), 1 << outputs
    chances, weights = np.zeros((rows, columns)), np.zeros(CHANCE_TABLE_SITES, np.uint8)
    if genes[gene, 0] == DETERMINISTIC:
        table = np.int64(truth_table(genes, gene, address_sites))
        for row in range(rows):
            chances[row, table >> SLOTS * row & columns - 1] = 1
        return chances
    read_weights(weights, genes[gene, body_start(address_sites) :], rows, columns)
    for row in range(rows):
        total = weights[16 * row : 16 * row + columns].sum()
        for column in range(columns):
            mirrored = 0
            for bit in range(outputs):
                mirrored = 2 * mirrored + (column >> bit & 1)
            chances[row, mirrored] = weights[16 * row + column] / total
    return chances


@jit
def gate_links(genes: Array, starts: Array, nodes: Array, address_sites: int, count: int) -> Array:
    """`[genome, source, target]` over `count` nodes, which `nodes` numbers from 1."""
    links = np.zeros((len(starts) - 1, count, count), np.bool_)
    for genome in range(len(links)):
        for gene in range(starts[genome], starts[genome + 1]):
            inputs = slots_used(genes, gene, READ)
            for slot in range(inputs + SIGNALS * (genes[gene, 0] == FEEDBACK)):
                if slot < inputs:
                    source = nodes[READ, address(genes, gene, READ, slot, address_sites)]
                else:
                    source = nodes[READ, signal_address(genes, gene, slot - inputs, address_sites)]
                for output in range(slots_used(genes, gene, WRITE)):
                    target = nodes[WRITE, address(genes, gene, WRITE, output, address_sites)]
                    if source != NOWHERE and target != NOWHERE:
                        links[genome, source - 1, target - 1] = True
    return links
