"""How genes become a tree (figure 3.5).

A gene begins with the codon, a site for its operation and two for its place, a number from 0 to 1. The first
gene is the root. A node's left branch takes the lower half of its range of places, the middle included, and
its right branch the rest. A later gene follows its place down until it finds a branch with no node.
"""

from abc import abstractmethod

from pydantic import Field

from animat.brains._gene_brain import GeneBrain
from animat.brains._genes import Genes, whole_number
from animat.brains._programs import Programs
from animat.genomes import Encoding, Genomes
from animat.kernels import Array, jit

CODON = 42
OPERATION, _PLACE, BODY = 2, 3, 5
LEFT, RIGHT = 0, 1
NO_NODE = -1

LOGIC_NAMES = (
    *("false", "nor", "R and not L", "not L", "L and not R", "not R", "xor", "nand"),
    *("and", "xnor", "R is on", "R or not L", "L is on", "L or not R", "or", "true"),
)

_LAST_PLACE = 256**2 - 1


class TreeBrain(GeneBrain):
    seeded_genes: int = Field(64, ge=0, le=10_000)
    """Start codons written into each founder's random genome. With few, evolution seldom gets going."""

    def encoding(self, sensors: int, actions: int) -> Encoding:
        return self.genome.encoding((CODON,) * self.seeded_genes)

    @abstractmethod
    def build(self, genes: Genes, sensors: int, actions: int) -> Programs: ...

    def links(self, genomes: Genomes, sensors: int, actions: int) -> Array:
        return self.build(self.genes(genomes, sensors, actions), sensors, actions).links()


@jit
def grow(genes: Array, gene: int, root: int, branches: Array) -> int:
    """Add a gene's node to a tree, and return the root. `branches[gene, side]` is the gene on that side."""
    branches[gene, LEFT] = branches[gene, RIGHT] = NO_NODE
    if root == NO_NODE:
        return gene
    node, place = root, whole_number(genes, gene, _PLACE, 2)
    while True:
        # The place is stretched as the range is halved, so that no depth runs out of precision.
        side = RIGHT if 2 * place > _LAST_PLACE else LEFT
        place = 2 * place - side * _LAST_PLACE
        if branches[node, side] == NO_NODE:
            branches[node, side] = gene
            return root
        node = branches[node, side]
