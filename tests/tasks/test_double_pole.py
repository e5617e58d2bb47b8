import itertools

import numpy as np
import pytest
import reference_bodies as reference

from animat.errors import InputError, SettingsError
from animat.tasks import DoublePole, PoleEpisode, Trials

SCALES = np.array([4.8, 2, 0.52, 2, 0.52, 2])
GAINS = reference.pole_gains()


def balance(task, until, cases=None):
    """Each agent regulates until its own step, and then pushes hard. Also gives the states and actions."""
    episodes = task.start(Trials.alike(np.arange(task.cases) if cases is None else cases, len(until)))
    states, pushes = [episodes.pose], []
    for step in range(task.duration):
        regulated = sum(gain * row for gain, row in zip(GAINS, states[-1], strict=True))
        pushes.append(np.where(step < np.array(until)[:, None], regulated, 3).astype(np.float32))
        episodes.step(pushes[-1][None])
        states.append(episodes.pose)
    return episodes, np.array(states), np.array(pushes)


@pytest.mark.parametrize("settings", [{}, {"start_angle": 1, "cart_friction": 0, "minimum_force": 0}])
def test_motion_and_steps_survived_agree_with_the_reference(settings):
    task = DoublePole(steps=60, **settings)
    episodes, states, pushes = balance(task, [0, 30, *[5] * 15, 60])
    for agent in (0, 1, 17):
        state, survived = np.array([0, 0, np.radians(task.start_angle), 0, 0, 0]), 0
        for push in pushes[:, agent, 0]:
            state = reference.cart(state, push, task.minimum_force, task.cart_friction)
            if abs(state[0]) > 2.4 or abs(state[2::2]).max() > np.radians(36):
                break
            survived += 1
        np.testing.assert_allclose(states[-1, :, agent, 0], state, atol=1e-6)
        np.testing.assert_allclose(episodes.sensors[:, agent, 0], state / SCALES, atol=1e-6)
        assert episodes.scores()[agent] == survived
    assert episodes.alive[:, 0].tolist() == task.solved(episodes.scores()[:, 0]).tolist() == [0] * 17 + [1]


def test_without_friction_energy_changes_by_the_work_done():
    task = DoublePole(steps=40, cart_friction=0, hinge_friction=0)
    _, states, pushes = balance(task, [40])
    states, masses, lengths = states[..., 0, 0], reference.MASSES, reference.HALF_LENGTHS
    speed, angles, spins = states[:, 1:2], states[:, 2::2], states[:, 3::2]
    of_poles = speed**2 / 2 + lengths * (np.cos(angles) * (speed * spins + 9.8) + 2 / 3 * lengths * spins**2)
    energy = speed[:, 0] ** 2 / 2 + of_poles @ masses
    forces = np.sign(pushes.ravel()) * np.clip(10.0 * abs(pushes.ravel()), 10 / 256, 10)
    assert np.ptp(energy) > 0.01
    np.testing.assert_allclose(np.diff(energy), forces * np.diff(states[:, 0]), atol=1e-7)


def test_the_track_ends_an_episode():
    episodes, states, _ = balance(DoublePole(scoring="generalization", steps=30), [30], np.array([612]))
    assert abs(states[:, 2::2]).max() < np.radians(36)
    assert episodes.reported()[0].item() == (states[1:, 0] <= 2.4).sum() < 30


def test_damping_is_gruaus_formula():
    task = DoublePole(scoring="damping")
    episodes, states, _ = balance(task, [20, 900, 1000])
    scores, survived = episodes.scores()[:, 0], episodes.reported()[0][:, 0].astype(int)
    assert survived[0] < 100 < 900 < survived[1] < survived[2] == 1000
    wobbles = [abs(states[t - 99 : t + 1, :4, agent]).sum() for agent, t in enumerate(survived) if agent]
    np.testing.assert_allclose(scores, 0.1 * survived / 1000 + 0.9 * 0.75 / np.array([np.inf, *wobbles]))
    # The second agent fell, and only the first proof can tell.
    assert task.solved(scores).tolist() == [False, True, True]
    proof = task.proofs[0]
    assert proof.solved(balance(proof, [900, 1000])[0].scores()[:, 0]).tolist() == [False, True]


def test_generalization_counts_the_starts_that_last():
    task = DoublePole(scoring="generalization", steps=150)
    episodes, states, _ = balance(task, [150])
    shares = itertools.product([-0.9, -0.5, 0, 0.5, 0.9], repeat=4)
    starts = [[*np.multiply(own, [2.16, 1.35, 0.06283152, 0.15009752]), 0, 0] for own in shares]
    np.testing.assert_allclose(states[0, :, 0].T, starts, atol=1e-12)
    lasted = ([2.4, np.radians(36), np.radians(36)] >= abs(states[:, ::2, 0]).max(axis=0).T).all(axis=1)
    assert 0 < lasted.sum() < 625
    assert np.array_equal(episodes.scores()[0], lasted)
    assert task.solved((np.arange(625) < [[199], [200]]).mean(axis=1)).tolist() == [False, True]


@pytest.mark.parametrize(
    ("settings", "proofs"),
    [
        ({}, []),
        ({"generalize": True}, [(625, 1_000)]),
        ({"scoring": "damping"}, [(1, 1_000), (625, 1_000), (1, 100_000)]),
        ({"scoring": "damping", "generalize": False}, [(1, 1_000), (1, 100_000)]),
        ({"scoring": "generalization", "generalize": True}, []),
    ],
)
def test_proofs_keep_the_physics_and_need_none_of_their_own(settings, proofs):
    task = DoublePole(velocities=False, cart_friction=0, **settings)
    assert [(proof.cases, proof.duration) for proof in task.proofs] == proofs
    assert all((own.sensors, own.cart_friction, own.proofs) == (3, 0, ()) for own in task.proofs)


def test_hidden_velocities_can_be_concepts():
    episodes, states, _ = balance(DoublePole(velocities=False, with_concepts=True, steps=6), range(7))
    np.testing.assert_allclose(episodes.sensors.T, states[-1, ::2].T / SCALES[::2], rtol=1e-6)
    going = episodes.alive if episodes.alive is not None else np.s_[:]
    assert np.array_equal(
        episodes.concepts[0][going], np.tensordot([1, 2, 4], states[-1, 1::2] > 0, 1)[going]
    )


@pytest.mark.parametrize("until", [110, 150])
def test_one_episode_is_the_same_as_in_a_batch(until):
    task = DoublePole(scoring="damping", steps=150)
    episodes, _, pushes = balance(task, [3, until])
    episode = PoleEpisode(task)
    going = [episode.step(push) for push in [*pushes[:, 1, 0].tolist(), 1.0]]
    assert sum(going) == min(episodes.reported()[0][1, 0], 149)
    assert (episode.score, episode.sensors) == (episodes.scores()[1, 0], episodes.sensors[:, 1, 0].tolist())


def test_mistakes_are_named():
    with pytest.raises(SettingsError, match="steps: damping is measured over the last 100"):
        DoublePole(scoring="damping", steps=99)
    with pytest.raises(InputError, match="case: got 1"):
        PoleEpisode(DoublePole(), 1)
