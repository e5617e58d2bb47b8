import numpy as np
import pytest
from ribs.archives import GridArchive

import animat
from animat.genomes import CircularBytes
from animat.search import MapElites, Members, Verdict

ENCODING = CircularBytes(
    length=30, min_length=10, max_length=60, copy_rate=0.01, min_segment=1, max_segment=5
).encoding()


def fill(settings, judge, generations):
    """The members at the end, and every birth as (id, fitness, measures, genome)."""
    populations, births = settings.populations(ENCODING, np.array([3]), []), []
    for generation in range(generations):
        brood = populations.ask(generation)
        fitness, measures = judge(brood)
        populations.tell(Verdict(fitness[None], fitness[None], None, measures[None]))
        births += [(n, fitness[i], measures[i], brood.genomes[i].tobytes()) for i, n in enumerate(brood.ids)]
    return Members.restore(populations.save(0)), births


def at_random(seed=0):
    rng = np.random.default_rng(seed)
    return lambda brood: (
        rng.integers(0, 6, len(brood.ids)) / 5,
        rng.uniform((-0.5, -3), (2.5, 21), (len(brood.ids), 2)),
    )


def test_the_archive_is_that_of_pyribs():
    """Its grid is one bin wider on each side, and takes whatever lies beyond into its outer bins."""
    theirs, judge = (
        GridArchive(solution_dim=1, dims=[12, 22], ranges=[(-0.2, 2.2), (-0.9, 18.9)], epsilon=0),
        at_random(),
    )

    def judge_for_both(brood):
        fitness, measures = judge(brood)
        theirs.add(brood.ids[:, None], fitness, measures)
        return fitness, measures

    settings = MapElites(ties="keep")
    members, _ = fill(settings, judge_for_both, 150)
    ours = dict(zip(zip(*settings.places(members).values(), strict=True), members.ids, strict=True))
    data = theirs.data()
    assert ours == dict(
        zip(map(tuple, theirs.int_to_grid_index(data["index"])), data["solution"][:, 0], strict=True)
    )
    assert len(ours) > 250


def test_by_default_the_last_born_of_the_fittest_holds_a_cell_with_its_own_genome():
    members, births = fill(MapElites(batch=50), at_random(1), 60)
    expected = {}
    for number, fitness, (r, smear), genome in births:
        cell = min(10, max(-1, r // 0.2)), min(20, max(-1, smear // 0.9))
        expected[cell] = max(expected.get(cell, ()), (fitness, number, genome))
    held = [(members.verdict.scores[i], n, members.genomes[i].tobytes()) for i, n in enumerate(members.ids)]
    assert sorted(held) == sorted(expected.values())


def test_a_value_on_an_edge_goes_in_the_bin_above_but_the_top_is_in_range():
    values = np.array([-1e-9, 0, 0.6, 1.4, 1.999999999, 2, 2.000000001])[:, None]
    members = Members(None, None, Verdict(None, None, None, values))
    assert MapElites(axes="R").places(members)["bin.R"].tolist() == [0, 1, 4, 8, 10, 10, 11]


def test_parents_are_drawn_evenly_from_the_elites():
    populations = MapElites(axes="R", founders=6, batch=30_000).populations(ENCODING, np.array([1]), [])
    populations.ask(0)
    fitness, measures = (
        np.array([[9.0, 1, 2, 3, 0, 0]]),
        np.array([0.1, 0.1, 0.5, 0.5, 7, 0.1])[None, :, None],
    )
    populations.tell(Verdict(fitness, fitness, None, measures))
    shares = np.bincount(populations.ask(1).parents[0], minlength=6) / 30_000
    assert shares == pytest.approx([1 / 3, 0, 0, 1 / 3, 1 / 3, 0], abs=0.01)


@pytest.mark.parametrize(
    ("axes", "message"),
    [
        (["R", "r"], "search.axes: a measure is listed twice"),
        ("diameter", "search.axes: only R and smearedness have a default range"),
        ({"measure": "diametre", "high": 9}, 'search.axes: "diametre" is not known. Did you mean "diameter"'),
        ({"measure": "R", "low": 2}, "search.axes.high: 2 is not above low"),
        ([{"measure": name, "bins": 9_999} for name in ("R", "Sc")], "100,020,001 cells, and the limit is"),
    ],
)
def test_a_grid_that_cannot_work_is_refused(axes, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.Experiment(search={"kind": "map-elites", "axes": axes})
