"""What the sections of every kind of report have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

import polars as pl

from animat.experiments import Results
from animat.report._figures import Drawing
from animat.report._study._artist import Artist


class Plate(NamedTuple):
    """A figure, in one or more pages. Its name begins with the word for its place on the page."""

    name: str
    caption: str
    drawings: Iterable[Drawing]


class Parts(ABC):
    """A subclass has a method `_draw_NAME` for each section that its runs can have."""

    template: ClassVar[str]

    def __init__(self, results: Results, baseline: str) -> None:
        self._results, self._plan, self._baseline = results, results.plan, baseline
        self._wanted = self._plan.report.sections
        self._conditions = [baseline, *(name for name in self._plan.conditions if name != baseline)]
        self._artist = self._artist_for(results.runs, self._plan.axes)

    @abstractmethod
    def findings(self) -> list[str]:
        """The sentences at the top of the page."""

    def draw(self) -> Iterator[Plate]:
        for section in dict.fromkeys(self._wanted):
            yield from getattr(self, f"_draw_{section}", tuple)()

    def _artist_for(self, table: pl.DataFrame, axes: Sequence[str]) -> Artist:
        return Artist(self._conditions, axes, panels := points(table, axes), self._scales(axes, panels))

    def _artist_by_cell(self, table: pl.DataFrame, series: str, names: Sequence[str]) -> Artist:
        """A panel for each condition too, and a line for each of the names in another column."""
        axes = ["condition", *self._plan.axes]
        return Artist(names, axes, panels := points(table, axes), self._scales(axes, panels), series)

    def _scales(self, axes: Sequence[str], panels: Sequence[tuple[object, ...]]) -> list[frozenset[str]]:
        """The kinds of task in each panel. One scores in fractions, and another in steps."""
        kinds: dict[tuple[object, ...], set[str]] = {}
        for cell, row in zip(self._plan.cells, self._plan.cell_table().iter_rows(named=True), strict=True):
            kinds.setdefault(tuple(row.get(axis) for axis in axes), set()).add(
                cell.settings[cell.subject]["kind"]
            )
        return [frozenset(kinds.get(panel, ())) for panel in panels]


def points(table: pl.DataFrame, axes: Sequence[str]) -> list[tuple[object, ...]]:
    return table[list(axes)].unique(maintain_order=True).rows() if axes else [()]
