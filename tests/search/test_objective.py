import numpy as np
import own
import polars as pl
import pytest
from helpers import run

import animat
from animat.search import Objective
from animat.search._selection import roulette

SIZES = animat.measures.Sizes(sensors=4, actions=2, hidden=8, concepts=3, irrelevant=0, longest_genome=20_000)
SCORES = np.array([[0.0, 0.25, 0.5, 1.0]])


def fitness(objective, scores=SCORES, r=0.0):
    bonuses = [factor.bonus({"R": r + np.zeros(scores.size)}) for factor in objective.factors(SIZES)]
    return np.exp(objective.log_fitness(scores, 10 * scores, bonuses))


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


@pytest.mark.parametrize(
    ("aim", "equation"),
    [
        ("maximize", lambda s: 1 + s / 18),
        ("Minimise", lambda s: 2 - s / 18),
        (4, lambda s: 2 - abs(s - 4) / 14),
        (10, lambda s: 2 - abs(s - 10) / 10),
    ],
)
def test_the_factors_are_those_of_chapter_6_and_stay_from_1_to_2(aim, equation):
    objective, smearedness, zeros = (
        Objective(augment="Sc", aim=aim),
        np.array([0, 4, 11.5, 18, 60]),
        np.zeros((1, 5)),
    )
    factors = np.exp(
        objective.log_fitness(zeros, zeros, [objective.factors(SIZES)[0].bonus({"Sc": smearedness})])
    )
    assert factors[0] == pytest.approx(equation(smearedness.clip(0, 18)))


def test_selection_follows_each_measure(tmp_path):
    """Scores count for next to nothing here."""
    conditions = {
        "up": {"objective": {"augment": "Sc", "ceiling": 3}},
        "target": {"objective": {"augment": "Sc", "ceiling": 3, "aim": 1}},
        "down": {"objective": {"augment": "Sc", "aim": "minimize"}},
        "entropy": {"objective.augment": "memory_entropy"},
        "corrected": {"objective.augment": "R_above_floor"},
    }
    search = {"selection": "tournament", "generations": 60, "population": 40}
    results = run(tmp_path, replicates=3, search=search, objective={"base": 1 + 1e-9}, conditions=conditions)
    smeared = dict(results.runs.group_by("condition").agg(pl.median("Sc")).rows())
    assert (smeared["down"], smeared["target"]) == pytest.approx((0, 1), abs=0.05)
    assert smeared["up"] > 1.5
    assert (
        results.runs.filter(condition="corrected").select(pl.col("R") - pl.col("R_floor")).to_series().min()
        > 0.4
    )
    memory = animat.evaluate(results.agent("entropy", 0), results.task("entropy")).trace.memory
    assert animat.measures.entropy(memory.reshape(-1, 8)) > 4


@pytest.mark.parametrize(
    ("settings", "same", "other"),
    [
        ({}, "r-raw", "R_above_floor"),
        ({"brain": {"gates": ["deterministic", "probabilistic"]}}, "R_above_floor", "R_raw"),
        ({"task": {"noise": 0.2}}, "R_above_floor", "R_raw"),
        ({"task": {"kind": "number-comparison", "inputs": 3}}, "R_above_floor", "R_raw"),
        ({"stages": [{"generation": 1, "task": {"noise": 0.2}}]}, None, "R_raw"),
    ],
)
def test_augmenting_by_r_leaves_out_its_floor_wherever_chance_enters(tmp_path, settings, same, other):
    def ancestors(measure):
        objective, search = {"augment": measure, "base": 1.001}, {"generations": 60, "population": 30}
        results = run(tmp_path / measure, replicates=2, objective=objective, search=search, **settings)
        return results.lineage["id"].to_list()

    default = ancestors("R")
    assert default != ancestors(other)
    assert same is None or default == ancestors(same)


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ({"aim": "minimize"}, "objective.aim: would have no effect"),
        (
            {"augment": "R", "aim": 4},
            "objective.aim: 4 is out of the measure's range. Give a target from 0 to 3",
        ),
        (
            {"augment": "R", "aim": "up"},
            'objective.aim: "up" is not known. Write "maximize", "minimize" or a number',
        ),
    ],
)
def test_an_aim_that_cannot_work_is_refused(objective, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.Experiment(objective=objective)
