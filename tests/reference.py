"""Plain, slow versions of the engine, written from the definitions and sharing no code with it."""

import itertools
import math
from collections import Counter

import numpy as np


def entropy(*tables):
    rows = [sum((tuple(row) for row in joined), ()) for joined in zip(*tables, strict=True)]
    return -sum(n / len(rows) * math.log2(n / len(rows)) for n in Counter(rows).values())


def information(world, memory, sensors):
    return (
        entropy(sensors, world)
        + entropy(sensors, memory)
        - entropy(sensors)
        - entropy(sensors, world, memory)
    )


def bits(samples, rule):
    """Samples by variables, cut at zero or at each variable's median."""
    if rule == "sign" or samples.dtype == np.uint8:
        return (samples > 0).astype(int).tolist()
    columns = []
    for values in samples.T.astype(float):
        sides = values > np.median(values), values >= np.median(values)
        columns.append(min(sides, key=lambda side: abs(2 * side.sum() - len(side))))
    return np.transpose(columns).astype(int).tolist()


def node_concept_matrix(world, memory, sensors):
    return [
        [
            information([[row[concept]] for row in world], [[row[node]] for row in memory], sensors)
            for concept in range(len(world[0]))
        ]
        for node in range(len(memory[0]))
    ]


def smearedness(matrix):
    def smear(rows):
        return sum(min(pair) for row in rows for pair in itertools.combinations(row, 2))

    return smear(matrix), smear(zip(*matrix, strict=True))


def decode_markov(genome, nodes, wrap):
    """Each gate as (inputs, outputs, table)."""
    genome, gates = list(map(int, genome)), []
    width = 1 if nodes <= 256 else 2
    length = 4 + 8 * width + 64
    for start in range(len(genome)):
        if genome[start] != 43 or genome[(start + 1) % len(genome)] != 212:
            continue
        if not wrap and start + length >= len(genome):
            break
        gene = [genome[(start + offset) % len(genome)] for offset in range(length)]
        addresses = [int.from_bytes(gene[4 + width * slot :][:width]) % nodes for slot in range(8)]
        inputs, outputs = addresses[: 1 + gene[2] % 4], addresses[4:][: 1 + gene[3] % 4]
        table = [
            [gene[-64 + 4 * row + j] % 2 for j in range(len(outputs))] for row in range(2 ** len(inputs))
        ]
        gates.append((inputs, outputs, table))
    return gates


class Markov:
    def __init__(self, brain, genome, sensors, actions):
        self.brain, self.sensors, self.actions = brain, sensors, actions
        self.nodes = [0] * (sensors + actions + brain.hidden)
        self.gates = decode_markov(genome, len(self.nodes), brain.wrap_genes)

    def step(self, sensed):
        """The actions and the memory."""
        hidden = self.sensors + self.actions
        outputs = self.nodes[self.sensors : hidden] if self.brain.outputs_readable else [0] * self.actions
        current = [*sensed, *outputs, *self.nodes[hidden:]]
        self.nodes = [0] * len(current)
        for inputs, targets, table in self.gates:
            row = sum(int(current[node]) << i for i, node in enumerate(inputs))
            for target, value in zip(targets, table[row], strict=True):
                self.nodes[target] |= value
        return self.nodes[self.sensors : hidden], self.nodes[hidden:]


def catch_blocks(task, new_network):
    """The score of each case, and a row for each step: sensors, concepts, memory and actions."""
    width, paddle_size = task.width, task.gap + 4
    scores, rows = [], []

    def cells(first, size):
        return {(first + i) % width for i in range(size)}

    for size, drift, block in itertools.product(task.catch + task.avoid, (-1, 1), range(width)):
        network, paddle = new_network(), 0
        for _ in range(task.steps):
            covered = cells(block, size)
            sensed = [int((paddle + i) % width in covered) for i in (0, 1, paddle_size - 2, paddle_size - 1)]
            apart = (block + size / 2 - paddle - paddle_size / 2 + width / 2) % width - width / 2
            position = apart < 0 if task.position == "side" else bool(covered & cells(paddle, paddle_size))
            actions, memory = network.step(sensed)
            rows.append((sensed, [int(size in task.catch), int(drift < 0), int(position)], memory, actions))
            paddle += actions[1] - actions[0]
            block += drift
        scores.append(bool(cells(block, size) & cells(paddle, paddle_size)) == (size in task.catch))
    return scores, rows


def markov_genome(rng, length, genes):
    """Random bytes with start codons written in, some of them over the end."""
    genome = rng.integers(0, 256, length).astype(np.uint8)
    for start in rng.integers(0, length, genes):
        genome[start], genome[(start + 1) % length] = 43, 212
    return genome
