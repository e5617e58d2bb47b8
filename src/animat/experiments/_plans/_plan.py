"""A resolved experiment, as plain data: what a results folder keeps."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from animat.experiments._plans._cell import Cell, describe_point
from animat.experiments._plans._columns import COLUMNS, ECOLOGY_COLUMNS, Column
from animat.experiments._plans._layers import TRAINED, leaves
from animat.experiments._plans._report_settings import Report
from animat.settings import as_text, as_toml


@dataclass(frozen=True, eq=False)
class Plan:
    """The cells of an experiment: each point of the sweep in turn, and at each the conditions in turn.

    Attributes:
        whole: All of the file's cells and figures, if `report.only` has chosen some.
    """

    name: str
    cells: tuple[Cell, ...]
    report: Report
    whole: "Plan | None" = None

    @property
    def axes(self) -> list[str]:
        return list(self.cells[0].point)

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(cell.condition for cell in self.cells))

    @property
    def subject(self) -> str:
        """That of all the cells."""
        return self.cells[0].subject

    @property
    def has_memory(self) -> bool:
        """Whether any of its brains has some. If not, R and smearedness say nothing."""
        return any(cell.settings.get("brain", {}).get("hidden") for cell in self.cells)

    def require(self, *subjects: str) -> None:
        self.cells[0].require(*subjects)

    @property
    def tables(self) -> dict[str, dict[str, Column]]:
        """The columns of each table that these runs can have."""
        return ECOLOGY_COLUMNS if self.subject == "ecology" else COLUMNS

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

    @property
    def tests(self) -> dict[str, list[str]]:
        """Each test by name, with the column for the values that it sweeps, if any: `test.` and the key."""
        variants = (variant for cell in self.cells for variant in cell.tests)
        return {TRAINED: []} | {
            variant.test: [f"test.{key}" for key in variant.point] for variant in variants
        }

    @property
    def test_axes(self) -> list[str]:
        return list(dict.fromkeys(axis for axes in self.tests.values() for axis in axes))

    def variant_table(self) -> pl.DataFrame:
        """A row for each variant of each cell: its `test`, its swept value and its key, `variant`."""
        owners = [number for number, cell in enumerate(self.cells) for _ in cell.tests]
        variants = [variant for cell in self.cells for variant in cell.tests]
        return (
            self.cell_table()[owners]
            .with_row_index("_variant")
            .hstack(
                [
                    pl.Series("test", [variant.test for variant in variants], pl.String),
                    pl.Series("variant", [variant.key for variant in variants], pl.String),
                    *(
                        _column(axis, [v.point.get(axis.removeprefix("test.")) for v in variants])
                        for axis in self.test_axes
                    ),
                ]
            )
        )

    def split_settings(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """By dotted key, the settings that agree wherever they apply, and each cell's other unswept ones."""
        flat = [{".".join(key): value for key, value in leaves(cell.settings)} for cell in self.cells]
        keys = list(dict.fromkeys(key for settings in flat for key in settings))
        first = {key: next(own[key] for own in flat if key in own) for key in keys}
        shared = {
            key: value for key, value in first.items() if all(own.get(key, value) == value for own in flat)
        }
        varying = [key for key in keys if key not in shared and key not in self.axes]
        shown = {key: value for key, value in shared.items() if value not in (None, [])}
        return shown, [{key: settings.get(key) for key in varying} for settings in flat]

    def code_changes(self, stored: "Plan", reached: Mapping[int, int]) -> list[str]:
        """The names of the user's code and data that differ from what a folder's runs were made with."""
        worked_on = {
            old.identity: old.code
            for old in stored.cells
            if old.code and any(map(reached.__contains__, old.seeds))
        }
        pairs = [(cell.code, worked_on.get(cell.identity, {})) for cell in self.cells]
        return sorted(
            {name for now, before in pairs for name in now if now[name] != before.get(name, now[name])}
        )

    def conflicts(self, stored: "Plan", reached: Mapping[int, int]) -> list[str]:
        """The changes from a folder's plan that would not just extend it.

        Args:
            reached: The generation that each of the folder's runs has got to, by seed. `replicates`,
                `generations` and `stages` may change as long as that cuts off no work.
        """
        if self.subject != stored.subject:
            return [f"it has [{stored.subject}], and this one has [{self.subject}]"]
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
        furthest = max((reached.get(seed, 0) for seed in old.seeds), default=0)
        old_stages, new_stages = (
            [stage for stage in cell.stages if stage["generation"] <= furthest] for cell in (old, new)
        )
        # A run that has stopped cannot go on to a later task.
        cuts_off = {
            ("stages",): old.stops_when_solved or old_stages != new_stages,
            ("replicates",): any(seed in reached for seed in old.seeds[new.replicates :]),
            new.length_key: furthest > new.generations,
        }
        for key in before | after:
            if before.get(key) != after.get(key) and cuts_off.get(key, True):
                yield _difference(".".join(key), before.get(key), after.get(key))


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = {type(value) for value in values if value is not None}
    if len(kinds) != 1 or kinds & {list, dict}:
        return pl.Series(name, [None if value is None else as_text(value) for value in values], pl.String)
    return pl.Series(name, values)


def _difference(name: str, before: Any, after: Any) -> str:
    return f"{name}: {as_toml(before)} in the folder, {as_toml(after)} now"


def _some(labels: list[str]) -> str:
    return "; ".join(labels[:3]) + (f"; and {len(labels) - 3} more" if len(labels) > 3 else "")
