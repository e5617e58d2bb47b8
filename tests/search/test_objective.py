import numpy as np
import own
import pytest

import animat
from animat.search import Objective
from animat.search._selection import roulette

SCORES = np.array([[0.0, 0.25, 0.5, 1.0]])


def fitness(objective, scores=SCORES, r=0.0):
    return np.exp(objective.log_fitness(scores, 10 * scores, {"R": r + np.zeros(scores.size)}, r_max=3))


@pytest.mark.parametrize(
    ("objective", "expected"),
    [
        (Objective(), 1.1 ** (10 * SCORES)),
        (Objective(base=2), 2 ** (10 * SCORES)),
        (Objective(fitness="Proportional"), SCORES),
        (Objective(fitness=own.squared), SCORES**2),
        (Objective(fitness="own:squared", augment="R"), SCORES**2 * 1.5),
    ],
)
def test_fitness_is_as_defined(objective, expected):
    assert fitness(objective, r=1.5) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "score"),
    [
        ("exponential", -5),
        ("exponential", 0),
        ("exponential", 5),
        ("proportional", 0),
        ("proportional", 5),
        (np.exp, -5),
    ],
)
def test_r_is_rewarded_whatever_the_sign_of_the_score(kind, score):
    log_fitness = np.log(
        fitness(
            Objective(fitness=kind, augment="R"), np.full((1, 3_000), float(score)), np.tile([0, 3], 1_500)
        )
    )
    assert (roulette(log_fitness, np.ones(1, np.uint64)) % 2).mean() == pytest.approx(2 / 3, abs=0.03)


def test_a_function_sees_one_population_at_a_time():
    relative = Objective(fitness=lambda scores: scores / scores.max())
    assert fitness(relative, np.array([[1.0, 2.0], [5.0, 20.0]])) == pytest.approx(
        np.array([[0.5, 1], [0.25, 1]])
    )


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("proportional", "an agent scored -0.5, and proportional fitness cannot be negative"),
        (lambda scores: scores, "it gave -0.5 for the score -0.5. Fitness must be finite and at least 0"),
        (lambda scores: scores.max(), r"shape \(\). Return a number for each of the 4 scores"),
        (lambda scores: scores[9], r"(?s)Your code raised.*test_objective.py.*IndexError"),
    ],
)
def test_what_cannot_be_a_fitness_is_refused(kind, message):
    with pytest.raises(animat.AnimatError, match=message):
        fitness(Objective(fitness=kind), SCORES - 0.5)
