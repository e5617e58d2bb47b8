import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

from animat.errors import InputError
from animat.genomes import CircularBytes, Genomes
from animat.kernels.streams import Purpose, stream_keys

STILL = {"point_rate": 0, "copy_rate": 0, "delete_rate": 0, "min_length": 2}
RING = np.arange(200, dtype=np.uint8)


def keys(count, seed=1):
    return stream_keys(np.array([seed]), Purpose.BIRTH, np.arange(count))


def children(parent, count, **settings):
    encoding = CircularBytes(**STILL | settings).encoding()
    born = encoding.mutate(Genomes.of([parent]), np.zeros(count, int), keys(count))
    return [born[index] for index in range(count)]


def assert_rate(counts, trials, rate):
    assert np.abs(counts / trials - rate).max() < 4.5 * np.sqrt(rate * (1 - rate) / trials)


@pytest.mark.parametrize("rate", [0.005, 0.6])
def test_every_site_is_redrawn_at_the_stated_rate(rate):
    born = np.array(children(RING, 40_000, point_rate=rate))
    assert_rate((born != RING).sum(axis=0), len(born), rate * 255 / 256)
    assert_rate((born != RING).sum(keepdims=True), born.size, rate * 255 / 256)
    assert stats.chisquare(np.bincount(born[:, -1][born[:, -1] != 199], minlength=256)[:199]).pvalue > 1e-3


def test_a_deletion_takes_one_stretch_of_the_ring_and_spares_no_site():
    born = children(RING, 40_000, delete_rate=0.001, min_segment=30, max_segment=40, min_length=150)
    shortened = [child for child in born if len(child) < 200]
    assert_rate(np.array(len(shortened)), len(born), 1 - np.exp(-0.2))
    assert {200 - len(child) for child in shortened} == set(range(30, 41))
    assert all(
        np.count_nonzero(np.diff(child.astype(int), append=child[0]) % 200 != 1) == 1 for child in shortened
    )
    assert_rate(len(shortened) - np.bincount(np.concatenate(shortened)), len(shortened), 35 / 200)


def test_a_copy_inserts_one_stretch_of_the_ring_anywhere():
    limits = {"length": 200, "max_length": 239, "min_segment": 20, "max_segment": 20}
    born = children(RING, 20_000, copy_rate=0.001, **limits)
    grown = [child for child in born if len(child) > 200]
    assert_rate(np.array(len(grown)), len(born), 1 - np.exp(-0.2))
    assert_rate(np.bincount(np.concatenate(grown)) - len(grown), len(grown), 20 / 200)
    gaps = set()
    for child in grown:
        fits = [
            gap
            for gap in range(max(0, np.argmax(np.append(child[:200] != RING, True)) - 20), 201)[:21]
            if (np.delete(child, range(gap, gap + 20)) == RING).all()
            and (np.diff(child[gap : gap + 20].astype(int)) % 200 == 1).all()
        ]
        assert fits
        gaps.update(fits)
    assert gaps == set(range(201))


@given(st.integers(2, 300), st.integers(0, 300), st.integers(1, 400), st.integers(0, 2**40))
def test_lengths_stay_within_their_limits(shortest, room, segment, seed):
    limits = {"min_length": shortest, "length": shortest + room // 2, "max_length": shortest + room}
    encoding = CircularBytes(
        copy_rate=0.01, delete_rate=0.01, min_segment=1, max_segment=segment, **limits
    ).encoding()
    genomes = encoding.random(keys(10, seed))
    for generation in range(1, 20):
        genomes = encoding.mutate(genomes, np.arange(10), keys(10, seed + generation))
        assert shortest <= genomes.lengths.min() <= genomes.lengths.max() <= shortest + room


def test_a_child_depends_on_its_parent_and_its_key_alone():
    encoding = CircularBytes(copy_rate=1e-3, delete_rate=1e-3).encoding()
    parents = encoding.random(keys(5))
    before = parents.values.copy()
    chosen, births = np.array([4, 0, 4, 2]), keys(4, seed=2)
    together = encoding.mutate(parents, chosen, births)
    for child, parent in enumerate(chosen):
        alone = encoding.mutate(Genomes.of([parents[parent]]), np.array([0]), births[child : child + 1])
        assert together[child].tolist() == alone[0].tolist()
    assert (parents.values == before).all()


def test_founders_are_uniform_bytes_with_their_codons():
    assert stats.chisquare(np.bincount(CircularBytes().encoding().random(keys(50)).values)).pvalue > 1e-3
    founders = CircularBytes().encoding((43,) * 6).random(keys(500)).values.reshape(500, 5_000)
    codons = ((founders == 43) & (np.roll(founders, -1, axis=1) == 212)).sum(axis=1)
    assert codons.mean() == pytest.approx(6 + 5_000 / 256**2, abs=0.06)


@pytest.mark.parametrize(
    ("genome", "message"),
    [
        ([1, 256], "site 1 is 256"),
        ([], "Pass bytes"),
        ([0.5], "float64"),
        ([[1, 2]], r"shape \(1, 2\)"),
        ("2bd4", "Pass bytes"),
    ],
)
def test_what_is_not_a_genome_is_refused(genome, message):
    with pytest.raises(InputError, match=message):
        CircularBytes().encoding().read(genome)
