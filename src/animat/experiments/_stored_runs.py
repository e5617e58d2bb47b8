"""The genomes that a folder holds for one finished run."""

from typing import Any

import numpy as np
import polars as pl

from animat.errors import InputError
from animat.evolution import State
from animat.experiments._cell import Cell
from animat.experiments._folder import Folder, explaining_errors
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.records import from_bytes, nested_ragged


class StoredRun:
    """
    Args:
        row: The run's row of `Folder.finished`.
    """

    def __init__(self, folder: Folder, cell: Cell, row: pl.DataFrame) -> None:
        self._folder, self.cell, self._row = folder, cell, row
        self.seed: int = row["seed"].item()

    def final_and_best(self) -> Genomes:
        return nested_ragged("genomes", from_bytes(self._read("runs", "agents")[0]))

    def state(self) -> State | None:
        """Where it ended. An imported run has none."""
        return next((State.restore(from_bytes(stored)) for stored in self._read("states", "state")), None)

    def ancestor(self, generation: int) -> Array:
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
