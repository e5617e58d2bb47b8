"""Brains with real values against plain references, one step at a time from the engine's own last state."""

import itertools

import numpy as np
import pytest
import reference_brains as plain
from families import behaviour, founders, keys
from hypothesis import given, strategies as st

import animat
from animat.brains import LSTM, RNN, GPForest, GPVector, Markov
from animat.genomes import Genomes
from animat.tasks import BlockCatching

SIZES = st.tuples(st.integers(1, 9), st.integers(1, 9), st.sampled_from([1, 17, 65]))
SEEDS = st.integers(0, 2**32)


def differences(brain, reference, genomes, sizes, rng):
    """How far each value is off, relative to its size if that is above 1."""
    sensors, actions, cases = sizes
    activity = brain.decode(Genomes.of(genomes), sensors, actions).start(cases, keys(len(genomes)))
    updates = [reference(brain, genome, sensors, actions) for genome in genomes]
    before, found = np.zeros((actions + brain.hidden, len(genomes), cases)), []
    for _ in range(5):
        sensed = rng.choice([0, 1, -0.75, 0.3], (sensors, len(genomes), cases)).astype(np.float32)
        after = np.concatenate([activity.step(sensed, np.arange(len(genomes))), activity.memory])
        for (agent, update), case in itertools.product(enumerate(updates), {0, cases - 1}):
            nodes = [*sensed[:, agent, case].tolist(), *before[:, agent, case].tolist()]
            expected = np.array(update(nodes), float)
            # The sine of a huge number is as good as random.
            if max(map(abs, nodes)) < 1e3 or isinstance(brain, GPForest):
                found += list(abs(after[:, agent, case] - expected) / np.maximum(1, abs(expected)))
        before = after
    return np.array(found)


@given(SEEDS, SIZES, st.sampled_from([0, 3, 8, 64]), st.booleans(), st.booleans(), st.data())
def test_any_mix_of_gates(seed, sizes, hidden, readable, wrap, data):
    rng = np.random.default_rng(seed)
    gates = data.draw(st.sets(st.sampled_from(["gp", "ann", "neat"]), min_size=1))
    gates |= data.draw(st.sets(st.just("deterministic")))
    brain = Markov(gates=sorted(gates), hidden=hidden, outputs_readable=readable, wrap_genes=wrap)
    genomes = [plain.genome_with(rng, 600, rng.choice([43, 46, 56, 57], 12)) for _ in range(3)]
    assert differences(brain, plain.markov, genomes, sizes, rng).max() < 1e-4
    counts = [len(plain.markov(brain, genome, 4, 2).gates) for genome in genomes]
    assert brain.describe(Genomes.of(genomes), 4, 2)["gates"].tolist() == counts


@given(SEEDS, SIZES, st.sampled_from([0, 2, 8]), st.integers(0, 80))
def test_forests_are_exact(seed, sizes, hidden, genes):
    rng = np.random.default_rng(seed)
    genomes = [plain.genome_with(rng, 1_500, [42] * genes) for _ in range(3)]
    assert differences(GPForest(hidden=hidden), plain.forest, genomes, sizes, rng).max() == 0


@pytest.mark.parametrize("extremes", ["elementwise", "reduce"])
@pytest.mark.parametrize("operation", range(40))
def test_every_vector_operation(operation, extremes):
    rng = np.random.default_rng(operation)
    genomes = [
        np.array([42, 213, operation, *rng.integers(0, 42, 8), *rng.integers(43, 256, 40)], np.uint8)
        for _ in range(12)
    ]
    assert (
        differences(GPVector(hidden=3, extremes=extremes), plain.vector, genomes, (2, 2, 3), rng).max() < 1e-6
    )


@given(
    SEEDS, SIZES, st.sampled_from([0, 2, 8]), st.integers(0, 14), st.sampled_from(["elementwise", "reduce"])
)
def test_vector_trees(seed, sizes, hidden, genes, extremes):
    rng = np.random.default_rng(seed)
    genomes = [plain.genome_with(rng, 1_500, [42] * genes) for _ in range(3)]
    assert (
        differences(GPVector(hidden=hidden, extremes=extremes), plain.vector, genomes, sizes, rng).max()
        < 2e-3
    )


def test_the_tree_of_figure_3_5():
    def gene(operation, place, left, right):
        return [42, 213, operation, *divmod(round(place * 65_535), 256), 0, 0, *left, *right]

    add, subtract, multiply = 3, 4, 5
    a, b, c, constant = (1, 0, 0), (1, 0, 1), (1, 0, 2), (0, 166, 0)
    genome = gene(add, 0.9, c, a) + gene(subtract, 0.2, b, constant) + gene(multiply, 0.7, c, c)
    networks = GPForest(hidden=0).decode(Genomes.of([np.array(genome, np.uint8)]), 3, 1)
    action = networks.start(1, keys(1)).step(np.float32([[[2]], [[3]], [[5]]]), np.arange(1))
    assert action.item() == pytest.approx((3 - (2 * 166 / 255 - 1)) + 5 * 5)


@given(
    SEEDS,
    SIZES,
    st.sampled_from([0, 1, 8, 21]),
    st.lists(st.integers(1, 13), max_size=3),
    st.booleans(),
    st.booleans(),
)
def test_rnns(seed, sizes, hidden, layers, sparse, discrete):
    rng = np.random.default_rng(seed)
    brain = RNN(hidden=hidden, layers=layers, sparse=sparse, discrete=discrete)
    genomes = [plain.genome_with(rng, length, []) for length in (97, 2_000)]
    assert np.nanmax(differences(brain, plain.rnn, genomes, sizes, rng)) < 1e-5


@given(SEEDS, SIZES, st.sampled_from([2, 8, 22]))
def test_lstms(seed, sizes, hidden):
    rng = np.random.default_rng(seed)
    genomes = [plain.genome_with(rng, length, []) for length in (97, 2_000)]
    assert differences(LSTM(hidden=hidden), plain.lstm, genomes, sizes, rng).max() < 1e-5


def test_a_genome_grows_to_hold_every_weight():
    brain = LSTM(hidden=100)
    genomes = founders(brain, 4, 2, 50)
    for generation in range(30):
        genomes = brain.encoding(4, 2).mutate(genomes, np.arange(50), keys(50, generation))
    assert genomes.lengths.min() >= (4 + 50 + 1) * 200 + 51 * 2


def test_rnns_are_as_in_mabe(mabe):
    lines = mabe("rnn")
    assert len(lines) == 4
    for line in lines:
        brain = RNN(hidden=line["brain"]["recurrent"], layers=line["brain"]["hidden_layers"], binarize="sign")
        genome, sequence = np.frombuffer(bytes.fromhex(line["genome_hex"]), np.uint8).copy(), line["sequence"]
        done = behaviour(
            brain, brain.decode(Genomes.of([genome]), 4, 2), 2, np.array(sequence["inputs"])[..., None, None]
        )
        assert done[..., 0, 0] == pytest.approx(
            np.hstack([sequence["outputs"], sequence["hidden"]]), abs=1e-4
        )
        outcome = animat.evaluate(animat.Agent(brain, genome), BlockCatching(steps=32, position="over"))
        assert "".join(str(int(hit)) for hit in outcome.case_scores == np.repeat([1, 0], 32)) == line["hits"]
        figures = [line["over3"][name] for name in ("R", "smear_concepts", "smear_nodes")]
        assert [outcome.R, outcome.Sn, outcome.Sc] == pytest.approx(figures, abs=1e-4)
