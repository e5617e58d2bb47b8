"""Evolve artificial brains and measure what they come to know."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from animat import (
        analysis,
        brains,
        ecology,
        experiments,
        genomes,
        inspection,
        interop,
        measures,
        problems,
        report,
        search,
        tasks,
    )
    from animat.errors import AnimatError
    from animat.evolution import AskTell
    from animat.experiments import Experiment, Results, load, maximize, run
    from animat.problems import Agent, Outcome, evaluate, evaluate_all
    from animat.workers import Slurm

__all__ = [
    "Agent",
    "AnimatError",
    "AskTell",
    "Experiment",
    "Outcome",
    "Results",
    "Slurm",
    "analysis",
    "brains",
    "ecology",
    "evaluate",
    "evaluate_all",
    "experiments",
    "genomes",
    "inspection",
    "interop",
    "load",
    "maximize",
    "measures",
    "problems",
    "report",
    "run",
    "search",
    "tasks",
]

_HOMES = {
    "AnimatError": "errors",
    "AskTell": "evolution",
    "Slurm": "workers",
    **dict.fromkeys(("Agent", "Outcome", "evaluate", "evaluate_all"), "problems"),
    **dict.fromkeys(("Experiment", "Results", "load", "maximize", "run"), "experiments"),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
