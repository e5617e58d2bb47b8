"""The kinds of run. Each is known by the table that says what it is about."""

from collections.abc import Container
from typing import Any

from animat import brains, ecology, problems, search, tasks
from animat.evolution._setups._base import BaseSetup
from animat.evolution._setups._ecology import EcologySetup
from animat.evolution._setups._problem import ProblemSetup
from animat.evolution._setups._task import Setup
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
