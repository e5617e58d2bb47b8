"""Plain versions of the brains with real values, written from their definitions, one node at a time.

Arithmetic is in single floats, so that comparisons inside a tree come out as they do in the engine.
"""

import functools
import itertools
import math
from fractions import Fraction

import numpy as np

CODONS = {"probabilistic": 42, "deterministic": 43, "gp": 46, "ann": 56, "neat": 57, "feedback": 58}
GENE_LENGTHS = {42: 268, 43: 76, 46: 17, 56: 32, 57: 17, 58: 278}


def single(value):
    with np.errstate(over="ignore"):
        rounded = float(np.float32(value))
    return rounded if math.isfinite(rounded) else 0.0


def real(site):
    return single(2 * site / 255 - 1)


def divide(left, right):
    return left / right if right else 0.0


def logic(table, left, right):
    return float(table >> (2 * (left > 0) + (right > 0)) & 1)


def genome_with(rng, length, codons):
    genome = rng.integers(0, 256, length).astype(np.uint8)
    for codon in codons:
        start = rng.integers(length)
        genome[start], genome[(start + 1) % length] = codon, 255 - codon
    return genome


def genes(genome, lengths, wrap=True):
    genome = list(map(int, genome))
    for start, codon in enumerate(genome):
        if codon in lengths and genome[(start + 1) % len(genome)] == 255 - codon:
            if not wrap and start + lengths[codon] >= len(genome):
                return
            yield [genome[(start + offset) % len(genome)] for offset in range(lengths[codon])]


class Gate:
    def __init__(self, gene, nodes):
        self.codon, self.body = gene[0], gene[12:]
        self.inputs = [site % nodes for site in gene[4:8]][: 1 + gene[2] % 4]
        self.outputs = [site % nodes for site in gene[8:12]][: 1 + gene[3] % 4]
        if self.codon in (42, 58):
            rows = [self.body[16 * row :][: 2 ** len(self.outputs)] for row in range(2 ** len(self.inputs))]
            self.table = [[site / sum(row) if sum(row) else 1 / len(row) for site in row] for row in rows]
        if self.codon == 58:
            self.depths = [site % 4 for site in self.body[256:258]]
            self.levels = [[site / 255 for site in self.body[first : first + 3]] for first in (258, 261)]
            self.signals, self.choices = [site % nodes for site in self.body[264:266]], []

    def __call__(self, current, uniform):
        x, body, count = [current[node] for node in self.inputs], self.body, len(self.outputs)
        row = sum((value > 0) << bit for bit, value in enumerate(x))
        if self.codon == 43:
            return [body[4 * row + output] % 2 for output in range(count)]
        if self.codon == 46:
            return [self.gp(x, output) for output in range(count)]
        if self.codon == 56:
            return [neuron(real(body[5 * output]), body[5 * output + 1 :], x) for output in range(count)]
        if self.codon == 57:
            functions = float, math.sin, math.cos, abs, lambda value: math.exp(-value * value)
            return [functions[body[0] % 5](neuron(0, body[1:], x))] * count
        if self.codon == 58:
            self.learn(current, uniform)
        left, column = uniform(), 0
        while left > self.table[row][column] and column < 2**count - 1:
            left, column = left - self.table[row][column], column + 1
        if self.codon == 58:
            self.choices.insert(0, (row, column))
        return [column >> (count - 1 - output) & 1 for output in range(count)]

    def gp(self, x, output):
        operation, own = self.body[0] % 9, x[output % len(x)]
        folds = {1: float.__add__, 2: float.__sub__, 3: float.__mul__, 4: divide}
        if operation in folds:
            return functools.reduce(lambda a, b: single(folds[operation](a, b)), map(float, x))
        return {
            0: real(self.body[1 + output]),
            5: math.sin(own),
            6: math.cos(own),
            7: math.log(own) if own > 0 else 0,
            8: single(math.exp(min(own, 700))),
        }[operation]

    def learn(self, current, uniform):
        for sign, node, depth, levels in zip((1, -1), self.signals, self.depths, self.levels, strict=True):
            for (row, column), level in zip(
                self.choices[: depth * (current[node] > 0)], levels, strict=False
            ):
                changed = self.table[row][column] + sign * uniform() * level
                self.table[row][column] = changed if sign > 0 else max(changed, 0.001)
        self.table = [[entry / sum(row) for entry in row] for row in self.table]


def neuron(total, weights, inputs):
    for weight, value in zip(weights, inputs, strict=False):
        total = single(total + real(weight) * value)
    return math.tanh(total)


def markov(brain, genome, sensors, actions, uniform=None):
    """A function from all the nodes to the next actions and hidden nodes."""
    lengths = {CODONS[name]: GENE_LENGTHS[CODONS[name]] for name in brain.gates}
    found, nodes = list(genes(genome, lengths, brain.wrap_genes)), sensors + actions + brain.hidden
    gates = [Gate(gene, nodes) for gene in found]

    def update(nodes):
        current, new = list(nodes), [0] * len(nodes)
        if not brain.outputs_readable:
            current[sensors : sensors + actions] = [0] * actions
        for gate in gates:
            for node, value in zip(gate.outputs, gate(current, uniform), strict=True):
                new[node] = single(new[node] + value)
        return new[sensors:]

    def reset():
        gates[:] = [Gate(gene, nodes) for gene in found]

    update.gates, update.reset = gates, reset
    return update


