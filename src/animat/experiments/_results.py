"""The results of an experiment, read from its folder when they are asked for."""

import functools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl

from animat import brains, ecology, problems, tasks
from animat.errors import FolderError, InputError, suggest
from animat.evolution import TEST_FIGURES, UNSOLVED
from animat.experiments._folders._folder import Folder, explaining_errors, plan_in
from animat.experiments._folders._stored_runs import StoredRun
from animat.experiments._mapping import map_agents
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._choosing import only_cell
from animat.experiments._plans._layers import TRAINED
from animat.experiments._plans._plan import Plan
from animat.genomes import OPERATORS, Genomes
from animat.kernels import Array
from animat.kernels.records import from_bytes, nested_ragged
from animat.problems import Agent
from animat.search import NO_PARENT, Operator
from animat.tasks import Task

_STORED_FOR_NULL = {"solved_at": UNSOLVED, "parent": NO_PARENT, "mate": NO_PARENT}
_ONLY_STORED = "planned", "closing", "agents", "point"

# These have several rows for one time.
_IN_STORED_ORDER = "snapshots", "schemas", "genes"

_ROWS_AT_ONCE = 500_000

Table = Literal["runs", "lineage", "generations", "snapshots", "schemas", "census", "genes"]


class Results:
    """The runs of a folder that have reached their last generation. Tables are Polars frames.

    Attributes:
        path: The folder.
        plan: The experiment, with every setting resolved.
        missing: The `condition`, `replicate` and swept values of each planned run that is not finished,
            and the cause of its `failure` if it failed.
    """

    def __init__(self, path: str | Path, plan: Plan | None = None) -> None:
        self.path = Path(path).expanduser()
        self._folder = Folder(self.path.absolute())  # A notebook may change its directory later.
        self._manifest = self._folder.manifest()
        self.plan = plan or plan_in(self._manifest)
        planned, finished = self.plan.run_table(), self._folder.finished()
        self._runs = planned.join(finished, on=["seed", "generations"], how="semi", maintain_order="left")
        missing = planned.join(self._runs, on="seed", how="anti", maintain_order="left").drop("generations")
        causes = self._manifest["failures"]
        self.missing = missing.with_columns(
            pl.Series("failure", [causes.get(str(seed)) for seed in missing["seed"]], pl.String)
        )

    def __repr__(self) -> str:
        return f"<Results {self.path}: {len(self._runs)} of {self.plan.run_count} runs>"

    def narrowed(self, keep: Callable[[Cell], bool]) -> "Results":
        """These results, with only the cells that pass a test of their `condition` and `point`."""
        if not (cells := tuple(filter(keep, self.plan.cells))):
            raise InputError("keep: no condition passes it at any point of the sweep. Keep at least one.")
        return Results(self._folder.path, replace(self.plan, cells=cells))

    @functools.cached_property
    def runs(self) -> pl.DataFrame:
        """A row for each run, with the figures of its final agent: the fittest of the last generation."""
        return self._read("runs")

    @functools.cached_property
    def lineage(self) -> pl.DataFrame:
        """The line of descent of each final agent: a row for each recorded generation."""
        return self._read("lineage")

    @functools.cached_property
    def generations(self) -> pl.DataFrame:
        """The population of each run: a row for each recorded generation."""
        return self._read("generations")

    @functools.cached_property
    def snapshots(self) -> pl.DataFrame:
        """A row for each agent of each population that was kept, and for each elite of a final archive."""
        return self._read("snapshots")

    @functools.cached_property
    def schemas(self) -> pl.DataFrame:
        """For a problem with `schemas`, a row for each in every generation."""
        return self._read("schemas")

    @functools.cached_property
    def census(self) -> pl.DataFrame:
        """For an ecology, what lives in each world: a row for each recorded step."""
        return self._read("census")

    @functools.cached_property
    def genes(self) -> pl.DataFrame:
        """For an ecology, a row for each group of the living agents' genes at each survey."""
        return self._read("genes")

    @functools.cached_property
    def operators(self) -> pl.DataFrame:
        """For runs with graph genomes, a row for each operator that was applied."""
        with explaining_errors(self.path):
            counts = self._scan("operators").group_by("_order", *self._labels, "operator").sum()
            ordered = counts.filter(pl.col("births") > 0).sort(
                "_order", pl.col("operator").cast(pl.Enum(OPERATORS))
            )
            return ordered.drop("_order").collect()

    @functools.cached_property
    def tests(self) -> pl.DataFrame:
        """The figures of each final agent in each test, at each of the test's swept values.

        `trained` is the cases that it evolved on, and `withheld` those that it never saw.
        """
        self.plan.require("task", "problem")
        runs, variants = self.runs.with_row_index("_run"), self.plan.variant_table()
        stored = self._folder.tests().fill_nan(None)
        scored = (
            self._runs.with_row_index("_run")
            .join(variants, on=["condition", *self.plan.axes], nulls_equal=True)
            .join(stored, on=["seed", "generations", "variant"])
        )
        trained = runs.with_columns(test=pl.lit(TRAINED))
        rows = pl.concat([trained, scored], how="diagonal").sort("_run", "_variant")
        return rows[[*self._labels, "test", *self.plan.test_axes, *TEST_FIGURES]]

    @property
    def recorded(self) -> list[str]:
        """The columns for further measures: those that some condition selects on or records."""
        return [
            name
            for name in self.runs.columns
            if name not in (*self.plan.tables["runs"], *self._labels) and not name.startswith("gates.")
        ]

    @property
    def environments(self) -> list[dict[str, str]]:
        """Each CPU type and set of library versions that has worked on the folder."""
        return list(self._manifest["environments"])

    @property
    def imported_from(self) -> str | None:
        """The program that evolved these runs, if it is another."""
        return self._manifest.get("imported_from")

    @property
    def accepted_changes(self) -> list[dict[str, Any]]:
        """Each `time` that the folder went on with `changed` code or data, with `runs_finished` by then."""
        return list(self._manifest["accepted_changes"])

    def scan(self, table: Table, seeds: Collection[int] | None = None) -> pl.LazyFrame:
        """A table as a lazy frame, in no fixed order, for when it is too large to read whole.

        Args:
            seeds: Read only these runs.
        """
        return self._scan(table, seeds).drop("_order")

    def pieces(
        self, table: Table, seeds: Collection[int] | None = None, columns: Sequence[str] = ()
    ) -> Iterator[pl.DataFrame]:
        """A table in order, a few whole runs at a time. It can be narrowed to some runs and columns."""
        runs = self._runs if seeds is None else self._runs.filter(pl.col("seed").is_in(seeds))
        groups = runs.group_by(pl.col("generations").cum_sum() // _ROWS_AT_ONCE, maintain_order=True).agg(
            "seed"
        )
        blank = self.scan(table).select(columns or pl.all()).clear().collect()
        for own in groups["seed"].to_list() or [[]]:
            yield pl.concat([blank, self._read(table, own, columns)], how="diagonal")

    def task(self, condition: str | None = None, *, where: Mapping[str, Any] | None = None) -> Task:
        """The task that a condition evolved on, in its last stage. The arguments are as in `agent`."""
        return tasks.FAMILY.restore(self.cell(condition, where=where).task_settings())

    def agent(
        self,
        condition: str | None = None,
        replicate: int | None = None,
        *,
        where: Mapping[str, Any] | None = None,
        generation: int | None = None,
        best: bool = False,
    ) -> Agent:
        """The final agent of one run. An argument may be left out where there is only one choice.

        Args:
            where: The value of each swept key.
            generation: Take instead the final agent's ancestor in this generation.
            best: Take instead the first agent to reach the run's `best_score`.

        Raises:
            InputError: If the arguments fit no run, or more than one.
        """
        run = self.stored(condition, replicate, where=where)
        return _agents(run.cell, run.chosen(generation, best), generation)[0]

    def solution(
        self,
        condition: str | None = None,
        replicate: int | None = None,
        *,
        where: Mapping[str, Any] | None = None,
        generation: int | None = None,
        best: bool = False,
    ) -> Array:
        """What a run of a problem found: bits, reals or a matrix. The arguments are as in `agent`."""
        run = self.stored(condition, replicate, where=where)
        return np.array(self.problem(condition, where=where).solutions(run.chosen(generation, best))[0])

    def problem(
        self, condition: str | None = None, *, where: Mapping[str, Any] | None = None
    ) -> problems.Problem:
        """A condition's problem, less any function of your own. The arguments are as in `agent`."""
        (cell := self.cell(condition, where=where)).require("problem")
        settings = cell.settings["problem"]
        return problems.FAMILY.restore({name: settings[name] for name in settings if name != "function"})

    def world(
        self,
        condition: str | None = None,
        replicate: int | None = None,
        *,
        where: Mapping[str, Any] | None = None,
        step: int | None = None,
    ) -> ecology.World:
        """An ecology's world as one run left it, or run again up to a step. The rest is as in `agent`."""
        run = self.stored(condition, replicate, where=where)
        run.cell.require("ecology")
        world = ecology.World(ecology.FAMILY.restore(run.cell.settings["ecology"]), run.seed)
        if step is None:
            return world.restore(run.saved()[0])
        world.advance(step)
        return world

    def population(
        self,
        condition: str | None = None,
        replicate: int | None = None,
        *,
        where: Mapping[str, Any] | None = None,
        generation: int | None = None,
    ) -> list[Agent]:
        """One run's last population or archive, or that of a generation, in the order of `snapshots`."""
        run = self.stored(condition, replicate, where=where)
        return _agents(run.cell, run.population(generation), generation)

    def map(self, function: Callable[..., Any], *, workers: int | None = None) -> pl.DataFrame:
        """Apply a function to every final agent, on all cores, and give a table of what it returns.

        Args:
            function: It takes an agent, or an agent and its task. It returns a number, a dict of columns or
                a Polars table, whose rows then each get the run's labels.
        """
        self.plan.require("task")
        with explaining_errors(self.path):
            frames = [rows.select("seed", "agents") for rows in self._folder.scan("runs", self._held())]
            stored = {seed: agents for rows in frames for seed, agents in rows.collect().iter_rows()}
        agents = [
            _agents(cell, nested_ragged("genomes", from_bytes(stored[seed])), None)[0]
            for cell in self.plan.cells
            for seed in cell.seeds
            if seed in stored
        ]
        return map_agents(function, self._runs[self._labels], agents, workers)

    def cell(self, condition: str | None = None, *, where: Mapping[str, Any] | None = None) -> Cell:
        """One condition at one point of the sweep. The arguments are as in `agent`."""
        return only_cell(self.plan, condition, where or {})

    def stored(
        self,
        condition: str | None = None,
        replicate: int | None = None,
        *,
        where: Mapping[str, Any] | None = None,
    ) -> StoredRun:
        """The records of one run. The arguments are as in `agent`."""
        cell = self.cell(condition, where=where)
        if replicate is None and cell.replicates == 1:
            replicate = 0
        if replicate not in range(cell.replicates):
            raise InputError(f"replicate: got {replicate}. Pass a number from 0 to {cell.replicates - 1}.")
        run = self._held().filter(pl.col("seed") == cell.seeds[int(replicate or 0)])
        if run.is_empty():
            raise InputError(
                f"Replicate {replicate} of {cell.label} is not finished. Run the experiment again."
            )
        return StoredRun(self._folder, cell, run)

    @property
    def _labels(self) -> list[str]:
        return self._runs.drop("generations").columns

    def _held(self) -> pl.DataFrame:
        held = self._folder.finished().join(self._runs, on=["seed", "generations"], how="semi")
        if len(held) < len(self._runs):
            raise FolderError(f"{self.path}: it has changed since it was loaded. Load it again.")
        return held

    def _read(
        self, table: str, seeds: Collection[int] | None = None, columns: Sequence[str] = ()
    ) -> pl.DataFrame:
        order = ["_order", *{"generation", "step"}.intersection(self.plan.tables.get(table, ()))]
        with explaining_errors(self.path):
            return (
                self._scan(table, seeds)
                .sort(order, maintain_order=True)
                .select(columns or pl.exclude("_order"))
                .collect()
            )

    def _scan(self, table: str, seeds: Collection[int] | None = None) -> pl.LazyFrame:
        if table not in (tables := self.plan.tables):
            raise InputError(f"table: {table!r} is not known for these runs. {suggest(table, tables)}")
        columns = {name: column.dtype for name, column in tables[table].items() if name not in self._labels}
        coded = {"operator": pl.Int64} if table == "lineage" else {}
        blank = pl.LazyFrame(schema={"seed": pl.Int64, **columns, **coded})
        held = self._held() if seeds is None else self._held().filter(pl.col("seed").is_in(seeds))
        with explaining_errors(self.path):
            stored = pl.concat([blank, *self._folder.scan(table, held)], how="diagonal")
            recorded = sorted(set(stored.collect_schema()) - {*columns, *self._labels, *_ONLY_STORED})
        decoded = [
            pl.col(name).replace(value, None) for name, value in _STORED_FOR_NULL.items() if name in columns
        ]
        if coded:
            words = {operator.value: operator.name.lower() for operator in Operator}
            decoded.append(pl.col("operator").replace_strict(words, default=None, return_dtype=pl.String))
        labels = self._runs[self._labels].with_row_index("_order").lazy()
        return (
            stored.select("seed", *columns, *recorded)
            .with_columns(decoded)
            .fill_nan(None)
            .join(labels, on="seed", maintain_order="left" if table in _IN_STORED_ORDER else "none")
            .select("_order", *self._labels, *columns, *recorded)
        )


def load(path: str | Path) -> Results:
    """Open a results folder. Only its plan and its list of runs are read until a table is asked for."""
    return Results(path)


def _agents(cell: Cell, genomes: Genomes, generation: int | None) -> list[Agent]:
    task, brain = cell.task_settings(generation), brains.FAMILY.restore(cell.settings["brain"])
    return [Agent(brain, genomes[index].copy(), task) for index in range(len(genomes))]
