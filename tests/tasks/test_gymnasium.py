import gymnasium
import numpy as np
import pytest
from families import founders
from gymnasium import spaces
from helpers import assert_same_results, page_of, run

import animat
from animat.brains import RNN, Markov
from animat.tasks import Gymnasium
from animat.tasks._numpy._gym_spaces import action_code


def outcome_on(task, brain):
    return animat.evaluate(
        animat.Agent(brain, founders(brain, task.sensors, task.actions, 1, seed=3)[0]), task
    )


@pytest.mark.parametrize(
    ("env", "hide"), [("CartPole-v1", []), ("CartPole-v1", [1, 3]), ("Pendulum-v1", []), ("Pendulum-v1", [2])]
)
def test_episodes_are_those_of_the_real_environment(env, hide):
    outcome, real = (
        outcome_on(Gymnasium(env=env, hide=hide, seeds="fixed", episodes=4), RNN()),
        gymnasium.make(env),
    )
    for case, score in enumerate(outcome.case_scores):
        observation, total, steps, over = real.reset(seed=case)[0], 0, 0, False
        while not over:
            assert (outcome.trace.sensors[case, steps] == np.delete(observation, hide)).all()
            first, second = outcome.trace.actions[case, steps].astype(float)
            action = (
                int(second > first)
                if env == "CartPole-v1"
                else np.float32([np.clip(2 * (first - second), -2, 2)])
            )
            observation, reward, terminated, truncated, _ = real.step(action)
            total, steps, over = total + reward, steps + 1, terminated or truncated
        assert (score, outcome.trace.alive[case].sum()) == (total, steps)
    assert np.isnan(outcome.R)


def test_cuts_and_discrete_observations_are_bits():
    cut = outcome_on(Gymnasium(cuts=[-0.01, 0.01], hide=0, seeds="fixed", episodes=1), Markov())
    first = gymnasium.make("CartPole-v1").reset(seed=0)[0]
    assert cut.trace.sensors[0, 0].tolist() == (first[1:, None] > [-0.01, 0.01]).ravel().tolist()
    lake = outcome_on(Gymnasium(env="FrozenLake-v1", options={"is_slippery": False}), Markov())
    assert lake.trace.sensors[0, 0].tolist() == [1] + [0] * 15


@pytest.mark.parametrize(
    "space",
    [
        spaces.Discrete(3, start=-1),
        spaces.MultiDiscrete([[2, 3]], start=[[5, 0]]),
        spaces.MultiBinary(3),
        spaces.Box(np.float32([0, -np.inf]), np.float32([4, np.inf])),
        spaces.Box(0, 9, (2, 2), int),
        spaces.Dict(turn=spaces.Discrete(2), both=spaces.Tuple([spaces.Box(-1, 1), spaces.MultiBinary(1)])),
    ],
    ids=str,
)
def test_any_outputs_give_an_action_of_the_space(space):
    code = action_code(space)
    outputs = np.random.default_rng(0).choice(np.float32([0, 1, -0.3, 3e38, -3e38]), (50, code.outputs))
    actions = list(code.decode(outputs))
    assert all(action in space for action in actions)
    assert len(set(map(str, actions))) >= 3


def test_bits_reach_both_ends_and_the_middle_of_a_range():
    assert action_code(spaces.Box(0, 4)).decode(np.float32([[0, 1], [0, 0], [1, 0]])).ravel().tolist() == [
        0,
        2,
        4,
    ]


class Telling(gymnasium.ObservationWrapper):
    def observation(self, observation):
        return observation

    def reset(self, **keywords):
        observation, _ = super().reset(**keywords)
        return observation, self.told(observation)

    def step(self, action):
        observation, *rest, _ = super().step(action)
        return observation, *rest, self.told(observation)

    def told(self, observation):
        return {
            "Falling": observation[3] > 0,
            "zone": np.digitize(observation[0], [-0.02, 0.02]),
            "speed": observation[1],
        }


def telling():
    return Telling(gymnasium.make("CartPole-v1"))


def test_concepts_come_from_info():
    trace = outcome_on(
        Gymnasium(env=telling, concepts={"Falling": 2, "zone": 3, "observation[1]": 2}), RNN()
    ).trace
    sensed = trace.sensors[trace.alive]
    expected = [sensed[:, 3] > 0, np.digitize(sensed[:, 0], [-0.02, 0.02]), sensed[:, 1] > 0]
    assert (expected == trace.concepts[trace.alive].T).all()


def test_a_run_with_hidden_velocities_and_r_is_the_same_on_two_workers(tmp_path):
    settings = {
        "replicates": 2,
        "task": {
            "kind": "gymnasium",
            "env": telling,
            "hide": [1, 3],
            "episodes": 2,
            "concepts": {"Falling": 2},
        },
        "search": {"population": 10, "generations": 4},
        "objective.augment": "R",
    }
    one, two = run(tmp_path / "one", **settings), run(tmp_path / "two", workers=2, **settings)
    assert_same_results(one, two)
    assert one.lineage["R"].max() > 0


@pytest.mark.parametrize(("env", "steps", "gain"), [("CartPole-v1", 60, 15), ("Pendulum-v1", 30, 5)])
def test_scores_rise_and_a_report_needs_no_concepts(tmp_path, env, steps, gain):
    task = {"kind": "gymnasium", "env": env, "steps": steps, "episodes": 2, "seeds": "fixed"}
    results = run(
        tmp_path, replicates=3, task=task, brain=RNN(layers=[]), search={"population": 20, "generations": 12}
    )
    first, last = (results.generations.filter(generation=g)["mean_score"].mean() for g in (0, 12))
    assert last > first + gain
    assert results.runs["R"].null_count() == results.runs["gates"].null_count() == 3
    assert "R along the line" not in page_of(results)


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"env": "Cartpole-v1"}, r'task.env: "Cartpole-v1" is not registered. Did you mean "CartPole-v1"'),
        ({"options": {"gravity": 3}}, "task.options: .*gravity"),
        ({"hide": 4}, "task.hide: there is no observation 4. They run from 0 to 3"),
        ({"env": "CliffWalking-v1"}, "task.steps: this environment has no limit"),
        ({"env": telling, "concepts": "falling"}, 'info has no "falling". Did you mean "Falling"'),
        (
            {"env": telling, "concepts": "speed"},
            r'concept "speed" is -?0\.\d+ in case 0. R needs discrete concepts',
        ),
    ],
)
def test_mistakes_are_explained_before_a_folder_is_made(tmp_path, task, message):
    with pytest.raises(animat.AnimatError, match=message):
        run(tmp_path / "out", task={"kind": "gymnasium", **task})
    assert not (tmp_path / "out").exists()
