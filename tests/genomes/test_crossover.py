import numpy as np
import pytest
from families import keys

from animat.genomes import CircularBytes, Genomes

CHILDREN = 20_000


def children(kind, lengths=(8, 8)):
    """Of a parent of zeros and a mate of ones."""
    pair = Genomes.of([np.full(length, value, np.uint8) for value, length in enumerate(lengths)])
    crossed = (
        CircularBytes(crossover=kind)
        .encoding()
        .cross(pair, np.zeros(CHILDREN, int), np.ones(CHILDREN, int), keys(CHILDREN))
    )
    return crossed.values.reshape(CHILDREN, lengths[0])


@pytest.mark.parametrize(
    ("kind", "possible"),
    [
        ("one-point", {"0" * cut + "1" * (8 - cut) for cut in range(1, 8)}),
        (
            "two-point",
            {(("1" * size + "0" * (8 - size)) * 2)[turn:][:8] for size in range(1, 8) for turn in range(8)},
        ),
        ("uniform", {f"{bits:08b}" for bits in range(256)}),
    ],
)
def test_every_child_that_can_be_is_equally_likely(kind, possible):
    rows, counts = np.unique(children(kind), axis=0, return_counts=True)
    assert {"".join(map(str, row)) for row in rows} == possible
    expected = CHILDREN / len(possible)
    assert abs(counts - expected).max() < 5 * expected**0.5


@pytest.mark.parametrize("kind", ["one-point", "two-point", "uniform"])
def test_a_child_has_its_first_parents_length_and_sites_keep_their_places(kind):
    assert (
        children(kind, (100, 70)).any(axis=0).tolist() == [kind != "one-point"] + [True] * 69 + [False] * 30
    )
    assert children(kind, (70, 100))[:, -1].any()
