"""What holds for every task."""

import numpy as np
import pytest
from families import TASKS, keys

from animat import tasks
from animat.kernels import convert, words_for
from animat.problems import check_task
from animat.tasks import Trials


@pytest.fixture(params=TASKS.values(), ids=TASKS)
def task(request):
    return request.param


def play(task, trials, actions):
    """What is seen while alive, `[step, channel, agent, case]`, and the scores."""
    episodes, seen = task.start(trials), []
    for step in range(task.duration):
        sensors, alive = episodes.sensors, True if episodes.alive is None else episodes.alive
        assert sensors.shape == (
            task.sensors if task.real_sensors else words_for(task.sensors),
            *actions.shape[2:],
        )
        seen.append(np.concatenate([sensors, episodes.concepts]) * alive)
        if np.any(alive):
            episodes.step(convert(actions[step].copy(), task.actions, task.real_actions))
    return np.array(seen), episodes.scores()


def test_an_episode_depends_on_its_case_its_world_and_its_actions_alone(task):
    rng = np.random.default_rng(0)
    trials = Trials(rng.integers(0, task.cases, (3, 27)), keys(3), np.array([0, 0, 1, 2, 2]))
    actions = rng.uniform(-1, 1, (task.duration, task.actions, 5, 27)).astype(np.float32)
    seen, scores = play(task, trials, actions)
    assert scores.shape == (5, 27)
    assert scores.std() > 0
    for agent, case in zip(rng.integers(0, 5, 20), rng.integers(0, 27, 20), strict=True):
        world = trials.worlds[agent]
        alone = Trials.alike(trials.cases[world, case, None], 1, trials.keys[world])
        seen_alone, score_alone = play(task, alone, actions[..., agent, case, None, None])
        assert (seen_alone[..., 0, 0] == seen[..., agent, case]).all()
        assert score_alone == scores[agent, case]


def test_the_key_matters_just_if_the_task_says_that_it_has_chance(task):
    actions = np.zeros((task.duration, task.actions, 1, task.cases), np.float32)
    first, second = (play(task, Trials.alike(np.arange(task.cases), 1, key), actions)[0] for key in (1, 2))
    assert (first != second).any() == getattr(task, "chance", False)


def test_it_passes_the_check_that_users_tasks_get(task):
    assert check_task(task) is None


def test_a_higher_score_is_fitter(task):
    assert (np.diff(task.merit(np.linspace(-1, 1, 9), task.cases)) > 0).all()


def test_settings_survive_being_stored(task):
    assert tasks.FAMILY.build(task.model_dump(mode="json")).model_dump() == task.model_dump()
