"""Number comparison and n-back, against their definitions."""

import itertools

import numpy as np
import pytest
from families import founders

import animat
from animat.brains import RNN, Markov
from animat.tasks import NBack, NumberComparison


def outcome_on(task, brain=RNN(), seed=0):  # noqa: B008
    genome = founders(brain, task.sensors, task.actions, 1, seed=5)[0]
    return animat.evaluate(animat.Agent(brain, genome), task, seed=seed)


@pytest.mark.parametrize(
    ("inputs", "gap", "filling"),
    [(5, 3, "noise"), (5, 2, "sparse-noise"), (1, 0, "noise"), (3, 1, "ones"), (7, 5, "zeros")],
)
def test_number_comparison(inputs, gap, filling):
    task = NumberComparison(inputs=inputs, gap=gap, filling=filling)
    outcome = outcome_on(task)
    patterns = [[number >> bit & 1 for bit in range(inputs)] for number in range(2**inputs)]
    pairs = [
        (first, second)
        for first, second in itertools.product(patterns, repeat=2)
        if sum(first) != sum(second)
    ]
    sensors, larger = outcome.trace.sensors, np.array([sum(second) > sum(first) for first, second in pairs])
    assert sensors.shape == (task.cases, 2 * gap + 3, inputs)
    assert sensors[:, [0, gap + 1]].tolist() == list(map(list, pairs))
    assert not sensors[:, -1].any()
    if gap:
        shown = np.delete(sensors, [0, gap + 1, -1], axis=1).mean(axis=0)
        assert shown == pytest.approx(
            {"zeros": 0, "ones": 1, "noise": 0.5, "sparse-noise": 0.25}[filling],
            abs=0.07 * ("noise" in filling),
        )
    in_play = [[number in map(sum, pair) for number in range(inputs + 1)] for pair in pairs]
    assert (outcome.trace.concepts == np.column_stack([in_play, larger])[:, None]).all()
    assert (outcome.case_scores == ((outcome.trace.actions[:, -1, 0] > 0) == larger)).all()


def test_the_default_has_772_cases_of_9_steps_and_7_concepts():
    assert outcome_on(NumberComparison()).trace.concepts.shape == (772, 9, 7)


@pytest.mark.parametrize("lags", [[1, 3, 5, 7, 8], [2], [*range(11, 0, -1)]])
def test_n_back(lags):
    outcome = outcome_on(NBack(lags=lags, sequences=70, steps=30))
    bits, actions, first = outcome.trace.sensors[..., 0], outcome.trace.actions > 0, max(lags)
    assert bits.shape == (70, first + 30)
    assert bits.mean() == pytest.approx(0.5, abs=0.03)
    right = [
        actions[:, step, n] == bits[:, step - lag]
        for step in range(first, first + 30)
        for n, lag in enumerate(lags)
    ]
    assert outcome.case_scores == pytest.approx(np.mean(right, axis=0))
    for step, (n, lag) in itertools.product(range(first + 30), enumerate(lags)):
        assert (
            outcome.trace.concepts[:, step, n] == (bits[:, step + 1 - lag] if step + 1 >= lag else 0)
        ).all()


def test_a_shift_register_solves_n_back_and_knows_one_bit():
    def copy(source, target):
        return [43, 212, 0, 0, source, 0, 0, 0, target, 0, 0, 0, 0, 0, 0, 0, 1, *[0] * 59]

    genome = np.array(copy(0, 2) + copy(2, 3) + copy(3, 1), np.uint8)
    outcome = animat.evaluate(animat.Agent(Markov(hidden=2), genome), NBack(lags=2, steps=200))
    assert outcome.score == 1
    assert pytest.approx(1, abs=0.01) == outcome.R
