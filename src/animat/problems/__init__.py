"""A brain on a task: rolled out, scored and measured. And the few problems that need no brain."""

from animat.problems._agent import Agent as Agent, SavedAgent as SavedAgent, read_agent as read_agent
from animat.problems._brainless._architecture import CONNECTIONS, Architecture
from animat.problems._brainless._functions import OfBits, OfReals, OneMax
from animat.problems._brainless._problem import Judge as Judge, Problem as Problem
from animat.problems._cases import Cases, Training as Training, brain_keys as brain_keys
from animat.problems._checks import check_brain as check_brain, check_task as check_task
from animat.problems._evaluator import Evaluate as Evaluate, Evaluator as Evaluator
from animat.problems._measuring import (
    check_measures as check_measures,
    describe as describe,
    sizes_of as sizes_of,
)
from animat.problems._outcome import (
    Outcome as Outcome,
    chosen_trials as chosen_trials,
    evaluate as evaluate,
    evaluate_all as evaluate_all,
    outcome_of as outcome_of,
)
from animat.problems._recording import Trace
from animat.problems._rollout import roll_out as roll_out
from animat.problems._teaching import encoding_for as encoding_for
from animat.settings import Family

KINDS: dict[str, type[Problem]] = {
    "onemax": OneMax,
    "bits": OfBits,
    "reals": OfReals,
    "architecture": Architecture,
}
"""Every problem that needs no brain, by its kind; the first is the default."""

FAMILY = Family(Problem, KINDS, "animat.problems.Problem")  # type: ignore[type-abstract]

__all__ = ["CONNECTIONS", "Architecture", "Cases", "OfBits", "OfReals", "OneMax", "Trace"]
