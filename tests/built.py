"""Agents whose insides are known: built by hand, or MABE's."""

import numpy as np

from animat import Agent
from animat.brains import Markov
from animat.tasks import BlockCatching, NBack


def logic_gene(inputs, outputs, function):
    """A deterministic gate that gives `function(*input bits)` to each output."""
    rows = [function(*(row >> slot & 1 for slot in range(len(inputs)))) for row in range(16)]
    return [43, 212, *wires(inputs, outputs), *np.repeat(rows, 4)]


def chance_gene(inputs, outputs, rows):
    table = np.zeros((16, 16), int)
    table[: len(rows), : len(rows[0])] = rows
    return [42, 213, *wires(inputs, outputs), *table.ravel()]


def wires(inputs, outputs):
    return [len(inputs) - 1, len(outputs) - 1, *np.resize(inputs, 4), *np.resize(outputs, 4)]


def agent_of(genes, task, **brain):
    return Agent(Markov(**brain), np.array([site for gene in genes for site in gene] + [0], np.uint8), task)


def delay_line():
    """Solves 2-back: S0 -> H0 -> H1 -> A0. H2 is a copy of H0 that nothing reads, and H3 is never written."""
    genes = [logic_gene([source], [target], int) for source, target in ((0, 2), (2, 3), (3, 1), (0, 4))]
    return agent_of(genes, NBack(lags=2, sequences=40, steps=14), hidden=4)


def mabe_agent(line):
    world, brain = line["world"], line["brain"]
    sizes = {name: world[name] for name in ("catch", "avoid", "width", "steps")}
    task = BlockCatching(gap=world["paddle"].count("0"), **sizes)
    markov = Markov(hidden=brain["hidden"], outputs_readable=brain["outputs_readable"], wrap_genes=False)
    return Agent(markov, bytes.fromhex(line["genome_hex"]), task)
