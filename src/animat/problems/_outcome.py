"""What one agent does on a task."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from animat.brains import Brain, Networks
from animat.errors import InputError
from animat.genomes import Genomes
from animat.kernels import Array
from animat.measures import MEASURES, Choice
from animat.problems._agent import Agent
from animat.problems._cases import brain_keys
from animat.problems._evaluator import Evaluator
from animat.problems._measuring import check_measures, measure_behaviour
from animat.problems._recording import Recording, Trace
from animat.problems._rollout import roll_out
from animat.settings import OneOrMore, Settings
from animat.tasks import Task, Trials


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


def evaluate(
    agent: Agent, task: Task | None = None, *, cases: ArrayLike | None = None, seed: int = 0
) -> Outcome:
    """Run an agent on a task, by default its own, and measure what it knows.

    Args:
        cases: The numbers of the cases to run; by default, all of them.
        seed: Decides whatever chance there is in the task, its noise and the brain.
    """
    if not isinstance(agent, Agent):
        raise InputError(
            "evaluate takes an agent and a task, as in "
            "evaluate(Agent(brains.Markov(), genome), tasks.BlockCatching())."
        )
    task, genomes = agent.on(task)
    networks = agent.brain.decode(genomes, task.sensors, task.actions)
    return outcome_of(agent.brain, networks, task, chosen_trials(task, cases, seed))


def evaluate_all(
    agents: Sequence[Agent],
    task: Task,
    *,
    measures: Choice | Sequence[Choice] = (),
    cases: ArrayLike | None = None,
    seed: int = 0,
) -> dict[str, Array]:
    """Run many agents of one brain together, which is far faster than one by one. All meet the same luck.

    Args:
        measures: As in the setting `record.measures`.
        cases, seed: As in `evaluate`.

    Returns:
        `score` and each measure, `[agent]`, and `case_scores`, `[agent, case]`.
    """
    if not (agents and all(isinstance(agent, Agent) and agent.brain == agents[0].brain for agent in agents)):
        raise InputError("agents: pass a list of one or more agents, all with the same brain.")
    brain, (task, _), choices = agents[0].brain, agents[0].on(task), _Wanted(measures=measures).measures
    check_measures(choices, brain, task, ("measures",), selected=False)
    encoding = brain.encoding(task.sensors, task.actions)
    trials = chosen_trials(task, cases, seed, len(agents))
    genomes = Genomes.of([encoding.read(agent.genome) for agent in agents])
    found = Evaluator(brain, task, choices, by_case=True)(
        genomes, trials, brain_keys(trials.keys)[trials.worlds]
    )
    del found["network"]
    return found


class _Wanted(Settings):
    measures: OneOrMore[Choice]


def chosen_trials(task: Task, cases: ArrayLike | None, seed: int, agents: int = 1) -> Trials:
    """One world, from a user's `cases` and `seed`."""
    chosen = np.arange(task.cases) if cases is None else np.ravel(cases)
    if not len(chosen) or chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= task.cases:
        raise InputError(
            f"cases: got {cases!r:.60}. Pass one or more whole numbers from 0 to {task.cases - 1}."
        )
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**64:
        raise InputError(f"seed: got {seed!r}. Pass a whole number of at least 0.")
    return Trials.alike(chosen.astype(np.int64), agents, key=seed)


def outcome_of(brain: Brain, network: Networks, task: Task, trials: Trials) -> Outcome:
    """For a batch of one network."""
    recording = Recording(brain, task, 1, trials.cases.shape[1], traced=True)
    episodes = roll_out(brain, network, brain_keys(trials.keys), task, trials, recording)
    case_scores = episodes.scores()[0]
    return Outcome(
        score=float(case_scores.mean()),
        case_scores=case_scores.astype(float),
        node_concept_matrix=recording.states.node_concept_matrix[0],
        trace=recording.traces[0],
        **{
            name: float(values[0])
            for name, values in measure_behaviour(task, episodes, recording, MEASURES).items()
        },
    )
