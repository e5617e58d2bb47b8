"""An agent's life as samples of bits."""

import numbers
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from animat.errors import InputError
from animat.kernels import Array, unpack, words_for
from animat.measures import cut_at_medians
from animat.problems import Agent, Outcome, evaluate
from animat.tasks import Task


class Observed(Agent):
    """An agent with its `outcome` on all the cases of a task. Analyses with that task and seed reuse it."""

    def __init__(self, agent: Agent, task: Task | None = None, seed: int = 0) -> None:
        self.outcome, self.seed = evaluate(agent, task, seed=seed), seed
        super().__init__(agent.brain, agent.genome, agent.on(task)[0])


def observe(agent: Agent, task: Task | None, cases: ArrayLike | None, seed: int) -> Outcome:
    if (
        isinstance(agent, Observed)
        and agent.on(task)[0] is agent.task
        and cases is None
        and seed == agent.seed
    ):
        return agent.outcome
    return evaluate(agent, task, cases=cases, seed=seed)


@dataclass(frozen=True)
class Samples:
    """A sample for each step of each episode, `[sample, channel]`. All but the concepts are bits.

    Attributes:
        memory, actions: After the step's update.
        memory_before, actions_before: Before it. An episode starts from zeros, which are cut like any value.
        step, length: The sample's place in its episode, and the episode's number of steps, `[sample]`.
    """

    sensors: Array
    concepts: Array
    memory: Array
    actions: Array
    memory_before: Array
    actions_before: Array
    step: Array
    length: Array


def sample(agent: Agent, task: Task | None, cases: ArrayLike | None, seed: int) -> Samples:
    """Real values are cut as for R. Actions are on above zero, unless the task takes them as reals."""
    trace, (task, _) = observe(agent, task, cases, seed).trace, agent.on(task)
    alive, at_median = trace.alive, agent.brain.binarize == "median"
    sensors, _ = _bits(trace.sensors, alive, at_median)
    memory, memory_before = _bits(trace.memory, alive, at_median)
    actions, actions_before = _bits(trace.actions, alive, at_median and task.real_actions)
    episodes, steps = np.nonzero(alive)
    lengths = alive.sum(axis=1)[episodes]
    return Samples(
        sensors, trace.concepts[alive], memory, actions, memory_before, actions_before, steps, lengths
    )


def _bits(values: Array, alive: Array, at_median: bool) -> tuple[Array, Array]:
    """From `[case, step, channel]`, the bits in each living step and in the step before it."""
    values = np.pad(values, ((0, 0), (1, 0), (0, 0)))
    if at_median and values.dtype.kind == "f":
        cases, steps, channels = values.shape
        planes = np.empty((steps, words_for(channels), 1, cases), np.uint8)
        deciding = np.pad(alive, ((0, 0), (1, 0))).T[:, None].copy()
        cut_at_medians(values.transpose(1, 2, 0)[:, :, None].copy(), deciding, planes, 0)
        values = unpack(planes[:, :, 0], channels, axis=1).transpose(2, 0, 1)
    bits = (values > 0).astype(np.uint8)
    return bits[:, 1:][alive], bits[:, :-1][alive]


def check_threshold(threshold: float) -> None:
    if not (isinstance(threshold, numbers.Real) and 0 < float(threshold) <= 1):
        raise InputError(f"threshold: got {threshold!r}. Pass a share above 0 and up to 1.")
