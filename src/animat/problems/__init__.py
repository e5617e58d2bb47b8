"""A brain on a task: rolled out, scored and measured."""

from animat.problems._agent import Agent, Outcome, Trace, evaluate
from animat.problems._cases import Cases, Training, brain_keys
from animat.problems._checks import check_brain, check_task
from animat.problems._evaluator import Evaluator

__all__ = [
    "Agent",
    "Cases",
    "Evaluator",
    "Outcome",
    "Trace",
    "Training",
    "brain_keys",
    "check_brain",
    "check_task",
    "evaluate",
]
