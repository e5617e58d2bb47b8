"""One agent, and what it does on a task."""

from dataclasses import dataclass, field
from typing import Any

from animat.brains import Brain
from animat.errors import InputError
from animat.genomes import Genomes
from animat.kernels import Array
from animat.measures import MEASURES
from animat.problems._rollout import Recording, roll_out
from animat.tasks import Task


@dataclass(frozen=True, eq=False)
class Agent:
    """A brain with a genome. For a Markov Brain the genome is bytes, or whole numbers from 0 to 255."""

    brain: Brain
    genome: Any = field(repr=False)


@dataclass(frozen=True, eq=False)
class Trace:
    """What happened in each step, as arrays `[case, step, channel]`.

    Sensors and concepts are taken before the step's update; memory and actions after it.
    """

    sensors: Array
    concepts: Array
    memory: Array
    actions: Array


@dataclass(frozen=True, eq=False)
class Outcome:
    """How an agent did on all the cases of a task. Information is in bits.

    Attributes:
        score: The mean of `case_scores`, which are in the task's order of cases.
        R: What memory knows about the concepts beyond what the sensors show.
        R_floor: The R that the same memory would score by chance.
        Sn, Sc: The smearedness of nodes and of concepts.
        node_concept_matrix: R between each memory node and each concept, `[node, concept]`.
    """

    score: float
    R: float
    R_floor: float
    Sn: float
    Sc: float
    case_scores: Array = field(repr=False)
    node_concept_matrix: Array = field(repr=False)
    trace: Trace = field(repr=False)


def evaluate(agent: Agent, task: Task) -> Outcome:
    """Run an agent on every case of a task, and measure what it knows."""
    if not (isinstance(agent, Agent) and isinstance(agent.brain, Brain) and isinstance(task, Task)):
        raise InputError(
            "evaluate takes an agent and a task, as in "
            "evaluate(Agent(brains.Markov(), genome), tasks.BlockCatching())."
        )
    brain = agent.brain
    genomes = Genomes.of([brain.encoding(task.sensors, task.actions).read(agent.genome)])
    recording = Recording(brain, task, agents=1)
    case_scores = roll_out(brain.decode(genomes, task.sensors, task.actions), task, recording)[0]
    return Outcome(
        score=float(case_scores.mean()),
        case_scores=case_scores.astype(float),
        node_concept_matrix=recording.states.node_concept_matrix[0],
        trace=Trace(**recording.unpacked(agent=0)),
        **{name: float(values[0]) for name, values in recording.measure(MEASURES).items()},
    )
