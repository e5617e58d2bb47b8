"""What the runner knows of any kind of run."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

from pydantic import Field

from animat import own_code
from animat.settings import Settings

MAX_RUNS = 1_000_000


class Shape(NamedTuple):
    """What would otherwise be known only by building a setup's task and search.

    `founders` and `brood` measure the work: that of generation 0, and that of each later one.
    """

    sensors: int
    actions: int
    founders: int
    brood: int


class BaseSetup(Settings):
    """The settings of one condition at one point of the sweep."""

    seed: int = Field(1, ge=0)
    """Every run's random numbers follow from this, its condition, its swept values and its replicate."""
    replicates: int = Field(10, ge=1, le=MAX_RUNS)
    """Independent runs of each condition at each point of the sweep."""

    @property
    @abstractmethod
    def shape(self) -> Shape: ...

    @property
    @abstractmethod
    def runs_at_once(self) -> int:
        """How many runs are best advanced together."""

    @property
    def bytes_needed(self) -> float:
        """Roughly the most memory that a batch takes, in so far as settings can make that large."""
        return 0

    @abstractmethod
    def shortened(self) -> Sequence[Self]:
        """The least work that calls every kernel of these runs."""


def own_parts(settings: Any) -> Iterator[Any]:
    """The user's classes and functions in some settings."""
    if isinstance(settings, Settings):
        if own_code.is_own(type(settings)):
            yield type(settings)
        for name in type(settings).model_fields:
            yield from own_parts(getattr(settings, name))
    elif isinstance(settings, tuple):
        for item in settings:
            yield from own_parts(item)
    elif callable(settings):
        yield settings
