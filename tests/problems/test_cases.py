"""Subsets, withheld cases and sensor noise."""

import numpy as np
import own
import pytest
from families import founders

import animat
from animat.brains import RNN
from animat.problems import Cases, Training
from animat.tasks import BlockCatching, NumberComparison

TASK, SEEDS = BlockCatching(), np.arange(1, 301)


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("spaced", [16 * pattern + cell for pattern in range(4) for cell in (0, 4, 8, 12)]),
        ("grouped", [16 * pattern + cell for pattern in range(4) for cell in (0, 1, 2, 3)]),
        ("one-block-one-direction", list(range(16))),
    ],
)
def test_block_catching_withholds_as_in_chapter_5(scheme, expected):
    trained, withheld = Cases(withhold=scheme).split(TASK, SEEDS[:2])
    assert withheld.tolist() == [expected] * 2
    assert sorted([*trained[1], *expected]) == list(range(64))


def test_the_smallest_block_is_withheld_even_if_it_is_to_be_avoided():
    withheld = Cases(withhold="one-block-one-direction").split(BlockCatching(catch=4, avoid=2), SEEDS[:1])[1]
    assert withheld.tolist() == [list(range(32, 48))]


def test_random_withholding_is_even_and_belongs_to_the_replicate():
    cases, task = Cases(withhold="random"), NumberComparison()
    withheld = cases.split(task, SEEDS)[1]
    assert withheld.shape == (300, 193)
    assert len(np.unique(withheld, axis=0)) == 300
    assert np.bincount(withheld.ravel()).std() == pytest.approx(np.sqrt(300 * 0.25 * 0.75), rel=0.1)
    assert (cases.split(task, SEEDS[7:8])[1] == withheld[7]).all()


def test_subsets_are_fresh_even_and_never_withheld():
    cases = Cases(subset=12, withhold="random")
    training, trained = Training(TASK, cases, SEEDS[:3]), cases.split(TASK, SEEDS[:3])[0]
    drawn = np.array([training.selecting(generation, np.arange(3)).cases[1] for generation in range(2_000)])
    assert (np.diff(drawn) > 0).all()
    assert len(np.unique(drawn, axis=0)) == 2_000
    numbers, counts = np.unique(drawn, return_counts=True)
    assert numbers.tolist() == trained[1].tolist()
    assert counts == pytest.approx(500, abs=80)


def sensed(task, seed=0):
    brain = RNN()
    return animat.evaluate(
        animat.Agent(brain, founders(brain, task.sensors, task.actions, 1)[0]), task, seed=seed
    ).trace.sensors


@pytest.mark.parametrize("noise", [0.1, 1])
def test_a_noisy_sensor_is_wrong_half_as_often_as_it_is_random(noise):
    wrong = sensed(NumberComparison(noise=noise)) != sensed(NumberComparison())
    assert wrong.mean(axis=(0, 1)) == pytest.approx(noise / 2, abs=0.02)
    assert (wrong[..., 0] & wrong[..., 1]).mean() == pytest.approx(noise**2 / 4, abs=0.015)
    assert (wrong[:, 1:] & wrong[:, :-1]).mean() == pytest.approx(noise**2 / 4, abs=0.015)


def test_real_sensors_get_normal_noise():
    errors = np.array([sensed(own.Follow(noise=2), seed) - sensed(own.Follow()) for seed in range(50)])
    assert errors.mean() == pytest.approx(0, abs=0.1)
    assert (abs(errors) < 2).mean() == pytest.approx(0.683, abs=0.02)
