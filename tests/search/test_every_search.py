"""What holds for every search. Registering a kind enrols it."""

import numpy as np
import pytest
from helpers import run

import animat
from animat import search
from animat.genomes import CircularBytes
from animat.kernels.records import from_bytes, to_bytes

ENCODING = CircularBytes(length=40, min_length=40, max_length=40, point_rate=0.02).encoding()
SEARCHES = {
    **{name: kind() for name, kind in search.KINDS.items()},
    **{name: search.GA(selection=name) for name in ("tournament", "rank", "lexicase")},
    "crossing elitist": search.GA(crossover=0.6, elites=3),
    "steady state": search.GA(
        selection="rank", parent_scalar=0.9, offspring=40, crossover=0.5, mutate_crossed=False
    ),
    "crossing archive": search.MapElites(crossover=0.5, ties="keep", batch=100),
}


@pytest.fixture(params=SEARCHES.values(), ids=SEARCHES)
def settings(request):
    return request.param


def climb(settings, populations, generations):
    """Select for large bytes, and give the genomes in the order of birth, `[run, agent, site]`."""
    broods = []
    for generation in generations:
        brood = populations.ask(generation)
        broods.append(brood.genomes.values.reshape(*brood.parents.shape, 40))
        sites = broods[-1].astype(float)
        scores, measures = sites.mean(axis=2), sites[..., : len(settings.measures)] % 2
        populations.tell(search.Verdict(scores, scores, sites[..., : 40 * settings.wants_cases], measures))
    return np.concatenate(broods, axis=1)


def test_it_climbs(settings):
    (born,) = climb(
        settings,
        settings.populations(ENCODING, np.array([1]), []),
        range(min(2_000, 10_000 // settings.brood_size)),
    )
    assert born[: settings.founder_count].mean() < 150
    assert born[-100:].mean() > 200


def test_a_run_is_the_same_alone_in_a_batch_and_after_saving(settings):
    together = climb(settings, settings.populations(ENCODING, np.array([1, 2, 3]), []), range(12))
    alone = settings.populations(ENCODING, np.array([2]), [])
    before = climb(settings, alone, range(5))
    saved = [from_bytes(to_bytes(alone.save(0)))]
    after = climb(settings, settings.populations(ENCODING, np.array([2]), saved), range(5, 12))
    assert (np.concatenate([before, after], axis=1)[0] == together[1]).all()
    assert (together[0] != together[1]).mean() > 0.9


def test_children_come_of_living_parents_by_the_operator_that_is_named(settings):
    frozen = CircularBytes(length=40, min_length=40, max_length=40, point_rate=0).encoding()
    populations = settings.populations(frozen, np.array([5]), [])
    (founders,) = climb(settings, populations, [0])
    living, brood = set(populations.living(0)), populations.ask(1)
    assert brood.ids[0] == len(founders) == settings.founder_count
    for child, (parent, mate, operator) in enumerate(
        zip(brood.parents[0], brood.mates[0], brood.operators[0], strict=True)
    ):
        crossed = operator == search.Operator.CROSSOVER
        assert {parent, mate} <= living | {search.NO_PARENT}
        assert crossed == (mate != search.NO_PARENT)
        own, others = (brood.genomes[child] == founders[which] for which in (parent, mate))
        assert (~(own | others & crossed)).sum() <= (operator == search.Operator.CRAWL)
    assert (brood.operators == search.Operator.CROSSOVER).mean() == pytest.approx(
        getattr(settings, "crossover", 0), abs=0.15
    )


def test_given_founders_are_used_in_turn(settings):
    given = ENCODING.random(np.arange(3, dtype=np.uint64))
    brood = settings.populations(ENCODING, np.array([1]), []).ask(0, [given])
    assert all((brood.genomes[agent] == given[agent % 3]).all() for agent in range(settings.founder_count))


def test_a_loop_of_ones_own_gives_what_a_run_gives(settings, tmp_path):
    task = animat.tasks.BlockCatching(width=8, gap=0, catch=1, avoid=3, steps=12)
    results = run(
        tmp_path, replicates=1, task=task, search=type(settings)(**settings.model_dump() | {"generations": 8})
    )
    loop = animat.AskTell(animat.brains.Markov(), task, settings, seed=results.runs["seed"].item())
    while loop.generation <= 8:
        found = animat.evaluate_all(loop.ask(), task, measures=settings.measures)
        loop.tell(1.1 ** (64 * found["score"] - 32), found, found["case_scores"])
    assert loop.population[0].genome.tobytes() == results.agent().genome.tobytes()
    assert len(loop.population) == len(results.population())


def test_settings_survive_being_stored(settings):
    assert search.FAMILY.build(settings.model_dump(mode="json")).model_dump() == settings.model_dump()
