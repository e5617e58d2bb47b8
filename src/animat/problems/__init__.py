"""A brain on a task: rolled out, scored and measured."""

from animat.problems._agent import Agent, SavedAgent, read_agent
from animat.problems._cases import Cases, Training, brain_keys
from animat.problems._checks import check_brain, check_task
from animat.problems._evaluator import Evaluator
from animat.problems._measuring import check_measures, describe, sizes_of
from animat.problems._outcome import Outcome, chosen_trials, evaluate, evaluate_all, outcome_of
from animat.problems._recording import Trace
from animat.problems._rollout import roll_out

__all__ = [
    "Agent",
    "Cases",
    "Evaluator",
    "Outcome",
    "SavedAgent",
    "Trace",
    "Training",
    "brain_keys",
    "check_brain",
    "check_measures",
    "check_task",
    "chosen_trials",
    "describe",
    "evaluate",
    "evaluate_all",
    "outcome_of",
    "read_agent",
    "roll_out",
    "sizes_of",
]
