import math

import numpy as np
import own
import pytest
from helpers import run

import animat
from animat.genomes import Bits
from animat.search import Netcrawler, Verdict


def crawl(settings, judge, generations, runs=20, length=200):
    """Each mutant's distance from its parent and its change of log fitness, and the crawlers' log fitness."""
    populations, history = settings.populations(Bits(bits=1).encoding(length), np.arange(runs), []), []
    for generation in range(generations):
        brood = populations.ask(generation)
        bits = brood.genomes.values.reshape(runs, length)
        if not generation:
            founders = parents = bits
        fitness = judge(bits != founders)[:, None].astype(float)
        populations.tell(Verdict(fitness, fitness, None, None))
        history.append(
            [
                (bits != parents).sum(axis=1),
                (fitness - brood.parent_fitness)[:, 0],
                populations.census().scores[:, 0].copy(),
            ]
        )
        parents = np.where([populations.living(run) == brood.ids for run in range(runs)], bits, parents)
    return np.array(history[1:]).transpose(1, 0, 2)


def test_a_share_of_one_over_e_comes_to_be_neutral():
    """A tenth of the sites matter, so the best number of mutations is about -1 / ln 0.9."""
    distances, changes, _ = crawl(Netcrawler(), lambda changed: -changed[:, :20].sum(axis=1), 1_500)
    assert (distances[:100] == 1).all()
    assert (changes[700:] == 0).mean() == pytest.approx(1 / math.e, abs=0.02)
    assert distances[700:].mean() == pytest.approx(-1 / math.log(0.9), rel=0.08)


def test_small_losses_do_not_add_up_and_a_fraction_is_rounded_at_random():
    settings = Netcrawler(mutations=1.25, adaptive=False)
    distances, _, held = crawl(settings, lambda changed: -0.0004 * changed.sum(axis=1), 300)
    assert held.min() == pytest.approx(-0.0008)
    assert set(distances.ravel()) == {1, 2}
    assert distances.mean() == pytest.approx(1.25, abs=0.02)


def test_parent_and_child_meet_the_same_luck(tmp_path):
    results = run(
        tmp_path,
        replicates=3,
        task=own.Corridor(),
        search={"kind": "netcrawler", "generations": 40, "mutations": 1, "adaptive": False},
    )
    seen = results.generations.filter(replicate=0)
    assert seen["best_score"].is_sorted()
    assert results.lineage["id"].n_unique() > 35
    with pytest.raises(animat.AnimatError, match=r"cases\.subset: this search compares"):
        animat.Experiment(search={"kind": "netcrawler"}, cases={"subset": 8})
