"""Which nodes the gates read and write, as their genes have it."""

import numpy as np

from animat.brains._markov._genes import FEEDBACK, READ, SIGNALS, WRITE, address, signal_address, slots_used
from animat.brains._markov._nodes import NOWHERE
from animat.kernels import Array, jit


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