class Node:
    """A node of a tree, which owns a range of places."""

    def __init__(self, gene, low=Fraction(0), high=Fraction(1)):
        self.gene, self.ranges, self.branches = (
            gene,
            [(low, (low + high) / 2), ((low + high) / 2, high)],
            [None, None],
        )

    def add(self, gene):
        side = int(Fraction(256 * gene[3] + gene[4], 65_535) > self.ranges[0][1])
        if self.branches[side]:
            self.branches[side].add(gene)
        else:
            self.branches[side] = Node(gene, *self.ranges[side])


def tree_of(genes):
    root = Node(genes[0]) if genes else None
    for gene in genes[1:]:
        root.add(gene)
    return root


FOREST_OPERATIONS = [
    lambda a, b: 0,
    lambda a, b: a,
    lambda a, b: b,
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    divide,
    lambda a, b: a == b,
    lambda a, b: a != b,
    lambda a, b: a <= b,
    lambda a, b: a >= b,
    lambda a, b: a < b,
    *(functools.partial(logic, table) for table in range(16)),
]


def forest(brain, genome, sensors, actions):
    found, count = list(genes(genome, {42: 13})), actions + brain.hidden
    trees = [
        tree_of([gene for gene in found if (256 * gene[5] + gene[6]) % count == tree])
        for tree in range(count)
    ]

    def value(node, readable):
        operands = []
        for branch, (kind, high, low) in zip(node.branches, (node.gene[7:10], node.gene[10:13]), strict=True):
            leaf = readable[(256 * high + low) % len(readable)] if kind % 2 else real(high)
            operands.append(value(branch, readable) if branch else leaf)
        return single(FOREST_OPERATIONS[node.gene[2] % 28](*operands))

    return lambda nodes: [
        value(tree, [*nodes[:sensors], *nodes[sensors + actions :]]) if tree else 0 for tree in trees
    ]


VECTOR_OPERATIONS = [
    *FOREST_OPERATIONS[3:7],
    lambda a, b: math.sin(a),
    lambda a, b: math.cos(a),
    lambda a, b: math.tanh(a),
    min,
    max,
    lambda a, b: 0.5 * (a + b),
    lambda a, b: abs(a),
    lambda a, b: -a,
]


def vector(brain, genome, sensors, actions):
    size = sensors + actions + brain.hidden
    root = tree_of(list(genes(genome, {42: 11 + 2 * size})))

    def value(node, state):
        gene, number = node.gene, node.gene[2] % 40
        left, right = (
            value(branch, state)
            if branch
            else state
            if gene[9 + side] % 2
            else list(map(real, gene[11 + side * size :][:size]))
            for side, branch in enumerate(node.branches)
        )
        operation = VECTOR_OPERATIONS[number % 12] if number < 24 else functools.partial(logic, number - 24)
        reduced = brain.extremes == "reduce" and operation in (min, max)
        if number < 12:
            return [
                operation(left) if reduced else single(operation(a, b))
                for a, b in zip(left, right, strict=True)
            ]
        i, j = (256 * gene[5] + gene[6]) % size, (256 * gene[7] + gene[8]) % size
        return [
            *left[:i],
            operation(left) if reduced else single(operation(left[i], right[j])),
            *left[i + 1 :],
        ]

    return lambda nodes: (value(root, list(nodes)) if root else [0] * size)[sensors:]


def rnn(brain, genome, sensors, actions):
    sizes, sites = (
        [sensors + brain.hidden, *brain.layers, actions + brain.hidden],
        iter(np.resize(genome, 10**5) / 255),
    )

    def weight(share):
        if not brain.sparse:
            return 2 * share - 1
        return 6 * share - 1 if share < 1 / 6 else 6 * share - 5 if share > 5 / 6 else 0

    weights = [
        [[weight(next(sites)) for _ in range(m)] for _ in range(n)] for n, m in itertools.pairwise(sizes)
    ]
    biases = [[2 * next(sites) - 1 for _ in range(size)] for size in sizes[1:]]

    def update(nodes):
        layer = np.array([*nodes[:sensors], *nodes[sensors + actions :]])
        for matrix, bias in zip(weights, biases, strict=True):
            layer = np.tanh(layer @ np.array(matrix) + bias)
        # Weights that cancel leave it to rounding whether a node is above zero.
        bits = np.where((abs(layer) < 1e-6) & (layer != 0), np.nan, layer > 0)
        return [*layer[:actions], *(bits if brain.discrete else layer)[actions:]]

    return update


def lstm(brain, genome, sensors, actions):
    cells, sites = brain.hidden // 2, iter(2 * (np.resize(genome, 10**5) / 255) - 1)
    gates, biases, read_out, action_biases = (
        np.fromiter(sites, float, math.prod(shape)).reshape(shape)
        for shape in ((sensors + cells, 4 * cells), (4 * cells,), (cells, actions), (actions,))
    )

    def update(nodes):
        output, state = np.split(np.array(nodes[sensors + actions :]), 2)
        sums = np.split(np.array([*nodes[:sensors], *output]) @ gates + biases, 4)
        forget, let_in, _, let_out = 1 / (1 + np.exp(-np.array(sums)))
        state = forget * state + let_in * np.tanh(sums[2])
        output = let_out * np.tanh(state)
        return [*np.tanh(output @ read_out + action_biases), *output, *state]

    return update
