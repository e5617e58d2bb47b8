"""MAP-Elites (Mouret and Clune, 2015; dissertation, section 6.3.7)."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from animat.errors import SettingsError
from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.kernels.records import Record
from animat.kernels.streams import uniforms
from animat.measures import SMEAREDNESS_CEILING, Choice, column_of
from animat.search._archive import Archives
from animat.search._breeding import Breeder, Brood
from animat.search._search import Census, MatingSearch, Members, Verdict
from animat.settings import OneOrMore, Settings

_MAX_CELLS = 1_000_000

_AXES: Any = "R", "Sc"
_GRIDS: dict[str, dict[str, float]] = {
    **{name: {"high": 2} for name in ("r", "r_above_floor")},
    **{name: {"high": SMEAREDNESS_CEILING, "bins": 20} for name in ("sn", "sc")},
}


class Axis(Settings):
    """Equal bins from `low` to `high`, with one more for all that is below and one for all that is above.

    A bin holds its lower edge, and the last of the equal ones also `high`.
    """

    measure: Choice
    low: float = 0.0
    high: float
    bins: int = Field(10, ge=1, le=10_000)

    @model_validator(mode="before")
    @classmethod
    def _take_the_dissertations_grid(cls, given: dict[str, Any]) -> dict[str, Any]:
        filled = _GRIDS.get(str(given.get("measure")).lower(), {}) | given
        if "high" not in filled:
            raise ValueError(
                "only R and smearedness have a default range. Write each other axis as "
                '{ measure = "connectivity", high = 0.5, bins = 10 }.'
            )
        return filled

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.low >= self.high:
            raise SettingsError(("high",), f"{self.high:g} is not above low, {self.low:g}. Raise it.")
        return self


def bin_edges(low: float, high: float, bins: int) -> Array:
    """Rounded as measures are, so that a value on an edge is not put below it."""
    return np.linspace(low, high, bins + 1).round(9)


def _as_axis(given: Any) -> Any:
    return given if isinstance(given, Axis | Mapping) else {"measure": given}


class MapElites(MatingSearch):
    """An archive keeps the fittest agent found for each cell of a grid of measures.

    In each generation parents are drawn from it evenly, with replacement. Their children try for their own
    cells in the order of their birth. An elite is not scored again.
    """

    kind: Literal["map-elites"] = "map-elites"
    axes: OneOrMore[Annotated[Axis, BeforeValidator(_as_axis)]] = Field(
        _AXES, min_length=1, validate_default=True
    )
    """Tables such as `{ measure = "R", low = 0, high = 2, bins = 10 }`. R, Sn and Sc need only a name."""
    founders: int = Field(100, ge=1, le=1_000_000)
    """Agents in generation 0."""
    batch: int = Field(10, ge=1, le=1_000_000)
    """Offspring in each later generation."""
    ties: Literal["replace", "keep"] = "replace"
    """What becomes of an elite when a child is just as fit. Replacing lets neutral changes build up."""

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        if len(set(map(column_of, self.measures))) < len(self.axes):
            raise SettingsError(("axes",), "a measure is listed twice. List each once.")
        if self.room > _MAX_CELLS:
            problem = f"this makes {self.room:,} cells, and the limit is {_MAX_CELLS:,}. Use fewer bins."
            raise SettingsError(("axes",), problem)
        return self

    @property
    def brood_size(self) -> int:
        return self.batch

    @property
    def founder_count(self) -> int:
        return self.founders

    @property
    def room(self) -> int:
        return math.prod(axis.bins + 2 for axis in self.axes)

    @property
    def measures(self) -> tuple[Choice, ...]:
        return tuple(axis.measure for axis in self.axes)

    def places(self, members: Members) -> Record:
        bins = _Grid(self.axes).bins(members.verdict.measures)
        return {f"bin.{column_of(name)}": own for name, own in zip(self.measures, bins, strict=True)}

    def shortened(self) -> Self:
        return super().shortened().model_copy(update={"founders": 2, "batch": 2})

    def populations(self, encoding: Encoding, seeds: Array, saved: Sequence[Record]) -> "_Maps":
        return _Maps(self, encoding, seeds, saved)


class _Grid:
    def __init__(self, axes: Sequence[Axis]) -> None:
        self._edges = [bin_edges(axis.low, axis.high, axis.bins) for axis in axes]
        self._shape = [axis.bins + 2 for axis in axes]
        for edges in self._edges:
            edges[-1] = np.nextafter(edges[-1], np.inf)

    def bins(self, measures: Array) -> list[Array]:
        """Along each axis; bin 0 is below its range."""
        return [edges.searchsorted(measures[..., axis], "right") for axis, edges in enumerate(self._edges)]

    def cells(self, measures: Array) -> Array:
        return np.asarray(np.ravel_multi_index(self.bins(measures), self._shape))


class _Maps:
    def __init__(
        self, settings: MapElites, encoding: Encoding, seeds: Array, saved: Sequence[Record]
    ) -> None:
        self._settings, self._grid = settings, _Grid(settings.axes)
        self._breeder = Breeder(encoding, seeds, settings.crossover)
        self._archives = Archives(len(seeds), settings.room, len(settings.axes), settings.ties == "replace")
        self._runs = np.arange(len(seeds))[:, None]
        for run, members in enumerate(map(Members.restore, saved)):
            verdict = Verdict._make(values[None] for values in members.verdict)
            self._archives.offer(
                run, self._grid.cells(verdict.measures), members.ids, members.genomes, verdict
            )

    def ask(self, generation: int, given: Sequence[Genomes] = ()) -> Brood:
        settings = self._settings
        self._brood = (
            self._offspring(generation) if generation else self._breeder.founders(settings.founders, given)
        )
        return self._brood

    def tell(self, verdict: Verdict) -> None:
        self._archives.offer(
            0, self._grid.cells(verdict.measures), self._brood.ids, self._brood.genomes, verdict
        )

    def living(self, run: int) -> Array:
        return self._archives.ids[run, : self._archives.counts[run]]

    def census(self) -> Census:
        return self._archives.census()

    def save(self, run: int) -> Record:
        return self._archives.members(run).save()

    def _offspring(self, generation: int) -> Brood:
        archives, size = self._archives, self._settings.batch
        slots = [
            (uniforms(keys, size) * archives.counts[:, None]).astype(np.int64)
            for keys in self._breeder.selection_keys(generation)
        ]
        places, parents = (
            [held[self._runs, own] for own in slots] for held in (archives.places, archives.ids)
        )
        first = self._settings.founders + (generation - 1) * size
        fitness = archives.log_fitness[self._runs, slots[0]]
        return self._breeder.offspring(
            np.arange(first, first + size), archives.genomes, places, parents, fitness
        )
