"""Probabilistic and feedback gates: their tables exactly, and their draws by their frequencies."""

import itertools

import numpy as np
import pytest
import reference_brains as plain
from families import behaviour, keys
from scipy import stats

from animat.brains import Markov
from animat.genomes import Genomes

PROBABILISTIC = Markov(gates="probabilistic", wrap_genes=False)
BOTH_ENGINES = pytest.mark.parametrize(
    "gates", ["probabilistic", ["probabilistic", "feedback"]], ids=["bits", "programs"]
)


def genome_of(line):
    return np.frombuffer(bytes.fromhex(line["genome_hex"]), np.uint8).copy()


def wired_openly(gate):
    """The gate's gene, reading the sensors and writing the actions of a brain that has four of each."""
    counts = len(gate.inputs) - 1, len(gate.outputs) - 1
    return Genomes.of([np.array([42, 213, *counts, *range(8), *gate.body, 0], np.uint8)])


def test_the_reference_has_mabe_tables_and_follows_its_draws(mabe):
    lines = mabe("probabilistic")
    assert len(lines) == 2
    for line in lines:
        sequence = line["sequence"]
        draws = itertools.chain.from_iterable(sequence["uniforms"])
        update = plain.markov(PROBABILISTIC, genome_of(line), 4, 2, draws.__next__)
        for ours, theirs in zip(update.gates, line["gates"], strict=True):
            assert (ours.inputs, ours.outputs, ours.table) == (
                theirs["inputs"],
                theirs["outputs"],
                theirs["table"],
            )
        written = [0] * 10
        for sensed, outputs, hidden in zip(
            sequence["inputs"], sequence["outputs"], sequence["hidden"], strict=True
        ):
            written = update(sensed + written)
            assert written == outputs + hidden


