"""One agent, and what it does on a task."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from animat.brains import Brain
from animat.errors import InputError
from animat.genomes import Genomes
from animat.kernels import Array
from animat.measures import MEASURES
from animat.problems._cases import brain_keys
from animat.problems._recording import Recording
from animat.problems._rollout import roll_out
from animat.tasks import Task, Trials


@dataclass(frozen=True, eq=False)
class Agent:
    """A brain with a genome. The genome is bytes, or whole numbers from 0 to 255."""

    brain: Brain
    genome: Any = field(repr=False)


@dataclass(frozen=True, eq=False)
class Trace:
    """What happened in each step, as arrays `[case, step, channel]`.

    Sensors and concepts are taken before the step's update; memory and actions after it. Real values are not
    yet cut into bits. Where `alive`, `[case, step]`, is false the episode is over, and they mean nothing.
    """

    sensors: Array
    concepts: Array
    memory: Array
    actions: Array
    alive: Array


@dataclass(frozen=True, eq=False)
class Outcome:
    """How an agent did on a task. Information is in bits, and NaN if the task names no concepts.

    Attributes:
        score: The mean of `case_scores`, which are in the order of the cases.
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


def evaluate(agent: Agent, task: Task, *, cases: ArrayLike | None = None, seed: int = 0) -> Outcome:
    """Run an agent on a task, and measure what it knows.

    Args:
        cases: The numbers of the cases to run; by default, all of them.
        seed: Decides whatever chance there is in the task, its noise and the brain.
    """
    if not (isinstance(agent, Agent) and isinstance(agent.brain, Brain) and isinstance(task, Task)):
        raise InputError(
            "evaluate takes an agent and a task, as in "
            "evaluate(Agent(brains.Markov(), genome), tasks.BlockCatching())."
        )
    task.check()
    chosen = np.arange(task.cases) if cases is None else np.ravel(cases)
    if not len(chosen) or chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= task.cases:
        raise InputError(
            f"cases: got {cases!r:.60}. Pass one or more whole numbers from 0 to {task.cases - 1}."
        )
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**64:
        raise InputError(f"seed: got {seed!r}. Pass a whole number of at least 0.")
    brain, trials = agent.brain, Trials.alike(chosen.astype(np.int64), agents=1, key=seed)
    genomes = Genomes.of([brain.encoding(task.sensors, task.actions).read(agent.genome)])
    networks = brain.decode(genomes, task.sensors, task.actions)
    recording = Recording(brain, task, 1, len(chosen), traced=True)
    case_scores = roll_out(brain, networks, brain_keys(trials.keys), task, trials, recording)[0]
    return Outcome(
        score=float(case_scores.mean()),
        case_scores=case_scores.astype(float),
        node_concept_matrix=recording.states.node_concept_matrix[0],
        trace=Trace(**recording.trace(agent=0)),
        **{name: float(values[0]) for name, values in recording.measure(MEASURES).items()},
    )
