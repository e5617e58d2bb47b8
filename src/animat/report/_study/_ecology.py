"""What each part of an ecology's report holds."""

import functools
from collections.abc import Iterator
from typing import Any

import polars as pl

from animat import analysis
from animat.ecology import World
from animat.report._study import _findings
from animat.report._study._artist import Along
from animat.report._study._parts import Parts, Plate
from animat.report._study._world_view import PALETTE, clip, world_map

_STEPS = Along("step", "Step", is_time=True, is_logarithmic=True)
_WINDOWS = Along("step", "Last step of the window", is_logarithmic=True)

_NETWORKS = "action", "evaluation"
_UNUSED = "unused sites"
_MAX_CLIPS = 6


class EcologySections(Parts):
    template = "ecology.html"
    palette = PALETTE

    def findings(self) -> list[str]:
        if "survival" not in self._wanted:
            return []
        return _findings.survival(self.survival, self.compared, self._plan.axes)

    @functools.cached_property
    def survival(self) -> pl.DataFrame:
        return analysis.survival_times(self._results)

    @functools.cached_property
    def compared(self) -> pl.DataFrame:
        return analysis.compare_survival(self._results)

    @functools.cached_property
    def clips(self) -> list[dict[str, Any]]:
        return [clip(world, title) for title, world in self._worlds()]

    def _worlds(self) -> Iterator[tuple[str, World]]:
        """The longest-lived of each of the first cells: where it ended, or if it died out, at its start."""
        cells = sorted(self._plan.cells, key=lambda cell: cell.condition != self._baseline)
        for cell in cells[:_MAX_CLIPS]:
            runs = self._results.runs.filter(pl.col("seed").is_in(cell.seeds))
            for run in runs.sort("steps", descending=True, maintain_order=True).head(1).iter_rows(named=True):
                step = 0 if run["extinct"] else None
                world = self._results.world(cell.condition, run["replicate"], where=cell.point, step=step)
                yield f"{cell.label}, replicate {run['replicate']}", world

    def _draw_survival(self) -> Iterator[Plate]:
        curves = analysis.survival_curves(self._results)
        drawings = self._artist.shares(curves, "surviving", "Populations surviving", _STEPS, start=1)
        yield Plate("survival", "The share of populations that still have an agent.", drawings)

    def _draw_census(self) -> Iterator[Plate]:
        table = analysis.census_curves(self._results)
        for column in ("agents", "carnivores", "plants"):
            drawings = self._artist.curves(table, column, column.capitalize(), _STEPS)
            yield Plate(f"census-{column}", f"The number of {column}.", drawings)

    def _draw_genes(self) -> Iterator[Plate]:
        if (rates := analysis.constraint(self._results)).is_empty():
            return
        rates = rates.with_columns(pl.col("network").replace("none", _UNUSED))
        cell = ["condition", *self._plan.axes]
        weights = analysis.innate_weights(self._results).join(
            rates, on=cell, how="semi", nulls_equal=True, maintain_order="left"
        )
        for thing in ("plant", "carnivore"):
            own = rates.filter(pl.col("about").is_in([thing, "nothing"]))
            artist = self._artist_by_cell(own, "network", [*_NETWORKS, _UNUSED])
            drawings = artist.curves(own, "rate", "Rate of change", _WINDOWS, level=1)
            yield Plate(f"genes-{thing}", f"How fast the genes about {thing}s change.", drawings)
            own = weights.filter(about=thing)
            artist = self._artist_by_cell(own, "network", _NETWORKS)
            caption = (
                f"What newborns inherit about {thing}s. Above 0, the action network approaches them, and the "
                "evaluation network likes them."
            )
            yield Plate(
                f"genes-{thing}-weights",
                caption,
                artist.curves(own, "weight", "Inherited weight", _STEPS, level=0),
            )

    def _draw_world(self) -> Iterator[Plate]:
        for title, world in self._worlds():
            yield Plate("world", f"{title}, at step {world.counts['step']:,}.", [world_map(world)])
            break
