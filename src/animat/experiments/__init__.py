"""From an experiment file to a plan, through an executor, into a results folder."""

from animat.experiments import figures
from animat.experiments._cell import Cell, describe_point
from animat.experiments._estimate import Estimate, estimate
from animat.experiments._experiment import Experiment
from animat.experiments._folder import explaining_errors
from animat.experiments._importing import ForeignRun, Measured, write_imported
from animat.experiments._maximizing import Maximum, maximize
from animat.experiments._plan import Plan
from animat.experiments._progress import duration
from animat.experiments._reference import columns_reference, settings_reference
from animat.experiments._results import Results, Table, load
from animat.experiments._runner import run

__all__ = [
    "Cell",
    "Estimate",
    "Experiment",
    "ForeignRun",
    "Maximum",
    "Measured",
    "Plan",
    "Results",
    "Table",
    "columns_reference",
    "describe_point",
    "duration",
    "estimate",
    "explaining_errors",
    "figures",
    "load",
    "maximize",
    "run",
    "settings_reference",
    "write_imported",
]
