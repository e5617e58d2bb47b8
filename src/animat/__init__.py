"""Evolve artificial brains and measure what they come to know."""

from typing import TYPE_CHECKING

from animat._startup import on_first_use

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

__getattr__, __dir__ = on_first_use(
    __name__,
    {
        "_version": ["__version__"],
        "errors": ["AnimatError"],
        "evolution": ["AskTell"],
        "experiments": ["Experiment", "Results", "load", "maximize", "run"],
        "problems": ["Agent", "Outcome", "evaluate", "evaluate_all"],
        "workers": ["Slurm"],
    },
)
