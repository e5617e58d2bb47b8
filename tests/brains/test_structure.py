"""Links and gates, against the plain brains."""

from collections import Counter

import numpy as np
import pytest
import reference_brains as plain
from families import GATES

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
