import itertools
import tracemalloc

import numpy as np
import polars as pl
import pytest
import reference
from hypothesis import given, strategies as st

from animat import measures
from animat.errors import InputError


def test_closed_forms():
    first, second = np.array(list(itertools.product([0, 1], repeat=2))).T
    assert measures.entropy([0, 0, 0, 1]) == pytest.approx(2 - 0.75 * np.log2(3))
    assert measures.entropy(np.arange(1_000)) == pytest.approx(np.log2(1_000))
    assert measures.representation(first, first) == pytest.approx(1)
    assert measures.representation(first, first, sensors=first) == 0
    assert measures.representation(first, first ^ second) == 0
    assert measures.representation(first, first ^ second, sensors=second) == pytest.approx(1)
    one_concept_in_three_nodes = np.c_[first, second], np.c_[first, first, first]
    assert measures.smearedness(*one_concept_in_three_nodes) == pytest.approx((0, 3))


@given(
    seed=st.integers(0, 2**32),
    samples=st.integers(1, 150),
    variables=st.tuples(st.integers(1, 4), st.sampled_from([0, 1, 3, 9, 33, 70]), st.integers(0, 10)),
    labels=st.sampled_from([2, 3, 400]),
)
def test_measures_agree_with_plain_counting(seed, samples, variables, labels):
    rng = np.random.default_rng(seed)
    # A few states that recur, and that differ in a variable here and there.
    tables = [
        (rng.integers(-1, labels - 1, (12, n)) * (rng.random((12, n)) < 0.3))[rng.integers(0, 12, samples)]
        for n in variables
    ]
    plain = [table.tolist() for table in tables]
    matrix = reference.node_concept_matrix(*plain)
    assert measures.entropy(tables[1]) == pytest.approx(reference.entropy(plain[1]), abs=1e-10)
    assert 0 <= measures.representation(*tables) == pytest.approx(reference.information(*plain), abs=1e-10)
    assert measures.node_concept_matrix(*tables).ravel() == pytest.approx(np.ravel(matrix), abs=1e-10)
    assert measures.smearedness(*tables) == pytest.approx(reference.smearedness(matrix), abs=1e-9)


@given(seed=st.integers(0, 2**32), width=st.sampled_from([1, 40]))
def test_the_floor_is_the_mean_over_every_shuffle(seed, width):
    rng = np.random.default_rng(seed)
    world, memory = rng.integers(0, 3, (8, 1)), rng.integers(0, 2, (3, width))[rng.integers(0, 3, 8)]
    sensors = np.repeat(rng.permutation(2), [5, 3])[:, None].repeat(width, axis=1)
    shuffles = itertools.product(itertools.permutations(range(5)), itertools.permutations(range(5, 8)))
    worlds = {tuple(world[[*first, *second], 0]) for first, second in shuffles}
    expected = np.mean(
        [
            reference.information([[w] for w in shuffled], memory.tolist(), sensors.tolist())
            for shuffled in worlds
        ]
    )
    assert measures.representation_floor(world, memory, sensors) == pytest.approx(expected, abs=1e-12)


def test_coin_flips_score_their_floor():
    rng = np.random.default_rng(0)
    world, memory, sensors = (rng.integers(0, 2, (2_176, n)) for n in (3, 8, 2))
    shuffled = []
    for _ in range(200):
        for state in itertools.product([0, 1], repeat=2):
            rows = np.flatnonzero((sensors == state).all(axis=1))
            world[rows] = world[rng.permutation(rows)]
        shuffled.append(measures.representation(world, memory, sensors))
    floor = measures.representation_floor(world, memory, sensors)
    assert floor > 1
    assert np.mean(shuffled) == pytest.approx(floor, abs=4 * np.std(shuffled) / np.sqrt(200))


def test_mabe_traces_give_mabe_measures(golden):
    traced = [line for line in golden if "trace" in line]
    assert len(traced) == 2
    for line in traced:
        trace = line["trace"]
        for concepts in {"side3", "native10"} & trace.keys():
            tables = trace[concepts], np.array(trace["hidden"]) > 0, trace["sensors"]
            expected = [line[concepts][name] for name in ("R", "smear_concepts", "smear_nodes")]
            assert [measures.representation(*tables), *measures.smearedness(*tables)] == pytest.approx(
                expected, abs=1e-9
            )


def test_memory_follows_the_samples_and_not_the_states():
    memory = np.random.default_rng(0).integers(0, 2, (1_000, 200))
    measures.representation_floor(memory[:, :3], memory)
    tracemalloc.start()
    assert measures.entropy(memory) == pytest.approx(np.log2(1_000))
    assert tracemalloc.get_traced_memory()[1] < 5e6
    tracemalloc.stop()


def test_words_and_frames_are_labels():
    frame = pl.DataFrame({"size": ["small", "large", "small", "large"], "node": [5.0, -2.0, 5.0, -2.0]})
    assert measures.representation(frame["size"], frame["node"]) == pytest.approx(1)
    assert measures.entropy(frame) == pytest.approx(1)


@pytest.mark.parametrize(
    ("values", "rule", "cut"),
    [
        ([0.1, 0.2, 0.3, 0.4], "median", [0, 0, 1, 1]),
        ([0.1, 0.5, 0.5, 0.5], "median", [0, 1, 1, 1]),
        ([0.1, 0.1, 0.1, 0.5], "median", [0, 0, 0, 1]),
        ([-0.5, 0.0, 0.2, 0.4], "sign", [0, 0, 1, 1]),
        ([-1.0, 0.0, 1.0, 2.0], "sign", [0, 1, 2, 3]),
    ],
)
def test_floats_are_cut_by_the_stated_rule(values, rule, cut):
    assert measures.entropy(values, binarize=rule) == pytest.approx(measures.entropy(cut))
    assert measures.representation(cut, values, binarize=rule) == pytest.approx(measures.entropy(cut))


@pytest.mark.parametrize(
    ("world", "memory", "message"),
    [
        ([0, 1], [[0, 0.5], [1, 1]], "memory, variable 1: 0.5 is not a whole number.*binarize"),
        ([0, np.nan], [0, 1], "world, variable 0: sample 1 is missing"),
        (["a", None], [0, 1], "world, variable 0: sample 1 is missing"),
        ([0, 1, 0], [0, 1], "world has 3, memory has 2"),
        ([], [], r"world: got shape \(0,\)"),
        ([0, 1], np.zeros((2, 2, 2)), r"memory: got shape \(2, 2, 2\)"),
        ([0, 1], [[0], [0, 1]], "memory: the rows differ in length"),
    ],
)
def test_bad_tables_are_refused(world, memory, message):
    with pytest.raises(InputError, match=message):
        measures.representation(world, memory)


@pytest.mark.parametrize("bits", [21, 22, 45])
def test_thousands_of_wide_states_are_told_apart(bits):
    rng = np.random.default_rng(bits)
    states = rng.integers(0, 2, (1_500, bits))[rng.integers(0, 1_500, 2_048)]
    assert measures.entropy(states) == pytest.approx(reference.entropy(states.tolist()), abs=1e-10)
