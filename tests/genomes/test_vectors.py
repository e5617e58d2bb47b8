"""Genomes of bits and of reals."""

import numpy as np
import pytest
from families import keys

from animat.errors import InputError
from animat.genomes import BitRows, Bits, Genomes, Reals, Schema

BIRTHS = 20_000
ONLY = np.zeros(BIRTHS, np.int64)


def changes(encoding, *counts):
    """Each child's sites less its parent's, `[child, site]`."""
    parent = encoding.random(keys(1, seed=9))
    children = encoding.mutate(parent, ONLY, keys(BIRTHS), *counts)
    return children.values.reshape(BIRTHS, -1) - parent.values.astype(float)


@pytest.mark.parametrize(
    ("coding", "rate"),
    [
        (Bits(flip_rate=0.1), 0.1),
        (Bits(), 1 / 20),
        (Bits(flip_rate=0), 0),
        (Reals(creep_rate=0.2, large_rate=0), 0.2),
        (Reals(creep_rate=0.2, large_rate=0.5), 0.6),
    ],
)
def test_every_site_changes_at_the_stated_rate_and_independently(coding, rate):
    changed = changes(coding.encoding(5)) != 0
    assert changed.mean(axis=0) == pytest.approx(rate, abs=4 * np.sqrt(rate * (1 - rate) / BIRTHS))
    assert changed.sum(axis=1).var() == pytest.approx(changed.shape[1] * rate * (1 - rate), rel=0.05)


def test_a_count_of_flips_is_exact_and_reaches_every_site():
    counts = np.arange(BIRTHS) % 13
    changed = changes(Bits().encoding(3), counts) != 0
    assert (changed.sum(axis=1) == counts).all()
    assert changed[counts == 3].mean(axis=0) == pytest.approx(3 / 12, abs=0.04)


def test_one_mutation_of_reals_changes_one_site():
    changed = changes(Reals().encoding(4), ONLY + 1) != 0
    assert (changed.sum(axis=1) == 1).all()
    assert changed.mean(axis=0) == pytest.approx(0.25, abs=0.015)


def test_a_creep_has_its_size_and_stays_in_range():
    assert changes(Reals(creep=0.01, creep_rate=1, large_rate=0).encoding(4)).std() == pytest.approx(
        0.01, rel=0.03
    )
    encoding = Reals(creep=1, creep_rate=1).encoding(2)
    assert (
        abs(encoding.mutate(encoding.nearest(np.array([[1.0, -1.0]])), ONLY, keys(BIRTHS)).values).max() < 1
    )


@pytest.mark.parametrize(
    ("gray", "codes"), [(True, "000 001 011 010 110 111 101 100"), (False, "000 001 010 011 100 101 110 111")]
)
def test_the_codes_stand_for_evenly_spaced_numbers(gray, codes):
    encoding, bits = Bits(bits=3, gray=gray).encoding(8), [int(bit) for bit in codes.replace(" ", "")]
    assert encoding.numbers(Genomes.of([encoding.read(bits)]))[0] == pytest.approx(np.linspace(-1, 1, 8))
    assert encoding.nearest(np.linspace(-1, 1, 8)[None]).values.tolist() == bits
    assert encoding.random(keys(BIRTHS)).values.reshape(BIRTHS, -1).mean(axis=0) == pytest.approx(
        0.5, abs=0.015
    )


@pytest.mark.parametrize(
    ("coding", "genome"), [(Bits(bits=1), [0, 2]), (Bits(bits=1), [0]), (Reals(), [0, 1.5])]
)
def test_a_genome_that_is_not_one_is_refused(coding, genome):
    with pytest.raises(InputError, match="Pass 2 "):
        coding.encoding(2).read(genome)


@pytest.mark.parametrize("kind", ["one-row", "one-point", "two-point", "uniform"])
def test_rows_are_crossed_whole(kind):
    sides = Genomes.of([np.zeros(15, np.uint8), np.ones(15, np.uint8)])
    rows = BitRows(5, 3, 0, kind).cross(sides, ONLY, ONLY + 1, keys(BIRTHS)).values.reshape(-1, 5, 3)
    assert not np.ptp(rows, axis=2).any()
    assert (
        len(np.unique(rows, axis=0)) == {"one-row": 5, "one-point": 4, "two-point": 20, "uniform": 32}[kind]
    )


@pytest.mark.parametrize("kind", ["one-point", "two-point", "uniform"])
@pytest.mark.parametrize("pattern", ["**1**1*", "1******1", "*1*11", "***1"])
def test_a_schema_is_split_and_mutated_as_often_as_it_says(pattern, kind):
    schema, encoding = Schema(pattern, 8, kind, 0.1), Bits(bits=1, crossover=kind, flip_rate=0.1).encoding(8)
    sides, sites = (
        Genomes.of([np.ones(8, np.uint8), np.zeros(8, np.uint8)]),
        np.flatnonzero([c == "1" for c in pattern]),
    )
    children = encoding.cross(sides, ONLY, ONLY + 1, keys(BIRTHS)).values.reshape(-1, 8)
    assert np.ptp(children[:, sites], axis=1).mean() == pytest.approx(schema.split, abs=0.012)
    assert schema.matches(encoding.mutate(sides, ONLY, keys(BIRTHS))).mean() == pytest.approx(
        schema.unmutated, abs=0.012
    )
