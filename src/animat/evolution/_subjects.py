"""The kinds of run. Each is known by the table that says what it is about."""

from collections.abc import Container
from typing import Any

from animat import brains, ecology, problems, search, tasks
from animat.evolution._base_setup import BaseSetup
from animat.evolution._ecology_setup import EcologySetup
from animat.evolution._problem_setup import ProblemSetup
from animat.evolution._setup import Setup
from animat.settings import Family

SETUPS: dict[str, type[BaseSetup]] = {"task": Setup, "problem": ProblemSetup, "ecology": EcologySetup}
"""The first is the default."""

FAMILIES: dict[str, Family[Any]] = {
    "task": tasks.FAMILY,
    "brain": brains.FAMILY,
    "search": search.FAMILY,
    "problem": problems.FAMILY,
    "ecology": ecology.FAMILY,
}
"""The tables that have a `kind`."""


def subject_of(tables: Container[str]) -> str:
    """The key in `SETUPS` for settings with these top-level names."""
    return next((name for name in reversed(SETUPS) if name in tables), "task")
