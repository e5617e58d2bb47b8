"""Any brain runs on any task, with R and smearedness."""

import numpy as np
import pytest
import reference
from families import BRAINS, TASKS, founders, keys

import animat
from animat.measures import MEASURES
from animat.problems import Evaluator, brain_keys
from animat.tasks import Trials


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
@pytest.mark.parametrize("brain", BRAINS.values(), ids=BRAINS)
def test_a_batch_gives_what_each_agent_does_alone_and_r_is_that_of_its_trace(brain, task):
    chosen, worlds = np.array([0, 1, 0, 2, 0, 3]), np.array([0, 0, 0, 1, 1, 1])
    genomes, cases = (
        founders(brain, task.sensors, task.actions, 4).take(chosen),
        np.arange(task.cases)[:: 1 + task.cases // 40],
    )
    trials = Trials(np.array([cases, cases[::-1]]), keys(2), worlds)
    measuring, scoring = Evaluator(brain, task, tuple(MEASURES)), Evaluator(brain, task)
    found, scored = (
        evaluate(genomes, trials, brain_keys(trials.keys)[worlds]) for evaluate in (measuring, scoring)
    )
    assert (found["score"] == scored["score"]).all()
    for agent, world in enumerate(worlds):
        alone = animat.evaluate(
            animat.Agent(brain, genomes[agent]), task, cases=trials.cases[world], seed=trials.keys[world]
        )
        assert [getattr(alone, name) for name in ("score", *MEASURES)] == [
            found[name][agent] for name in ("score", *MEASURES)
        ]
    if not brain.hidden:
        assert alone.R == 0
        return
    trace = alone.trace
    sensors, memory = (
        reference.bits(values[trace.alive], brain.binarize) for values in (trace.sensors, trace.memory)
    )
    assert (
        pytest.approx(
            reference.information(
                np.delete(trace.concepts[trace.alive], task.irrelevant_concepts, axis=1).tolist(),
                memory,
                sensors,
            ),
            abs=1e-8,
        )
        == alone.R
    )


@pytest.mark.parametrize("name", ["probabilistic gates", "feedback gates", "buffet"])
def test_twins_that_draw_are_each_run_but_count_as_one_network(name):
    brain, task = BRAINS[name], TASKS["n-back"]
    twins = founders(brain, task.sensors, task.actions, 1).take(np.zeros(20, int))
    found = Evaluator(brain, task, ("R",))(twins, Trials.alike(np.arange(task.cases), 20), keys(20))
    assert len(set(found["R"])) > 10
    assert len(set(found["network"])) == 1
