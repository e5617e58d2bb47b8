"""GP-Vector: one tree of operations on the whole vector of nodes (section 3.3.9)."""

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

# Two sites each for i and j, one for the kind of each branch's default, then each branch's constant vector.
_POINTS, _KINDS, _CONSTANTS = BODY, BODY + 4, BODY + 6

# Table 3.2, in its order. The same follow as point forms, and then the 16 Boolean functions.
_NEGATE = -1
_OPERATIONS = np.array(
    [
        *(op.ADD, op.SUBTRACT, op.MULTIPLY, op.DIVIDE, op.SIN, op.COS, op.TANH),
        *(op.MINIMUM, op.MAXIMUM, op.MEAN, op.ABSOLUTE, _NEGATE),
    ]
)
_COUNT = len(_OPERATIONS)
_WHOLE_NAMES = (
    "add",
    "subtract",
    "multiply",
    "divide",
    "sin",
    "cos",
    "tanh",
    "min",
    "max",
    "mean",
    "abs",
    "negate",
)
_NAMES = *_WHOLE_NAMES, *(f"point {name}" for name in (*_WHOLE_NAMES, *LOGIC_NAMES))


class GPVector(TreeBrain):
    """One tree that maps the vector of sensors, actions and hidden nodes to the next.

    Its leaves are that vector and constant ones. An operation acts on every element, or in its point form
    on element i of its left operand and element j of its right.
    """

    kind: Literal["gp-vector"] = "gp-vector"
    extremes: Literal["elementwise", "reduce"] = "elementwise"
    """MIN and MAX compare the two operands element by element, or give the extreme of the left one."""

    def genes(self, genomes: Genomes, sensors: int, actions: int) -> Genes:
        return find_genes(genomes, {CODON: _CONSTANTS + 2 * (sensors + actions + self.hidden)})

    def build(self, genes: Genes, sensors: int, actions: int) -> Programs:
        code = _translate(*genes, sensors, actions + self.hidden, self.extremes == "reduce")
        return Programs.of(*code, (sensors, actions, self.hidden))

    def list_gates(self, genome: Genomes, sensors: int, actions: int) -> list[Gate]:
        """A gate is a node of the tree. Its inputs and outputs are the elements that it takes and changes."""
        genes = self.genes(genome, sensors, actions).sites
        everything = tuple(range(sensors + actions + self.hidden))
        gates = []
        for gene in range(len(genes)):
            number, (i, j) = genes[gene, OPERATION] % len(_NAMES), _points(genes, gene, len(everything))
            nodes = (tuple(sorted({i, j})), (i,)) if number >= _COUNT else (everything, everything)
            gates.append(Gate(_NAMES[number], *nodes))
        return gates


@jit
def _points(genes: Array, gene: int, size: int) -> tuple[int, int]:
    return whole_number(genes, gene, _POINTS, 2) % size, whole_number(genes, gene, _POINTS + 2, 2) % size


@jit
def _translate(genes: Array, starts: Array, sensors: int, written: int, reduce: bool) -> tuple[Array, Array]:
    size = sensors + written
    draft = new_draft(sensors, written, starts, 3 * size + 3)
    code, code_starts = np.empty(128 * len(genes), np.int32), np.zeros(len(starts), np.int64)
    branches, values = np.empty((len(genes), 2), np.int64), np.empty((len(genes), size), np.int64)
    operands, results = np.empty((2, size), np.int64), np.empty(written, np.int64)
    for genome in range(len(starts) - 1):
        root = NO_NODE
        for gene in range(starts[genome], starts[genome + 1]):
            root = grow(genes, gene, root, branches)
        # A node's branches are later genes, so going backwards meets them first.
        for gene in range(starts[genome + 1] - 1, starts[genome] - 1, -1):
            for side in range(2):
                for node in range(size):
                    if branches[gene, side] != NO_NODE:
                        operands[side, node] = values[branches[gene, side], node]
                    elif genes[gene, _KINDS + side] % 2:
                        operands[side, node] = 1 + node
                    else:
                        constant = as_constant(signed(genes[gene, _CONSTANTS + side * size + node]))
                        operands[side, node] = emit(draft, op.CONSTANT, ZERO, ZERO, constant)
            _emit_node(draft, genes, gene, operands, reduce, values)
        for node in range(written):
            results[node] = ZERO if root == NO_NODE else values[root, sensors + node]
        code, code_starts[genome + 1] = finish(draft, results, code, code_starts[genome])
    return code, code_starts


@inline
def _emit_node(draft: Array, genes: Array, gene: int, operands: Array, reduce: bool, values: Array) -> None:
    size, number = operands.shape[1], genes[gene, OPERATION] % (2 * _COUNT + 16)
    i, j = _points(genes, gene, size)
    operation, point = _OPERATIONS[number % _COUNT], number >= _COUNT
    reduced = reduce and operation in (op.MINIMUM, op.MAXIMUM)
    extreme = operands[LEFT, 0]
    for node in range(1, size * reduced):
        extreme = emit(draft, operation, extreme, operands[LEFT, node], 0)
    for node in range(size):
        left, right = operands[LEFT, node], operands[RIGHT, j if point else node]
        if point and node != i:
            values[gene, node] = left
        elif number >= 2 * _COUNT:
            values[gene, node] = emit_logic(draft, number - 2 * _COUNT, left, right)
        elif reduced:
            values[gene, node] = extreme
        elif operation == _NEGATE:
            values[gene, node] = emit(draft, op.SUBTRACT, ZERO, left, 0)
        else:
            values[gene, node] = emit(draft, operation, left, ZERO if operation >= op.ABSOLUTE else right, 0)
