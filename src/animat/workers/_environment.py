"""What a job's results could depend on, other than its arguments."""

import functools
import platform
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

T = TypeVar("T")

Environment = dict[str, str]


@functools.cache
def environment(libraries: tuple[str, ...]) -> Environment:
    from animat.kernels import cpu_name  # Not every worker needs Numba.

    versions = {name: version(name) for name in libraries}
    return {"cpu": cpu_name(), "python": platform.python_version(), **versions}


def with_environment(
    libraries: tuple[str, ...], job: Callable[..., T], *arguments: Any
) -> tuple[T, Environment]:
    """A job's result, and where it was made. Here, so that a worker need not import the driver's code."""
    return job(*arguments), environment(libraries)
