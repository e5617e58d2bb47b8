"""What the sections of every kind of report have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

import polars as pl
from matplotlib.figure import Figure

from animat.experiments import Results
from animat.report._study._artist import Artist
from animat.report._study._layout import looks_of


class Plate(NamedTuple):
    """A figure, in one or more pages. A section's has a name that begins with the word for its place."""

    name: str
    caption: str
    drawings: Iterable[Figure]


class Comparison(NamedTuple):
    measure: str
    axes: list[str]
    table: pl.DataFrame


class Parts(ABC):
    """A subclass has a method `_draw_NAME` for each section that its runs can have."""

    template: ClassVar[str]

    def __init__(self, results: Results, baseline: str) -> None:
        self._results, self._plan, self._baseline = results, results.plan, baseline
        self._wanted = self._plan.report.sections
        self._looks = looks_of([baseline, *(name for name in self._plan.conditions if name != baseline)])
        self._artist = self._artist_for(results.runs, self._plan.axes)

    @abstractmethod
    def findings(self) -> list[str]:
        """The sentences at the top of the page."""

    def draw(self) -> Iterator[Plate]:
        for section in dict.fromkeys(self._wanted):
            yield from getattr(self, f"_draw_{section}", tuple)()

    def _artist_for(self, table: pl.DataFrame, axes: Sequence[str]) -> Artist:
        return Artist(self._plan, table, axes, self._looks)

    def _artist_by_cell(self, table: pl.DataFrame, series: str, names: Sequence[str]) -> Artist:
        """A panel for each condition too, and a line for each of the names in another column."""
        return Artist(self._plan, table, ["condition", *self._plan.axes], looks_of(names), series)
