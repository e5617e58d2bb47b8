"""What holds for every task. Registering a kind enrols it."""

import numpy as np
import pytest

from animat import tasks
from animat.kernels import pack, unpack, words_for


@pytest.fixture(params=tasks.KINDS.values(), ids=tasks.KINDS)
def task(request):
    return request.param()


def play(task, cases, actions):
    """What is seen, `[step, channel, agent, case]`, and the scores."""
    episodes, seen = task.start(cases), []
    for step in range(task.duration):
        assert episodes.sensors.shape == (words_for(task.sensors), *cases.shape)
        seen.append([*unpack(episodes.sensors, task.sensors), *unpack(episodes.concepts, len(task.concepts))])
        episodes.step(pack(actions[step]))
    return np.array(seen), episodes.scores()


def test_an_episode_depends_on_its_case_and_its_actions_alone(task):
    rng = np.random.default_rng(0)
    cases = rng.integers(0, task.cases, (5, 27))
    actions = rng.integers(0, 2, (task.duration, task.actions, 5, 27))
    seen, scores = play(task, cases, actions)
    assert scores.shape == cases.shape
    assert scores.std() > 0
    for agent, case in zip(rng.integers(0, 5, 20), rng.integers(0, 27, 20), strict=True):
        seen_alone, score_alone = play(
            task, cases[agent, case, None, None], actions[..., agent, case, None, None]
        )
        assert (seen_alone[..., 0, 0] == seen[..., agent, case]).all()
        assert score_alone == scores[agent, case]


def test_a_higher_score_is_fitter(task):
    assert (np.diff(task.merit(np.linspace(0, 1, 9))) > 0).all()


def test_settings_survive_being_stored(task):
    assert type(task)(**task.model_dump(mode="json")) == task
