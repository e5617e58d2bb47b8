"""A brain on a task: rolled out, scored and measured. And the few problems that need no brain."""

from animat.problems._agent import Agent, SavedAgent, read_agent
from animat.problems._architecture import CONNECTIONS, Architecture
from animat.problems._cases import Cases, Training, brain_keys
from animat.problems._checks import check_brain, check_task
from animat.problems._evaluator import Evaluate, Evaluator
from animat.problems._functions import OfBits, OfReals, OneMax
from animat.problems._measuring import check_measures, describe, sizes_of
from animat.problems._outcome import Outcome, chosen_trials, evaluate, evaluate_all, outcome_of
from animat.problems._problem import Judge, Problem
from animat.problems._recording import Trace
from animat.problems._rollout import roll_out
from animat.problems._teaching import encoding_for
from animat.settings import Family

KINDS: dict[str, type[Problem]] = {
    "onemax": OneMax,
    "bits": OfBits,
    "reals": OfReals,
    "architecture": Architecture,
}
"""Every problem that needs no brain, by its kind; the first is the default."""

FAMILY = Family(Problem, KINDS, "animat.problems.Problem")  # type: ignore[type-abstract]

__all__ = [
    "CONNECTIONS",
    "FAMILY",
    "KINDS",
    "Agent",
    "Architecture",
    "Cases",
    "Evaluate",
    "Evaluator",
    "Judge",
    "OfBits",
    "OfReals",
    "OneMax",
    "Outcome",
    "Problem",
    "SavedAgent",
    "Trace",
    "Training",
    "brain_keys",
    "check_brain",
    "check_measures",
    "check_task",
    "chosen_trials",
    "describe",
    "encoding_for",
    "evaluate",
    "evaluate_all",
    "outcome_of",
    "read_agent",
    "roll_out",
    "sizes_of",
]
