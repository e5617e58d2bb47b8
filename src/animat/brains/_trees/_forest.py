"""GP-Forest: a tree for each action and each hidden node (section 3.3.8)."""

from typing import Literal

import numpy as np

from animat.brains._brain import Gate
from animat.brains._genes import Genes, find_genes, whole_number
from animat.brains._programs import Programs, operations as op
from animat.brains._programs.code import ZERO, emit, emit_logic, finish, new_draft
from animat.brains._programs.operations import as_constant
from animat.brains._trees._growth import (
    BODY,
    CODON,
    LEFT,
    LOGIC_NAMES,
    NO_NODE,
    OPERATION,
    RIGHT,
    TreeBrain,
    grow,
)
from animat.genomes import Genomes, signed
from animat.kernels import Array, inline, jit

# Two sites choose the tree. Then each branch has a default: a site for its kind, and two for its value.
_TREE, _DEFAULTS, _DEFAULT_SITES = BODY, BODY + 2, 3
_GENE_SITES = _DEFAULTS + 2 * _DEFAULT_SITES

# Table 3.1, in its order; the 16 Boolean functions follow.
_NOTHING, _LEFT, _RIGHT, _AT_LEAST = -1, -2, -3, -4
_OPERATIONS = np.array(
    [
        *(_NOTHING, _LEFT, _RIGHT, op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE),
        *(op.EQUAL, op.UNEQUAL, op.AT_MOST, _AT_LEAST, op.LESS),
    ]
)
_NAMES = (
    *("zero", "left", "right", "add", "subtract", "multiply", "divide"),
    *("equal", "unequal", "at most", "at least", "less"),
    *LOGIC_NAMES,
)
_ROWS_PER_GENE = 5


class GPForest(TreeBrain):
    """A tree for each action and each hidden node, whose leaves are constants, sensors and hidden nodes."""

    kind: Literal["gp-forest"] = "gp-forest"

    def genes(self, genomes: Genomes, sensors: int, actions: int) -> Genes:
        return find_genes(genomes, {CODON: _GENE_SITES})

    def build(self, genes: Genes, sensors: int, actions: int) -> Programs:
        sizes = sensors, actions, self.hidden
        return Programs.of(*_translate(*genes, *sizes), sizes)

    def list_gates(self, genome: Genomes, sensors: int, actions: int) -> list[Gate]:
        """A gate is a node of a tree. Its inputs are its own leaves, and its output is its tree's."""
        genes = self.genes(genome, sensors, actions).sites
        roots, branches = [NO_NODE] * (actions + self.hidden), np.empty((len(genes), 2), np.int64)
        trees = [_tree_of(genes, gene, len(roots)) for gene in range(len(genes))]
        for gene, tree in enumerate(trees):
            roots[tree] = grow(genes, gene, roots[tree], branches)
        gates = []
        for gene, tree in enumerate(trees):
            bare = (side for side in (LEFT, RIGHT) if branches[gene, side] == NO_NODE)
            leaves = {_leaf(genes, gene, side, sensors, actions, self.hidden) for side in bare} - {NO_NODE}
            gates.append(
                Gate(_NAMES[genes[gene, OPERATION] % len(_NAMES)], tuple(sorted(leaves)), (sensors + tree,))
            )
        return gates


@jit
def _tree_of(genes: Array, gene: int, trees: int) -> int:
    return whole_number(genes, gene, _TREE, 2) % trees


@jit
def _leaf(genes: Array, gene: int, side: int, sensors: int, actions: int, hidden: int) -> int:
    """The node that a branch reads by default, or `NO_NODE` if its default is a constant."""
    default = _DEFAULTS + side * _DEFAULT_SITES
    if not (genes[gene, default] % 2 and sensors + hidden):
        return NO_NODE
    node = whole_number(genes, gene, default + 1, 2) % (sensors + hidden)
    return node + actions * (node >= sensors)


@jit
def _translate(genes: Array, starts: Array, sensors: int, actions: int, hidden: int) -> tuple[Array, Array]:
    draft = new_draft(sensors, actions + hidden, starts, _ROWS_PER_GENE)
    code, code_starts = np.empty(32 * len(genes), np.int32), np.zeros(len(starts), np.int64)
    branches, values = np.empty((len(genes), 2), np.int64), np.empty(len(genes), np.int64)
    roots, operands = np.empty(actions + hidden, np.int64), np.empty(2, np.int64)
    for genome in range(len(starts) - 1):
        roots[:] = NO_NODE
        for gene in range(starts[genome], starts[genome + 1]):
            tree = _tree_of(genes, gene, len(roots))
            roots[tree] = grow(genes, gene, roots[tree], branches)
        # A node's branches are later genes, so going backwards meets them first.
        for gene in range(starts[genome + 1] - 1, starts[genome] - 1, -1):
            for side in range(2):
                if branches[gene, side] != NO_NODE:
                    operands[side] = values[branches[gene, side]]
                    continue
                node = _leaf(genes, gene, side, sensors, actions, hidden)
                if node != NO_NODE:
                    operands[side] = 1 + node
                else:
                    constant = as_constant(signed(genes[gene, _DEFAULTS + side * _DEFAULT_SITES + 1]))
                    operands[side] = emit(draft, op.CONSTANT, ZERO, ZERO, constant)
            values[gene] = _emit_node(draft, genes[gene, OPERATION], operands[LEFT], operands[RIGHT])
        for tree, root in enumerate(roots):
            roots[tree] = ZERO if root == NO_NODE else values[root]
        code, code_starts[genome + 1] = finish(draft, roots, code, code_starts[genome])
    return code, code_starts


@inline
def _emit_node(draft: Array, site: int, left: int, right: int) -> int:
    number = site % (len(_OPERATIONS) + 16)
    if number >= len(_OPERATIONS):
        return emit_logic(draft, number - len(_OPERATIONS), left, right)
    operation = _OPERATIONS[number]
    if operation == _AT_LEAST:
        return emit(draft, op.AT_MOST, right, left, 0)
    if operation < 0:
        return left if operation == _LEFT else right if operation == _RIGHT else ZERO
    return emit(draft, operation, left, right, 0)
