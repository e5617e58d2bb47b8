"""A resolved experiment, as plain data: what a results folder keeps."""

import functools
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from animat.evolution import Setup
from animat.experiments._layers import leaves
from animat.settings import as_text, as_toml

# So that a seed survives a trip through a float, as in R or JSON.
_SEED_BITS = 53


@dataclass(frozen=True, eq=False)
class Cell:
    """One condition at one point of the sweep.

    Attributes:
        point: The value of each swept key, or the name of its group.
        settings: Every setting, as nested tables.
    """

    condition: str
    point: dict[str, Any]
    settings: dict[str, Any]

    @functools.cached_property
    def setup(self) -> Setup:
        return Setup(**self.settings)

    @functools.cached_property
    def identity(self) -> str:
        return json.dumps([self.condition, self.point], sort_keys=True)

    @functools.cached_property
    def seeds(self) -> list[int]:
        """The seed of each replicate, which also names the run in a folder's tables."""
        stem = f"{self.settings['seed']} {self.identity}"
        digests = (hashlib.sha256(f"{stem} {number}".encode()).digest() for number in range(self.replicates))
        return [int.from_bytes(digest[:8]) >> (64 - _SEED_BITS) for digest in digests]

    @property
    def replicates(self) -> int:
        return int(self.settings["replicates"])

    @property
    def generations(self) -> int:
        return int(self.settings["search"]["generations"])

    @property
    def label(self) -> str:
        return f"{self.condition} at {describe_point(self.point)}" if self.point else self.condition


@dataclass(frozen=True, eq=False)
class Plan:
    """The cells of an experiment: each point of the sweep in turn, and at each the conditions in turn."""

    name: str
    cells: tuple[Cell, ...]

    @property
    def axes(self) -> list[str]:
        return list(self.cells[0].point)

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(cell.condition for cell in self.cells))

    @property
    def run_count(self) -> int:
        return sum(cell.replicates for cell in self.cells)

    def cell_table(self) -> pl.DataFrame:
        """A row for each cell: its condition and its swept values."""
        swept = [_column(axis, [cell.point[axis] for cell in self.cells]) for axis in self.axes]
        return pl.DataFrame([pl.Series("condition", [cell.condition for cell in self.cells]), *swept])

    def run_table(self) -> pl.DataFrame:
        """A row for each run: `condition`, `replicate`, `seed`, the swept values and `generations`."""
        runs = pl.DataFrame(
            {
                "replicate": [list(range(cell.replicates)) for cell in self.cells],
                "seed": [cell.seeds for cell in self.cells],
                "generations": [cell.generations for cell in self.cells],
            }
        )
        table = self.cell_table().hstack(runs).explode("replicate", "seed")
        return table[["condition", "replicate", "seed", *self.axes, "generations"]]

    def split_settings(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """By dotted key, the settings that all cells share, and each cell's others but the swept keys."""
        flat = [{".".join(key): value for key, value in leaves(cell.settings)} for cell in self.cells]
        keys = list(dict.fromkeys(key for settings in flat for key in settings))
        shared = {key: flat[0][key] for key in flat[0] if all(own.get(key) == flat[0][key] for own in flat)}
        varying = [key for key in keys if key not in shared and key not in self.axes]
        shown = {key: value for key, value in shared.items() if value is not None}
        return shown, [{key: settings.get(key) for key in varying} for settings in flat]

    def conflicts(self, stored: "Plan", reached: Mapping[int, int]) -> list[str]:
        """The changes from a folder's plan that would not just extend it.

        Args:
            reached: The generation that each of the folder's runs has got to, by seed. `replicates` and
                `generations` may go down again as long as that cuts off no work.
        """
        if set(self.axes) != set(stored.axes):
            return [_difference("the swept keys", stored.axes, self.axes)]
        changes: dict[str, list[str]] = {}
        cells = {cell.identity: cell for cell in self.cells}
        for old in stored.cells:
            for change in self._changes(old, cells.get(old.identity), reached):
                changes.setdefault(change, []).append(old.label)
        return [
            change
            if len(labels) == len(stored.cells) or "is missing" in change
            else f"{change} (in {_some(labels)})"
            for change, labels in changes.items()
        ]

    def _changes(self, old: Cell, new: Cell | None, reached: Mapping[int, int]) -> Iterator[str]:
        if new is None:
            if old.condition not in self.conditions:
                yield f"the condition {as_toml(old.condition)} is missing"
            for axis, value in old.point.items():
                if all(cell.point[axis] != value for cell in self.cells):
                    yield f"the swept value {describe_point({axis: value})} is missing"
            return
        before, after = dict(leaves(old.settings)), dict(leaves(new.settings))
        cuts_off = {
            ("replicates",): any(seed in reached for seed in old.seeds[new.replicates :]),
            ("search", "generations"): any(reached.get(seed, 0) > new.generations for seed in old.seeds),
        }
        for key in before | after:
            if before.get(key) != after.get(key) and cuts_off.get(key, True):
                yield _difference(".".join(key), before.get(key), after.get(key))


def describe_point(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{axis} = {as_text(value)}" for axis, value in point.items())


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = set(map(type, values))
    return pl.Series(name, values if len(kinds) == 1 and list not in kinds else list(map(as_text, values)))


def _difference(name: str, before: Any, after: Any) -> str:
    return f"{name}: {as_toml(before)} in the folder, {as_toml(after)} now"


def _some(labels: list[str]) -> str:
    return "; ".join(labels[:3]) + (f"; and {len(labels) - 3} more" if len(labels) > 3 else "")
