"""What an agent is made of."""

from typing import NamedTuple

import numpy as np
import polars as pl

from animat.errors import InputError
from animat.problems import Agent
from animat.tasks import Task

NAMES = pl.List(pl.String)


class Nodes(NamedTuple):
    """The names of an agent's nodes."""

    sensors: list[str]
    actions: list[str]
    hidden: list[str]

    @property
    def all(self) -> list[str]:
        """In the order in which a brain numbers them."""
        return [*self.sensors, *self.actions, *self.hidden]


def nodes(agent: Agent, task: Task | None = None) -> Nodes:
    """The names that the tables give to the agent's nodes."""
    if not isinstance(agent, Agent):
        raise InputError(f"agent: got a {type(agent).__name__}. Pass an agent, as from results.agent(...).")
    task, _ = agent.on(task)
    counts = {"S": task.sensors, "A": task.actions, "H": agent.brain.hidden}
    return Nodes(*([f"{letter}{number}" for number in range(count)] for letter, count in counts.items()))


def wiring(agent: Agent, task: Task | None = None) -> pl.DataFrame:
    """A row for each link: the `source` node's value before a step goes into the `target`'s after it."""
    names, (task, genome) = np.array(nodes(agent, task).all), agent.on(task)
    sources, targets = np.nonzero(agent.brain.links(genome, task.sensors, task.actions)[0])
    return pl.DataFrame(
        {"source": names[sources].tolist(), "target": names[targets].tolist()},
        {"source": pl.String, "target": pl.String},
    )


def gates(agent: Agent, task: Task | None = None) -> pl.DataFrame:
    """A row for each `gate`, or node of a tree, in the genome's order: its `kind`, `inputs` and `outputs`.

    Reads that always give 0 and writes that vanish are left out.
    """
    names, (task, genome) = nodes(agent, task).all, agent.on(task)
    rows = [
        (number, gate.kind, [names[node] for node in gate.inputs], [names[node] for node in gate.outputs])
        for number, gate in enumerate(agent.brain.list_gates(genome, task.sensors, task.actions))
    ]
    return pl.DataFrame(
        rows, {"gate": pl.Int64, "kind": pl.String, "inputs": NAMES, "outputs": NAMES}, orient="row"
    )