@BOTH_ENGINES
def test_mabe_tables_are_decoded_exactly_and_drawn_from_in_proportion(mabe, gates):
    brain, repeats, statistic, freedom = (
        Markov(gates=gates, hidden=0, wrap_genes=False),
        20_000,
        0,
        0,
    )
    for line in mabe("probabilistic"):
        for gate, golden in zip(
            plain.markov(PROBABILISTIC, genome_of(line), 4, 2).gates, line["gates"], strict=True
        ):
            networks, table = brain.decode(wired_openly(gate), 4, 4), np.array(golden["table"])
            if gates == "probabilistic":
                weights = networks.signatures[0][3:].view(np.uint8).reshape(16, 16)[: len(table)].astype(int)
                assert (weights[:, : table.shape[1]] / weights.sum(axis=1, keepdims=True) == table).all()

            bits = np.arange(len(table)) >> np.arange(4)[:, None] & 1
            actions = behaviour(
                brain,
                networks,
                4,
                np.tile(bits[None, :, None, :], (20, 1, 1, repeats // 20)),
                keys(1, freedom),
            )
            columns = np.tensordot(
                2 ** np.arange(len(gate.outputs))[::-1], actions[:, : len(gate.outputs), 0], (0, 1)
            )
            for row, chances in enumerate(table):
                counts = np.bincount(
                    columns[:, row :: len(table)].ravel().astype(int), minlength=len(chances)
                )
                assert not counts[chances == 0].any()
                expected = repeats * chances[chances > 0]
                statistic += ((counts[chances > 0] - expected) ** 2 / expected).sum()
                freedom += len(expected) - 1
    assert 0.001 < stats.chi2.sf(statistic, freedom) < 0.999


@BOTH_ENGINES
@pytest.mark.parametrize("weights", [[1, *[255] * 14, 2], [255, 1, 1, 0, 3, *[255] * 10, 0]])
def test_chances_far_below_one_in_256_are_kept(gates, weights):
    brain, gene = Markov(gates=gates, hidden=0), [42, 213, 0, 3, *range(8), *weights * 16]
    networks = brain.decode(Genomes.of([np.array(gene, np.uint8)]), 4, 4)
    actions = behaviour(brain, networks, 4, np.zeros((100, 4, 1, 5_003), int))
    columns = np.tensordot([8, 4, 2, 1], actions[:, :, 0], (0, 1)).astype(int)
    counts, chances = np.bincount(columns.ravel(), minlength=16), np.divide(weights, sum(weights))
    assert not counts[chances == 0].any()
    assert stats.chisquare(counts[chances > 0], columns.size * chances[chances > 0]).pvalue > 0.001
    for first, second in ((columns[1:], columns[:-1]), (columns[:, 1:], columns[:, :-1])):
        assert abs(stats.pearsonr(first.ravel(), second.ravel()).statistic) < 4 / columns.size**0.5


def assert_same_frequencies(brain, genome, inputs, repeats=1_500):
    """Of each node in each step, and of each pair of nodes in the last."""
    uniform, expected = np.random.default_rng(0).random, []
    new = plain.markov(brain, genome, 4, 2, uniform)
    for _ in range(repeats):
        new.reset()
        written = [0] * (2 + brain.hidden)
        expected.append([written := new([*sensed, *written]) for sensed in inputs])
    networks = brain.decode(Genomes.of([genome]), 4, 2)
    assert brain.describe(Genomes.of([genome]), 4, 2)["gates"] == len(new.gates)
    ours = (
        behaviour(brain, networks, 2, np.tile(np.array(inputs)[..., None, None], 10 * repeats))[:, :, 0] > 0
    )
    theirs = np.transpose(expected, (1, 2, 0)) > 0
    shares = [np.concatenate([on, on[-1] & on[-1, :, None]]).mean(axis=2) for on in (ours, theirs)]
    pooled = (10 * shares[0] + shares[1]) / 11
    assert (abs(shares[0] - shares[1]) <= 4.5 * np.sqrt(pooled * (1 - pooled) * 1.1 / repeats)).all()
    return ours.mean(axis=2)


def test_whole_brains_of_mabe_have_the_reference_frequencies(mabe):
    for line in mabe("probabilistic"):
        assert_same_frequencies(PROBABILISTIC, genome_of(line), line["sequence"]["inputs"][:6])


@pytest.mark.parametrize("others", [[], ["ann", "neat", "feedback"]])
@pytest.mark.parametrize("hidden", [3, 11])
def test_chance_mixes_with_the_other_gates(others, hidden):
    rng = np.random.default_rng(0)
    brain = Markov(gates=["deterministic", "probabilistic", *others], hidden=hidden)
    genome = plain.genome_with(rng, 700, [42, 42, 42, 43, 43, 43, 56, 57, 58, 58])
    assert_same_frequencies(brain, genome, rng.integers(0, 2, (8, 4)).tolist(), repeats=800)


@pytest.mark.parametrize("depths", [(1, 1), (3, 2), (0, 3)])
@pytest.mark.parametrize("signals", [(1, 0), (0, 1), (1, 1), (0, 0)])
def test_feedback_changes_the_table_as_in_the_reference(depths, signals):
    table = [200, 40, 10, 0] + [0] * 12 + [30, 60, 90, 120] + [0] * 236
    gene = [58, 197, 0, 1, 0, 0, 0, 0, 4, 5, 0, 0, *table, *depths, 250, 120, 60, 200, 40, 150, 2, 3]
    inputs = [[step % 3 == 2, 0, *signals] for step in range(12)]
    assert_same_frequencies(
        Markov(gates="feedback", hidden=0), np.array(gene, np.uint8), inputs, repeats=1_000
    )


def test_a_gate_learns_to_repeat_what_is_rewarded():
    gene = [58, 197, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, *[100] * 256, 1, 0, 255, 0, 0, 0, 0, 0, 4, 0]
    brain = Markov(gates="feedback", hidden=0, outputs_readable=True)
    networks = brain.decode(Genomes.of([np.array(gene, np.uint8)]), 4, 2)
    on = behaviour(brain, networks, 2, np.zeros((30, 4, 1, 2_000), int))[:, 0, 0].mean(axis=1)
    assert on[0] == pytest.approx(0.5, abs=0.04)
    assert on[-1] > 0.99
