"""One agent's network for other tools: its wiring as GraphML, and its transition matrix for PyPhi."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from animat import inspection
from animat.brains import Gate
from animat.errors import InputError
from animat.experiments import explaining_errors
from animat.kernels import Array
from animat.problems import Agent
from animat.tasks import Task

_MAX_NODES = 20
_TOLERANCE = 1e-10


def write_graphml(agent: Agent, path: str | Path, task: Task | None = None) -> Path:
    """Write the links of `inspection.wiring` as a directed graph.

    A node has a `role`: sensor, action or hidden. A link has `gates`, the numbers of any that both read its
    source and write its target.
    """
    import networkx

    path, graph = Path(path).expanduser(), networkx.DiGraph()
    for role, names in zip(("sensor", "action", "hidden"), inspection.nodes(agent, task), strict=True):
        graph.add_nodes_from(names, role=role)
    gates = inspection.gates(agent, task).select("gate", "inputs", "outputs").rows()
    for source, target in inspection.wiring(agent, task).iter_rows():
        spanning = [str(gate) for gate, inputs, outputs in gates if source in inputs and target in outputs]
        graph.add_edge(source, target, **({"gates": " ".join(spanning)} if spanning else {}))
    with explaining_errors(path):
        networkx.write_graphml(graph, path)
    return path


class TransitionMatrix(NamedTuple):
    """The arguments of PyPhi's `Network`, under its names.

    Attributes:
        tpm: The chance that each node is on after each state, `[state, node]`. Node 0 is the lowest bit.
        cm: 1 where one node is linked to another, `[source, target]`.
    """

    tpm: Array
    cm: Array
    node_labels: tuple[str, ...]


def transition_matrix(
    agent: Agent, task: Task | None = None, *, assume_independent: bool = False
) -> TransitionMatrix:
    """The exact transitions of a brain of deterministic and probabilistic gates, without its world.

    Nodes are the sensors, the actions and the hidden nodes. The world sets the sensors, so each has no links
    in, and is on with a chance of one half after any state.

    Args:
        assume_independent: This form holds only each node's own chance. By default, a brain is refused if
            that loses something, as it does when a probabilistic gate draws several nodes at once.
    """
    names, (task, genome) = inspection.nodes(agent, task).all, agent.on(task)
    if agent.brain.real:
        raise InputError(
            "transition matrix: this brain's nodes hold real values, so it has no finite set of states. Use "
            "deterministic or probabilistic gates, or see the states that it visits in state_transitions."
        )
    if len(names) > _MAX_NODES:
        raise InputError(
            f"transition matrix: {len(names)} nodes have 2^{len(names)} states, and the limit is "
            f"2^{_MAX_NODES}. Evolve fewer hidden nodes, or see the visited states in state_transitions."
        )
    gates, states = agent.brain.list_gates(genome, task.sensors, task.actions), np.arange(1 << len(names))
    for number, gate in enumerate(gates):
        if gate.table is None and gate.outputs:
            raise InputError(
                f"transition matrix: gate {number} is a {gate.kind} gate, whose chances change during life. "
                "Use deterministic or probabilistic gates, or see the visited states in state_transitions."
            )
    off = np.array([_all_off(gates, (node,), states) for node in range(len(names))])
    if not assume_independent:
        _check_independence(gates, off, states, names)
    off[: task.sensors] = 0.5
    links = agent.brain.links(genome, task.sensors, task.actions)[0]
    return TransitionMatrix(np.ascontiguousarray(1 - off.T), links.astype(int), tuple(names))


def write_transition_matrix(
    agent: Agent, path: str | Path, task: Task | None = None, *, assume_independent: bool = False
) -> Path:
    """Write the three parts of `transition_matrix` into an `.npz` file, under their names."""
    path = Path(path).expanduser()
    matrix = transition_matrix(agent, task, assume_independent=assume_independent)
    with explaining_errors(path), path.open("wb") as file:
        np.savez_compressed(file, **matrix._asdict())
    return path


def _all_off(gates: Sequence[Gate], nodes: Sequence[int], states: Array) -> Array:
    """After each state, the chance that no gate turns on any of these nodes. Gates draw independently."""
    chance = np.ones(len(states))
    for gate in gates:
        watched = sum(1 << slot for slot, node in enumerate(gate.outputs) if node in nodes)
        if watched and gate.table is not None:
            quiet = gate.table[:, np.arange(gate.table.shape[1]) & watched == 0].sum(axis=1)
            chance *= quiet[sum((states >> node & 1) << slot for slot, node in enumerate(gate.inputs))]
    return chance.clip(0, 1)


def _check_independence(gates: Sequence[Gate], off: Array, states: Array, names: Sequence[str]) -> None:
    """Only a gate's own outputs can depend on each other, and another gate may hide even that."""
    for number, gate in enumerate(gates):
        if gate.table is None or np.isin(gate.table, (0, 1)).all():
            continue
        for size in range(2, len(gate.outputs) + 1):
            for nodes in itertools.combinations(gate.outputs, size):
                if np.abs(_all_off(gates, nodes, states) - off[list(nodes)].prod(axis=0)).max() > _TOLERANCE:
                    drawn = " and ".join(names[node] for node in nodes)
                    raise InputError(
                        f"transition matrix: gate {number} draws {drawn} together, so they are not "
                        "independent given the last state, as PyPhi needs. To keep only each node's own "
                        "chance, pass assume_independent=True (--assume-independent on the command line)."
                    )
