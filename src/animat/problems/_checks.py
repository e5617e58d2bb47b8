"""Trying a user's own task or brain before anything evolves.

Wrong shapes and values are refused wherever they arise. What is checked here shows only in a comparison:
results must not depend on what else is in the batch, or they would differ with the number of workers.
"""

import numpy as np

from animat.brains import Brain
from animat.errors import OwnCodeError
from animat.kernels import Array, convert, pack
from animat.tasks import Task, Trials

# Unlike any likely number of cases or channels, so that swapped axes show.
_AGENTS = 13
_MAX_EPISODES = 1 << 14
_BRAIN_CASES, _BRAIN_STEPS = 19, 20


def check_task(task: Task) -> None:
    """Play the task with random actions: twice, and then a few episodes alone."""
    agents = min(_AGENTS, max(2, min(task.episodes_at_once, _MAX_EPISODES) // task.cases))
    cases = np.arange(task.cases)[:: -(-task.cases // _MAX_EPISODES)]
    trials = Trials.alike(cases, agents, key=1)

    def play(agent: slice, case: slice) -> list[Array]:
        rng = np.random.default_rng(0)
        episodes = task.start(Trials(trials.cases[:, case], trials.keys, trials.worlds[agent]))
        seen = []
        for _ in range(task.duration):
            if (alive := episodes.alive) is not None and not alive.any():
                break
            seen += [
                channels * (True if alive is None else alive)
                for channels in (episodes.sensors, episodes.concepts)
            ]
            actions = rng.uniform(-1, 1, (task.actions, agents, len(cases))).astype(np.float32)
            episodes.step(convert(actions[:, agent, case].copy(), task.actions, task.real_actions))
        return [episodes.scores()[None], *seen]

    name, everything = type(task).__name__, slice(None)
    together = play(everything, everything)
    if not _same(play(everything, everything), together, everything, everything):
        raise OwnCodeError(
            f"{name}: the same actions gave different episodes the second time, so no run could be repeated. "
            "For random numbers, set chance = True and draw them from world.random; keep all state on world."
        )
    for agent, case in ((agents - 1, len(cases) - 1), (agents // 2, len(cases) // 2), (0, 0)):
        part = slice(agent, agent + 1), slice(case, case + 1)
        if not _same(play(*part), together, *part):
            raise OwnCodeError(
                f"{name}: case {cases[case]} went differently alone than among other episodes. An episode "
                "may depend only on world.case and its actions: look for a sum, an any() or a position over "
                "whole arrays, or for world.random called under a condition."
            )


def check_brain(brain: Brain, task: Task) -> None:
    """Give random founders random sensors: twice, and then one of them alone."""
    keys = np.arange(_AGENTS, dtype=np.uint64)
    networks = brain.decode(
        brain.encoding(task.sensors, task.actions).random(keys), task.sensors, task.actions
    )
    inputs = np.random.default_rng(0).integers(0, 2, (_BRAIN_STEPS, task.sensors, _AGENTS, _BRAIN_CASES))

    def play(agents: Array) -> list[Array]:
        activity, seen = networks.take(agents).start(_BRAIN_CASES, keys[agents]), []
        for sensors in inputs:
            given = convert(pack(sensors[:, agents]), task.sensors, brain.real)
            seen += [activity.step(given, np.arange(len(agents))).copy(), activity.memory.copy()]
        return seen

    name, everyone = type(brain).__name__, np.arange(_AGENTS)
    together = play(everyone)
    if not _same(play(everyone), together, slice(None), slice(None)):
        raise OwnCodeError(
            f"{name}: the same sensors gave different actions or memory the second time, so no run could be "
            "repeated. Draw no random numbers, and keep all state in memory."
        )
    if not _same(play(everyone[-1:]), together, slice(-1, None), slice(None)):
        raise OwnCodeError(
            f"{name}: an agent behaved differently alone than among others. Look for a sum, a mean or a "
            "maximum over the first axis, which runs over the agents."
        )


def _same(part: list[Array], whole: list[Array], agents: slice, cases: slice) -> bool:
    return all(
        np.array_equal(own, values[:, agents, cases]) for own, values in zip(part, whole, strict=False)
    )
