"""The simple GA of the lecture notes, and the steady state of Montana and Davis."""

import re

import numpy as np
import polars as pl
import pytest
from families import keys
from helpers import run

from animat import analysis, search
from animat.genomes import Genomes
from animat.problems import OneMax

ONLY = np.zeros(1, np.int64)


def strings(*texts):
    return Genomes.of([np.array(list(text), np.uint8) for text in texts])


def text(genomes):
    return "".join(map(str, genomes.values))


def test_the_worked_example_comes_out_as_printed():
    """Keys that make its choices are found on other strings. The first string is any with two ones."""
    problem = OneMax(length=8, flip_rate=0.001)
    encoding, many, first = problem.genomes(), keys(5_000), np.zeros(5_000, np.int64)

    def key_that_gives(pattern, made):
        return many[(made.values.reshape(-1, 8) == strings(pattern).values).all(axis=1)][:1]

    flips = encoding.mutate(strings("00000000"), first, many)
    cut = key_that_gives("01111111", encoding.cross(strings("00000000", "11111111"), first, first + 1, many))
    population = strings("00000110", "11101110", "00100000", "00110100")
    fitness = problem.judge(population, None)["score"]
    assert fitness.mean() == 3.0

    verdict = search.Verdict(None, np.log(np.tile(fitness, (len(many), 1))), None, None)
    drawn = search.GA(population=4).select(verdict, many)
    assert np.bincount(drawn.ravel()) / drawn.size == pytest.approx(fitness / 12, abs=0.01)
    b, c, b_again, d = drawn[(drawn == [1, 2, 1, 3]).all(axis=1)][0, :, None]
    e, f = encoding.cross(population, b_again, d, cut), encoding.cross(population, d, b_again, cut)
    assert (text(e), text(f)) == ("10110100", "01101110")
    children = [
        encoding.mutate(population, b, key_that_gives("10000000", flips)),
        encoding.mutate(population, c, key_that_gives("00000000", flips)),
        encoding.mutate(e, ONLY, key_that_gives("00000100", flips)),
        encoding.mutate(f, ONLY, key_that_gives("00000000", flips)),
    ]
    assert list(map(text, children)) == ["01101110", "00100000", "10110000", "01101110"]
    assert problem.judge(Genomes.join(children), None)["score"].mean() == 3.5


def test_the_schema_bound_holds_in_expectation_and_is_met_under_selection_alone(tmp_path):
    results = run(
        tmp_path,
        replicates=25,
        problem={"length": 8, "flip_rate": 0.02, "schemas": ["**1**0*", "11", "1******1"]},
        search={"population": 200, "generations": 4, "crossover": 0.7},
        objective={"fitness": "proportional"},
        conditions={
            **{kind: {"problem.crossover": kind} for kind in ("one-point", "two-point", "uniform")},
            "alone": {"search.crossover": 0, "problem.flip_rate": 0},
            "elitist": {"search.elites": 1, "replicates": 1},
        },
    )
    counts = analysis.schema_counts(results).filter(pl.col("generation") > 0)
    errors = counts.select("condition", z=pl.col("excess") / pl.col("excess_se"))
    assert errors.filter(condition="alone")["z"].abs().max() < 3.5
    assert errors.filter(~pl.col("condition").is_in(["alone", "elitist"]))["z"].min() > 0
    assert not counts.filter(condition="elitist")["bound"].count()

    last = [
        "".join(map(str, genome))
        for genome in results.stored("one-point", 3).population(None).values.reshape(-1, 8)
    ]
    held = [genome.count("1") for genome in last if re.match("..1..0", genome)]
    relative = np.mean(held) / np.mean([genome.count("1") for genome in last])
    row = results.schemas.filter(condition="one-point", replicate=3, generation=4, schema="**1**0*")
    assert row["count", "relative_fitness", "next_bound"].row(0) == pytest.approx(
        (len(held), relative, len(held) * relative * (1 - 0.7 * 3 / 7) * 0.98**2)
    )


def test_the_parent_scalar_makes_chances_fall_by_a_constant_ratio():
    verdict = search.Verdict(None, np.tile([5.0, -9, 0, 70], (10_000, 1)), None, None)
    drawn = search.GA(selection="rank", parent_scalar=0.5).select(verdict, keys(10_000))
    assert np.bincount(drawn.ravel()) / drawn.size == pytest.approx(np.array([4, 1, 2, 8]) / 15, abs=0.01)


def test_in_a_steady_state_children_replace_the_least_fit_and_crossed_ones_can_be_spared():
    settings = search.GA(population=6, offspring=2, crossover=0.5, mutate_crossed=False)
    populations = settings.populations(OneMax(length=40, flip_rate=0.5).genomes(), np.array([1]), [])
    born, scores, living = {}, {}, []
    for generation in range(30):
        brood = populations.ask(generation)
        for child, birth in enumerate(brood.ids):
            born[birth], parents = brood.genomes[child], (brood.parents[0, child], brood.mates[0, child])
            scores[birth] = float(born[birth].sum())
            if generation:
                is_mix = np.any([born[birth] == born[own] for own in parents if own >= 0], axis=0).all()
                assert is_mix == (parents[1] >= 0)
        told = np.array([[scores[birth] for birth in brood.ids]])
        populations.tell(search.Verdict(told, told, *np.empty((2, *told.shape, 0))))
        living = [*sorted(living, key=lambda birth: (scores[birth], birth))[2:], *brood.ids]
        members = search.Members.restore(populations.save(0))
        assert sorted(members.ids) == sorted(living)
        assert all((members.genomes[place] == born[birth]).all() for place, birth in enumerate(members.ids))
