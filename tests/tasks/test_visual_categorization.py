import circuits
import numpy as np
import pytest
import reference_bodies as reference

from animat.errors import SettingsError
from animat.tasks import Trials, VisualCategorization


def start(task):
    return task.start(Trials.alike(np.arange(task.cases), 1))


def test_the_agent_of_beers_package_ends_where_it_does_there():
    task = VisualCategorization(avoid="line", offsets=circuits.VISUAL_OFFSETS)
    episodes, (circles, lines) = circuits.finish(circuits.VISUAL_AGENT, task), circuits.VISUAL_GAPS.values()
    assert task.duration == 867
    np.testing.assert_allclose((episodes.pose.agent - episodes.pose.object)[0], circles + lines, atol=6e-4)
    caught, avoided = 1 + np.divide(circles, 45), np.divide(lines, -45)
    np.testing.assert_allclose(episodes.scores()[0], [*caught, *avoided], atol=1e-4)
    np.testing.assert_allclose(
        np.nanmean(episodes.reported(), axis=(1, 2)), [caught.mean(), avoided.mean()], 1e-4
    )


def test_rays_meet_the_outlines_where_geometry_says():
    task = VisualCategorization(speed=13, dt=1, offsets=[-41, -8, 3, 19.5])
    turns = np.exp(2j * np.pi * np.arange(2000) / 2000 + 1e-9j)
    outlines = [15 * turns] * 4 + [30 / 2**0.5 * turns[::500]] * 4
    episodes, lit = start(task), 0
    for step in range(task.duration + 1):
        for case, (outline, offset) in enumerate(zip(outlines, task.offsets * 2, strict=True)):
            corners = outline + offset + (275 - 13 * step) * 1j
            expected = reference.rays(np.column_stack([corners.real, corners.imag]))
            np.testing.assert_allclose(episodes.sensors[:, 0, case], expected, atol=1e-4)
            assert episodes.concepts[0, 0, case] == (case < 4) + 2 * (offset < 0)
            lit += np.count_nonzero(expected)
        episodes.step(np.zeros((2, 1, 8), np.float32))
    assert lit > 200


def test_reversing_sensors_and_actions_mirrors_the_world_exactly():
    whole, half = (VisualCategorization(speed=30, symmetric=symmetric) for symmetric in (False, True))
    episodes, positive, rng = start(whole), start(half), np.random.default_rng(0)
    right, left = np.r_[6:12, 18:24], np.r_[5:-1:-1, 17:11:-1]
    for _ in range(whole.duration):
        actions = rng.uniform(-1, 1, (2, 1, 24)).astype(np.float32)
        actions[..., left] = actions[::-1, :, right]
        episodes.step(actions)
        positive.step(actions[..., right].copy())
        assert np.array_equal(episodes.sensors[::-1, :, left], positive.sensors)
    assert episodes.pose.object[0, [0, 11]].tolist() == [-50, 50]
    assert np.array_equal(episodes.scores()[:, left], positive.scores())


def test_actions_are_clipped_and_walls_stop_the_agent():
    episodes, places = start(VisualCategorization(offsets=10, dt=1)), []
    for _ in range(50):
        episodes.step(np.float32([[[9, -1]], [[-9, 0]]]))
        places.append(episodes.pose.agent[0].tolist())
    assert (places[0], places[-1]) == ([5, -2.5], [200, -125])
    assert episodes.scores().tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"offsets": [5, 5]}, "listed twice"),
        ({"offsets": [5, 10], "symmetric": True}, "not pairs of mirror images"),
        ({"speed": 1e-9}, "Raise speed or dt"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(SettingsError, match=message):
        VisualCategorization(**settings)
