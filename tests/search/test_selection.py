import itertools

import numpy as np
import pytest
from helpers import run
from scipy import stats

import animat
from animat.brains import Markov
from animat.kernels.streams import Purpose, stream_keys
from animat.problems import sizes_of
from animat.search import GA, Objective, Verdict
from animat.search._selection import roulette
from animat.tasks import BlockCatching


def spin(log_fitness, runs):
    keys = stream_keys(np.arange(runs), Purpose.SELECTION, np.array([1]))
    return np.bincount(roulette(np.tile(log_fitness, (runs, 1)), keys).ravel(), minlength=len(log_fitness))


@pytest.mark.parametrize("shift", [0, 1e4, -1e4])
def test_parents_are_drawn_in_proportion_to_fitness_however_large(shift):
    fitness = np.array([7.0, 3, 1, 0.5, 8.5])
    counts = spin(np.log(fitness) + shift, 20_000)
    assert stats.chisquare(counts, fitness / fitness.sum() * counts.sum()).pvalue > 1e-3


def test_an_agent_with_no_weight_is_never_drawn():
    assert spin(np.array([-1e4, 0, -1e4]), 1_000).tolist() == [0, 3_000, 0]


def test_fitness_is_that_of_the_dissertation():
    scores, measured = np.array([[40, 64]]) / 64, {"R": np.array([0.6, 3])}
    for objective, bonus in ((Objective(), 1), (Objective(augment="R"), np.array([1.2, 2]))):
        bonuses = [
            factor.bonus(measured) for factor in objective.factors(sizes_of(Markov(), BlockCatching()))
        ]
        log_fitness = objective.log_fitness(scores, BlockCatching().merit(scores, 64), bonuses)
        assert np.exp(log_fitness[0]) == pytest.approx(np.array([1.1**16, 1.1**64]) * bonus)


def shares(settings, log_fitness, case_scores=None, runs=20_000):
    """How often each agent of one population is drawn."""
    given = (np.repeat(np.array([values], float), runs, axis=0) for values in (log_fitness, case_scores or 0))
    keys = stream_keys(np.arange(runs), Purpose.SELECTION, np.zeros(1, np.int64))
    parents = settings.select(Verdict(None, *given, None), keys)
    return np.bincount(parents.ravel(), minlength=len(log_fitness)) / parents.size


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_tournament_is_won_by_the_best_drawn(size):
    lowest, tied, best = np.diff((np.array([0, 1, 3, 4]) / 4) ** size)
    found = shares(GA(selection="tournament", tournament_size=size), [7, 1e300, -3, 7])
    assert found == pytest.approx([tied / 2, best, lowest, tied / 2], abs=0.006)


def test_ranks_weigh_the_order_alone():
    assert shares(GA(selection="rank"), [7, 1e300, -3, 7]) == pytest.approx([0.25, 0.4, 0.1, 0.25], abs=0.006)


@pytest.mark.parametrize("kind", ["right or wrong", "real", "both"])
def test_lexicase_draws_as_over_all_orders_of_the_cases(kind):
    rng = np.random.default_rng(3)
    scores = rng.normal(size=(6, 5)).round(1)[[0, 1, 2, 3, 4, 5, 5, 1, 5, 0]]
    bits = {"right or wrong": 5, "real": 0, "both": 3}[kind]
    scores[:, :bits] = scores[:, :bits] > 0
    epsilons = stats.median_abs_deviation(scores, axis=0) * (np.arange(5) >= bits)
    expected = np.zeros(10)
    for order in itertools.permutations(range(5)):
        left = list(range(10))
        for case in order:
            left = [
                agent for agent in left if scores[agent, case] >= scores[left, case].max() - epsilons[case]
            ]
        expected[left] += 1 / len(left) / 120
    assert len(set(expected)) > 2
    assert shares(GA(selection="lexicase"), [0] * 10, scores.tolist(), runs=8_000) == pytest.approx(
        expected, abs=0.006
    )


def test_lexicase_solves_block_catching_soon_and_counts_r_as_a_case(tmp_path):
    conditions = {"control": {}, "augmented": {"objective.augment": "R"}}
    search = {"selection": "lexicase", "generations": 600}
    runs = run(tmp_path, replicates=8, search=search, record={"every": 600}, conditions=conditions).runs
    assert runs["solved_at"].count() >= 8
    assert animat.analysis.compare(animat.load(tmp_path), "R")["verdict"].to_list() == ["higher"]
