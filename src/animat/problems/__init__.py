"""A brain on a task: rolled out, scored and measured."""

from animat.problems._agent import Agent, Outcome, Trace, evaluate
from animat.problems._evaluator import Evaluator

__all__ = ["Agent", "Evaluator", "Outcome", "Trace", "evaluate"]
