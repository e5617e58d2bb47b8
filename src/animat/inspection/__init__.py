"""Seeing inside one agent. Each analysis gives a Polars table; `animat.report.show` draws them.

All take the agent and a task, by default its own. Those that run it take `cases` and `seed` as `evaluate`
does. Nodes are named `S0`, `A0`, `H0` and so on: sensors, actions and hidden nodes.
"""

from animat.inspection._flow import FLOW_THRESHOLD as FLOW_THRESHOLD, PERIODS as PERIODS, information_flow
from animat.inspection._gait import gait, tripod
from animat.inspection._knockouts import gate_knockouts, node_knockouts
from animat.inspection._knowledge import (
    FRAGMENTATION_THRESHOLD as FRAGMENTATION_THRESHOLD,
    fragmentation,
    fragmentation_matrix,
    node_concept_matrix,
)
from animat.inspection._samples import Observed
from animat.inspection._structure import Nodes, gates, nodes, wiring
from animat.inspection._transitions import state_transitions

__all__ = [
    "Nodes",
    "Observed",
    "fragmentation",
    "fragmentation_matrix",
    "gait",
    "gate_knockouts",
    "gates",
    "information_flow",
    "node_concept_matrix",
    "node_knockouts",
    "nodes",
    "state_transitions",
    "tripod",
    "wiring",
]
