"""From an experiment file to a plan, through an executor, into a results folder."""

from animat.experiments._experiment import Experiment as Experiment
from animat.experiments._folders._folder import explaining_errors as explaining_errors
from animat.experiments._importing import (
    ForeignRun as ForeignRun,
    Measured as Measured,
    write_imported as write_imported,
)
from animat.experiments._maximizing import Maximum, maximize as maximize
from animat.experiments._plans import figures as figures
from animat.experiments._plans._cell import Cell as Cell, describe_point as describe_point
from animat.experiments._plans._choosing import matching_cells as matching_cells
from animat.experiments._plans._plan import Plan as Plan
from animat.experiments._plans._reference import (
    columns_reference as columns_reference,
    settings_reference as settings_reference,
)
from animat.experiments._results import Results as Results, Table as Table, load as load
from animat.experiments._running._estimate import Estimate, estimate
from animat.experiments._running._progress import duration as duration
from animat.experiments._running._runner import run as run

__all__ = ["Estimate", "Maximum", "estimate"]
