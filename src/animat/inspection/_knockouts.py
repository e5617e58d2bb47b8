"""What an agent loses with each of its parts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from animat.brains import Activity, Brain, Networks
from animat.inspection._samples import observe
from animat.inspection._structure import gates, nodes
from animat.kernels import Array, Ragged, convert
from animat.problems import Agent, brain_keys, chosen_trials, outcome_of, roll_out
from animat.tasks import Task


def gate_knockouts(
    agent: Agent, task: Task | None = None, *, cases: ArrayLike | None = None, seed: int = 0
) -> pl.DataFrame:
    """The table of `gates`, with the `score` and `R` of the agent without each, and the change in both.

    The world and the other gates have the same luck as in the whole agent. A tree grows as if the gene had
    been deleted, so a later gene may take its place.
    """
    listed, (task, genome) = gates(agent, task), agent.on(task)
    networks = (agent.brain.without_gate(genome, gate, task.sensors, task.actions) for gate in listed["gate"])
    return listed.hstack(_compared(agent, task, networks, cases, seed))


def node_knockouts(
    agent: Agent, task: Task | None = None, *, cases: ArrayLike | None = None, seed: int = 0
) -> pl.DataFrame:
    """For each hidden `node`, the `score` and `R` when it is set to 0 after every step, and their change."""
    hidden, (task, genome) = nodes(agent, task).hidden, agent.on(task)
    whole = agent.brain.decode(genome, task.sensors, task.actions)
    networks = (_Forgetful(whole, agent.brain, node) for node in range(len(hidden)))
    return pl.DataFrame({"node": hidden}, {"node": pl.String}).hstack(
        _compared(agent, task, networks, cases, seed)
    )


def _compared(
    agent: Agent, task: Task, networks: Iterable[Networks], cases: ArrayLike | None, seed: int
) -> pl.DataFrame:
    brain, trials, whole = agent.brain, chosen_trials(task, cases, seed), observe(agent, task, cases, seed)
    score, representation = whole.score, whole.R
    unharmed = brain.decode(agent.on(task)[1], task.sensors, task.actions)
    known = {unharmed.signatures.values.tobytes(): (score, representation)}

    def run(network: Networks) -> tuple[float, float]:
        if not task.concept_values:  # There is no R, and recording is most of the cost of a long episode.
            episodes = roll_out(brain, network, brain_keys(trials.keys), task, trials, None)
            return float(episodes.scores().mean()), np.nan
        outcome = outcome_of(brain, network, task, trials)
        return outcome.score, outcome.R

    def figures(network: Networks) -> tuple[float, float]:
        # Most genes of a tree do nothing, and leave the signature as it was.
        if (signature := network.signatures.values.tobytes()) not in known:
            known[signature] = run(network)
        return known[signature]

    table = pl.DataFrame(list(map(figures, networks)), {"score": pl.Float64, "R": pl.Float64}, orient="row")
    changes = {"score_change": pl.col("score") - score, "R_change": pl.col("R") - representation}
    return table.with_columns(**changes).fill_nan(None)


@dataclass(frozen=True)
class _Forgetful:
    """Networks in which one hidden node keeps nothing."""

    whole: Networks
    brain: Brain
    node: int

    @property
    def signatures(self) -> Ragged:
        words = self.whole.signatures
        return Ragged.of([np.append(words[own], np.uint64(self.node)) for own in range(len(words))])

    @property
    def chance(self) -> Array | None:
        return self.whole.chance

    def take(self, indices: Array) -> Self:
        return replace(self, whole=self.whole.take(indices))

    def start(self, cases: int, keys: Array) -> Activity:
        return _Forgetting(self.whole.start(cases, keys), self.brain, self.node)


@dataclass(frozen=True)
class _Forgetting:
    whole: Activity
    brain: Brain
    node: int

    @property
    def memory(self) -> Array:
        return self.whole.memory

    def set_memory(self, memory: Array) -> None:
        values = convert(memory, self.brain.hidden, real=True).copy()
        values[self.node] = 0
        self.whole.set_memory(convert(values, self.brain.hidden, self.brain.real))

    def step(self, sensors: Array, running: Array) -> Array:
        actions = self.whole.step(sensors, running)
        self.set_memory(self.memory)
        return actions
