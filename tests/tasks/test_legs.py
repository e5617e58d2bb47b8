"""The walker and the hexapod."""

import circuits
import numpy as np
import pytest
import reference_bodies as reference
from families import BRAINS, founders

import animat
from animat.errors import SettingsError
from animat.tasks import Hexapod, Trials, Walker

STAND, SWING = (1, 1, -1), (-1, -1, 1)
TRIPOD = 0, 0.5, 0, 0.5, 0, 0.5


def held_actions(steps, actions, agents, hold):
    """Random, some beyond the range, each kept for a while; `[step, action, agent, case]`."""
    rng = np.random.default_rng(0)
    drawn = rng.uniform(-1.5, 1.5, (steps, actions, agents, 1)).astype(np.float32)
    drawn[:, ::3] += 0.7
    drawn[:, 1::3, 1:] += 0.7
    changes = np.where(rng.random(drawn.shape) < 1 / hold, np.arange(steps)[:, None, None, None], 0)
    return np.take_along_axis(drawn, np.maximum.accumulate(changes), axis=0)


def walk(task, actions):
    """The finished episodes of the first case, and after each step x and the sensors."""
    episodes, seen = task.start(Trials.alike(np.arange(1), actions.shape[2])), []
    for own in actions:
        episodes.step(own)
        seen.append([episodes.pose.position, *episodes.sensors.copy(), *episodes.concepts.copy()])
    return episodes, np.array(seen)[..., 0]


def marching(phases, cycle=220, steps=2200, duty=0.55):
    """Actions for one hexapod whose feet land at these phases."""
    down = (np.arange(steps)[:, None] / cycle - phases) % 1 < duty
    return np.where(down[..., None], STAND, SWING).astype(np.float32).reshape(steps, 18, 1, 1)


def march(actions):
    episodes = Hexapod(start_angles="middle").start(Trials.alike(np.arange(1), 1))
    for own in actions:
        episodes.step(own)
    return episodes.scores().item(), episodes.reported()[0].item()


@pytest.mark.parametrize(("time", "score"), circuits.FIVE_NEURON_SCORES.items())
def test_beers_five_neurons_walk_as_in_his_program(time, score):
    episodes = circuits.finish(circuits.FIVE_NEURON_WALKER, Walker(time=time))
    assert episodes.scores().item() == pytest.approx(score, abs=2e-6)


@pytest.mark.parametrize(("velocity", "circuit"), circuits.TWO_NEURON_WALKERS.items())
def test_two_neurons_walk_as_listed(velocity, circuit):
    task, lifts, was_down = Walker(drive="one-neuron", dt=0.01, time=330), [], False
    for step, (episodes, actions) in enumerate(circuits.run(circuit, task)):
        if was_down > (was_down := actions.item() > 0) and step > 22_000:
            lifts.append((step * task.dt, episodes.pose.position.item()))
            if len(lifts) == 2:
                break
    time, distance = np.subtract(lifts[1], lifts[0])
    assert distance / time == pytest.approx(velocity, abs=0.001)


def test_the_best_stride_has_the_velocity_that_algebra_gives():
    """Push over 15, coast over 12.5, and swing through 60 degrees."""
    stance = (2 * 15 / 0.05) ** 0.5 + 12.5 / (2 * 15 * 0.05) ** 0.5
    cycle = stance + (2 * (np.pi / 3) / 0.025) ** 0.5
    task = Walker(time=3 * cycle, dt=0.002)
    episodes = task.start(Trials.alike(np.arange(1), 1))
    stand, swing = np.float32([STAND, SWING])[..., None, None]
    for step in range(task.duration):
        episodes.step(stand if step * task.dt % cycle < stance else swing)
    assert episodes.scores().item() == pytest.approx(0.627, abs=5e-4)
    assert task.solved(episodes.scores())


def test_the_walker_agrees_with_the_reference():
    task, actions = Walker(sensor=True, time=150, dt=0.5), held_actions(300, 3, 11, hold=60)
    episodes, seen = walk(task, actions)
    x, angle, down = np.array([list(reference.walker(actions[..., own, 0], 0.5)) for own in range(11)]).T
    np.testing.assert_allclose(seen[:, 0], x, atol=1e-9)
    np.testing.assert_allclose(seen[:, 1], 5 * angle / reference.LIMIT, atol=1e-6)
    assert np.array_equal(seen[:, 2], down + 2 * (angle > 0))
    assert x[-1].min() < 0 < x[-1].max()
    np.testing.assert_allclose(episodes.scores()[:, 0], np.maximum(x[-1], 0) / 150)


