"""The genomes that a folder holds for one finished run."""

from typing import Any

import numpy as np
import polars as pl

from animat.errors import InputError
from animat.evolution import State
from animat.experiments._folders._folder import Folder, explaining_errors
from animat.experiments._plans._cell import Cell
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.records import Record, from_bytes, nested_ragged


class StoredRun:
    """
    Args:
        row: The run's row of `Folder.finished`.
    """

    def __init__(self, folder: Folder, cell: Cell, row: pl.DataFrame) -> None:
        self._folder, self.cell, self._row = folder, cell, row
        self.seed: int = row["seed"].item()

    def final_and_best(self) -> Genomes:
        self.cell.require("task", "problem")
        return nested_ragged("genomes", from_bytes(self._read("runs", "agents")[0]))

    def chosen(self, generation: int | None, best: bool) -> Genomes:
        """A batch of one: the final genome, its ancestor in a generation, or the best."""
        if best and generation is not None:
            raise InputError(
                "The best agent need not be on the line of descent. Pass best or generation, not both."
            )
        return Genomes.of(
            [self.final_and_best()[int(best)] if generation is None else self.ancestor(generation)]
        )

    def state(self) -> State | None:
        """Where it ended. An imported run has none."""
        self.cell.require("task", "problem")
        return next(map(State.restore, self.saved()), None)

    def saved(self) -> list[Record]:
        return list(map(from_bytes, self._read("states", "state")))

    def ancestor(self, generation: int) -> Array:
        self.cell.require("task", "problem")
        covering = pl.lit(generation).is_between("first_generation", "last_generation")
        for block in map(from_bytes, self._read("genomes", "block", covering)):
            standing = (block["first_generation"] <= generation) & (generation <= block["last_generation"])
            for index in np.flatnonzero(standing):
                return nested_ragged("genomes", block)[int(index)]
        record, last = self.cell.settings["record"], self._read("runs", "generations")[0]
        interval = record["genomes_every"] or record["every"]
        raise InputError(
            f"generation: no genome was kept at {generation}. Pass a multiple of "
            f"{interval} from 0 to {last}, or {last} itself."
        )

    def population(self, generation: int | None) -> Genomes:
        """A snapshot, in the order of its rows; by default the last generation."""
        self.cell.require("task", "problem")
        last = self._read("runs", "generations")[0]
        wanted = last if generation is None else generation
        for stored in self._read("populations", "block", pl.col("generation") == wanted):
            return nested_ragged("genomes", from_bytes(stored))
        if wanted == last and (state := self.state()):
            return state.members.genomes
        kept = sorted({*self._read("populations", "generation"), *([last] if self.state() else [])})
        listed = ", ".join(map(str, kept if len(kept) < 8 else [*kept[:3], "...", kept[-1]])) or "none"
        raise InputError(
            f"generation: the population was not kept at {wanted}, but at: {listed}. "
            "The setting record.snapshots_every keeps more."
        )

    def _read(self, table: str, column: str, *wanted: pl.Expr) -> list[Any]:
        with explaining_errors(self._folder.path):
            frames = self._folder.scan(table, self._row)
            return [
                value
                for rows in frames
                for value in rows.filter(*wanted or [True]).select(column).collect()[column]
            ]
