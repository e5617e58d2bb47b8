"""What holds for every search. Registering a kind enrols it."""

import numpy as np
import pytest

from animat import search
from animat.genomes import CircularBytes
from animat.kernels.records import from_bytes, to_bytes

ENCODING = CircularBytes(length=40, min_length=40, max_length=40, point_rate=0.02).encoding()
SEARCHES = {
    **{name: kind() for name, kind in search.KINDS.items()},
    **{name: search.GA(selection=name) for name in ("tournament", "rank", "lexicase")},
}


@pytest.fixture(params=SEARCHES.values(), ids=SEARCHES)
def settings(request):
    return request.param


def climb(populations, generations):
    """Select for large bytes, and give each brood's genomes, `[generation, run, agent, site]`."""
    broods = []
    for generation in generations:
        brood = populations.ask(generation)
        broods.append(brood.genomes.values.reshape(*brood.parents.shape, 40))
        populations.tell(search.Verdict(broods[-1].mean(axis=2), broods[-1].astype(float)))
    return np.array(broods)


def test_it_climbs(settings):
    broods = climb(settings.populations(ENCODING, np.array([1]), []), range(100))
    assert broods[0].mean() < 135
    assert broods[-1].mean() > 210


def test_a_run_is_the_same_alone_in_a_batch_and_after_saving(settings):
    together = climb(settings.populations(ENCODING, np.array([1, 2, 3]), []), range(12))
    alone = settings.populations(ENCODING, np.array([2]), [])
    before = climb(alone, range(5))
    after = climb(
        settings.populations(ENCODING, np.array([2]), [from_bytes(to_bytes(alone.save(0)))]), range(5, 12)
    )
    assert (np.concatenate([before, after])[:, 0] == together[:, 1]).all()
    assert (together[:, 0] != together[:, 1]).mean() > 0.9
