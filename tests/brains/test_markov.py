import numpy as np
import pytest
import reference
from families import keys
from hypothesis import example, given, strategies as st

from animat.brains import Markov
from animat.genomes import Genomes
from animat.kernels import pack, unpack


def assert_matches_reference(brain, genomes, sensors, actions, cases, rng):
    networks = brain.decode(Genomes.of(genomes), sensors, actions)
    activity = networks.start(cases, keys(len(genomes)))
    checked = {(agent, case) for agent in range(len(genomes)) for case in (0, cases // 2, cases - 1)}
    plain = {
        (agent, case): reference.Markov(brain, genomes[agent], sensors, actions) for agent, case in checked
    }
    assert brain.describe(Genomes.of(genomes), sensors, actions)["gates"].tolist() == [
        len(plain[agent, 0].gates) for agent in range(len(genomes))
    ]
    for _ in range(8):
        sensed = rng.integers(0, 2, (sensors, len(genomes), cases))
        acted, memory = (
            unpack(activity.step(pack(sensed), np.arange(len(genomes))), actions),
            unpack(activity.memory, brain.hidden),
        )
        for (agent, case), network in plain.items():
            assert network.step(sensed[:, agent, case]) == (
                acted[:, agent, case].tolist(),
                memory[:, agent, case].tolist(),
            )


@given(
    seed=st.integers(0, 2**32),
    sensors=st.integers(0, 20),
    actions=st.integers(1, 20),
    hidden=st.sampled_from([0, 1, 7, 8, 9, 64, 65, 300]),
    cases=st.sampled_from([1, 7, 63, 64, 65, 130]),
    readable=st.booleans(),
    wrap=st.booleans(),
)
@example(seed=0, sensors=4, actions=2, hidden=250, cases=3, readable=True, wrap=True)
@example(seed=0, sensors=4, actions=2, hidden=251, cases=3, readable=True, wrap=True)
def test_networks_of_any_size_match_the_reference(seed, sensors, actions, hidden, cases, readable, wrap):
    rng = np.random.default_rng(seed)
    genomes = [
        reference.markov_genome(rng, rng.integers(2, 900), rng.integers(0, 12 + hidden // 2))
        for _ in range(3)
    ]
    brain = Markov(hidden=hidden, outputs_readable=readable, wrap_genes=wrap)
    assert_matches_reference(brain, genomes, sensors, actions, cases, rng)


@pytest.mark.parametrize("wrap", [True, False])
def test_a_gene_at_every_position_of_the_ring(wrap):
    rng = np.random.default_rng(1)
    genome = np.array([43, 212, 3, 3, 0, 1, 2, 6, 4, 5, 6, 7, *rng.integers(0, 2, 138)], np.uint8)
    turned = [np.roll(genome, shift) for shift in range(150)]
    assert_matches_reference(Markov(wrap_genes=wrap), turned, 4, 2, 2, rng)
    gates = Markov(wrap_genes=wrap).describe(Genomes.of(turned), 4, 2)["gates"]
    assert gates.sum() == (150 if wrap else 150 - 76)


def test_genomes_that_are_tiny_or_all_codons():
    genomes = [np.array(sites, np.uint8) for sites in ([43], [212, 43], [43, 212] * 500, [0] * 64)]
    assert_matches_reference(Markov(), genomes, 4, 2, 1, np.random.default_rng(0))


def test_every_hidden_node_can_be_written():
    rng = np.random.default_rng(0)
    genomes = Genomes.of([reference.markov_genome(rng, 5_000, 60) for _ in range(200)])
    activity = Markov(hidden=400).decode(genomes, 4, 2).start(1, keys(200))
    activity.step(np.zeros((1, 200, 1), np.uint8), np.arange(200))
    assert unpack(activity.memory, 400).any(axis=(1, 2)).all()


def test_the_reference_decodes_the_gates_that_mabe_does(golden):
    for line in golden:
        gates = [(gate["inputs"], gate["outputs"], gate["table"]) for gate in line["gates"]]
        genome = np.frombuffer(bytes.fromhex(line["genome_hex"]), np.uint8)
        assert reference.decode_markov(genome, 14, wrap=False) == gates
        assert Markov(wrap_genes=False).describe(Genomes.of([genome.copy()]), 4, 2)["gates"] == len(gates)
