"""Links and gates, against the plain brains."""

from collections import Counter

import numpy as np
import pytest
import reference_brains as plain
from families import GATES, behaviour

from animat.brains import LSTM, RNN, GPForest, GPVector, Markov
from animat.genomes import Genomes


@pytest.mark.parametrize("readable", [False, True])
def test_markov_links_join_each_input_of_a_gate_to_each_output(readable):
    rng, brain = np.random.default_rng(0), Markov(gates=GATES, hidden=20, outputs_readable=readable)
    genomes = [plain.genome_with(rng, 900, rng.choice(list(plain.GENE_LENGTHS), n)) for n in range(12)]
    links, counts = (method(Genomes.of(genomes), 4, 2) for method in (brain.links, brain.describe))
    for agent, genome in enumerate(genomes):
        gates = plain.markov(brain, genome, 4, 2).gates
        assert set(map(tuple, np.argwhere(links[agent]))) == {
            (source, target)
            for gate in gates
            for source in gate.inputs + getattr(gate, "signals", [])
            for target in gate.outputs
            if target >= 4 and (readable or source not in (4, 5))
        }
        kinds = Counter(gate.codon for gate in gates)
        assert {name: values[agent] for name, values in counts.items()} == {
            "gates": len(gates),
            **{f"gates.{name}": kinds[codon] for name, codon in plain.CODONS.items()},
        }


def influences(update, rng, nodes=12):
    """Which nodes, when they alone are changed, ever change which others."""
    found = np.zeros((nodes, nodes), bool)
    for _ in range(25):
        state = rng.uniform(-1, 1, nodes)
        before = np.array(update(state.tolist()))
        for source in range(nodes):
            found[source, 4:] |= (
                update(np.where(np.arange(nodes) == source, -state, state).tolist()) != before
            )
    return found


@pytest.mark.parametrize(
    ("brain", "reference"),
    [
        (RNN(hidden=6), plain.rnn),
        (RNN(hidden=6, sparse=True, layers=[]), plain.rnn),
        (RNN(hidden=6, sparse=True, layers=[3, 4]), plain.rnn),
        (LSTM(hidden=6), plain.lstm),
    ],
)
def test_the_links_of_dense_brains_are_their_influences(brain, reference):
    rng = np.random.default_rng(0)
    genomes = [plain.genome_with(rng, 400, []) for _ in range(2)]
    for links, genome in zip(brain.links(Genomes.of(genomes), 4, 2), genomes, strict=True):
        assert (links == influences(reference(brain, genome, 4, 2), rng)).all()


@pytest.mark.parametrize(
    ("brain", "reference"), [(GPForest(hidden=6), plain.forest), (GPVector(hidden=6), plain.vector)]
)
def test_the_links_of_trees_hold_every_influence_and_little_else(brain, reference):
    rng = np.random.default_rng(0)
    genomes = [plain.genome_with(rng, 900, [42] * genes) for genes in range(10)]
    links = brain.links(Genomes.of(genomes), 4, 2)
    found = np.array([influences(reference(brain, genome, 4, 2), rng) for genome in genomes])
    assert not (found & ~links).any()
    assert 2 * found.sum() > links.sum() > 0  # A comparison, say, may come out the same for all values.


@pytest.mark.parametrize("gates", [GATES[:2], GATES], ids=["bits", "programs"])
def test_a_knockout_silences_its_gate_and_leaves_the_luck_of_the_others(gates):
    """Each gate reads the first sensor and has a hidden node to itself."""
    rng, brain = np.random.default_rng(1), Markov(gates=gates, hidden=2 * len(gates))
    sites = []
    for node, kind in enumerate(2 * gates):
        codon, body = plain.CODONS[kind], 2 * rng.integers(50, 100, 264) + 1
        sites += [codon, 255 - codon, *[0] * 6, 3 + node, 0, 0, 0, *body, 0, 0]
    genome, inputs = Genomes.of([np.array(sites, np.uint8)]), rng.integers(0, 2, (6, 2, 1, 70))
    whole = behaviour(brain, brain.decode(genome, 2, 1), 1, inputs)
    assert [gate[:3] for gate in brain.list_gates(genome, 2, 1)] == [
        (kind, (0,), (3 + node,)) for node, kind in enumerate(2 * gates)
    ]
    for gate in range(brain.hidden):
        expected = whole.copy()
        expected[:, 1 + gate] = 0
        assert (behaviour(brain, brain.without_gate(genome, gate, 2, 1), 1, inputs) == expected).all()
    assert whole.any(axis=(0, 2, 3)).sum() >= brain.hidden - 2  # A GP gate may give 0 for any bit.


def test_a_knockout_spares_a_gene_that_lies_inside_its_own():
    inner = [43, 212, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, *[1] * 64]
    genome = Genomes.of([np.array([43, 212, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, *inner], np.uint8)])
    brain, silence = Markov(hidden=2), np.zeros((1, 1, 1, 1), int)
    assert behaviour(brain, brain.decode(genome, 1, 1), 1, silence).ravel().tolist() == [0, 1, 1]
    assert behaviour(brain, brain.without_gate(genome, 0, 1, 1), 1, silence).ravel().tolist() == [0, 0, 1]


def test_the_nodes_of_trees_are_listed_with_what_they_touch():
    # The second action is the XOR of sensor 1 and a product, of hidden node 0 and a constant.
    root, branch = [42, 213, 18, 0, 0, 0, 1, 1, 0, 1, 1, 0, 2], [42, 213, 5, 255, 0, 0, 1, 1, 0, 4, 0, 9, 9]
    genome = Genomes.of([np.array(root + branch, np.uint8)])
    gates = GPForest().list_gates(genome, 4, 2)
    assert [gate[:3] for gate in gates] == [("xor", (1,), (5,)), ("multiply", (6,), (5,))]
    assert np.argwhere(GPForest().links(genome, 4, 2)[0]).tolist() == [[1, 5], [6, 5]]
    genome, brain = (
        Genomes.of([np.array([42, 213, 13, 0, 0, 0, 2, 0, 0, 1, 1, *[0] * 6], np.uint8)]),
        GPVector(hidden=1),
    )
    assert [gate[:3] for gate in brain.list_gates(genome, 1, 1)] == [("point subtract", (0, 2), (2,))]
    assert np.argwhere(brain.links(genome, 1, 1)[0]).tolist() == [[0, 2], [1, 1], [2, 2]]
