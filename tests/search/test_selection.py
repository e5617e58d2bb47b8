import numpy as np
import pytest
from scipy import stats

from animat.kernels.streams import Purpose, stream_keys
from animat.search import Objective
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
        log_fitness = objective.log_fitness(scores, BlockCatching().merit(scores, 64), measured, 3)
        assert np.exp(log_fitness[0]) == pytest.approx(np.array([1.1**16, 1.1**64]) * bonus)