@pytest.mark.parametrize("brain", BRAINS.values(), ids=BRAINS)
def test_any_brain_walks_without_a_sensor(brain):
    task = Walker(time=20, dt=1)
    outcome = animat.evaluate(animat.Agent(brain, founders(brain, 0, 3, 1)[0]), task)
    *_, (x, _, _) = reference.walker(outcome.trace.actions[0], 1)
    assert outcome.score == pytest.approx(max(x, 0) / 20)
    assert outcome.R >= 0


def test_the_hexapod_agrees_with_the_reference():
    task, actions = Hexapod(time=100, dt=0.5), held_actions(200, 18, 11, hold=25)
    _, seen = walk(task, actions)
    angles = np.arcsin(task.start(Trials.alike(np.arange(1), 1)).pose.ahead.ravel() / 15)
    expected = [list(reference.hexapod(actions[..., own, 0], 0.5, angles)) for own in range(11)]
    np.testing.assert_allclose(seen[:, :7], np.transpose(expected, (1, 2, 0)), atol=2e-7)
    assert 0.2 < (np.diff(seen[:, 0], axis=0) != 0).mean() < 0.8
    assert np.array_equal(seen[:, 7], 2 ** np.arange(6) @ (actions[:, ::3, :, 0] > 0))


def test_sensors_show_random_angles_unless_they_are_cut():
    def sensed(generator):
        task = Hexapod(generator=generator)
        trials = Trials(np.tile(np.arange(task.cases), (200, 1)), np.arange(200, dtype="u8"), np.arange(200))
        return task.start(trials).sensors / reference.LIMIT

    on, off = sensed("mixed").T
    np.testing.assert_allclose(np.quantile(on, [0, 0.25, 0.5, 1]), [-1, -0.5, 0, 1], atol=0.1)
    assert np.array_equal(sensed("reflexive").T[0], on)
    assert not off.any()
    assert not sensed("central").any()


def test_a_tripod_gait_solves_the_task_and_hopping_or_rocking_does_not():
    assert Hexapod().goal < march(marching(TRIPOD, cycle=240, duty=0.65))[0] < 1
    assert march(marching([0] * 6, cycle=240, duty=0.65))[0] < 0.65
    assert march(marching([0, 0, 0, 0.5, 0.5, 0.5], duty=0.45))[0] == 0


@pytest.mark.parametrize(
    ("phases", "tripod"),
    [
        (TRIPOD, 1),
        ((0.3, 0.9, 0.28, 0.8, 0.4, 0.85), 1),
        ((0, 0.5, 0.17, 0.5, 0, 0.5), 0),
        ((0, 0.4, 0, 0.6, 0, 0.5), 0),
        ((0, 0.3, 0, 0.3, 0, 0.3), 0),
        (np.arange(6) / 6, 0),
        ((0,) * 6, 0),
    ],
)
def test_tripods_are_told_by_their_phases(phases, tripod):
    assert march(marching(phases))[1] == tripod


def test_a_tripod_needs_every_leg_to_keep_the_rhythm_to_the_end():
    stopped, lame, hasty = (marching(TRIPOD) for _ in range(3))
    stopped[1500:], lame[:, 3], hasty[:, :3] = stopped[1500], 1, marching(TRIPOD, cycle=220 / 3)[:, :3]
    hasty[-200:, 0] = -1
    assert [march(actions)[1] for actions in (stopped, lame, hasty)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"noise": 0.1}, "noise: would have no effect"),
        ({"time": 0.01}, "time: a time of 0.01 in steps of 0.1 makes 0.1 steps"),
        ({"starts": 2, "start_angles": "middle"}, "starts: would have no effect"),
        ({"dt": 1e-9}, "dt: .* from 1 to 1,000,000"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(SettingsError, match=message):
        (Hexapod if "starts" in settings else Walker)(**settings)
