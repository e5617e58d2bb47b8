"""What each part of the report holds."""

import functools
from collections.abc import Iterable, Iterator

import polars as pl

from animat import analysis
from animat.experiments import Results
from animat.measures import MEASURES
from animat.report._figures import label_of, wrapped
from animat.report._study import _findings
from animat.report._study._artist import ROSES, Along, time_axis
from animat.report._study._dots import Dots
from animat.report._study._heat_map import archives, heat_maps
from animat.report._study._network_sheet import network_sheet
from animat.report._study._parts import Comparison, Parts, Plate

_CAPTIONS = {
    "score": "Score along the line of descent.",
    "R": "R along the line of descent. Dotted: what the same memory scores by chance.",
    "Sn": "Smearedness of nodes: how far single nodes mix concepts.",
    "Sc": "Smearedness of concepts: how far single concepts spread over nodes.",
    "squared_error": "The mean squared error along the line of descent.",
    "best_score": "The best score in the population.",
    "mean_score": "The population's mean score.",
    "genome_length": "The mean length of the genomes.",
    "distinct_networks": "How many different networks each generation's newborn have.",
    "population": "The size of the population; for MAP-Elites, the filled cells.",
}


class Sections(Parts):
    template = "searches.html"
    most_sheets = 24

    def __init__(self, results: Results, baseline: str) -> None:
        super().__init__(results, baseline)
        self._time = time_axis(self._plan)
        self._dots = Dots(self._plan, results.runs, self._plan.axes, self._looks)
        self._final = self._with_values(self._plan.report.final)
        self.comparisons = [self._compare(column) for column in self._final if "final" in self._wanted]
        self.tested = [
            self._compare("score", test) for test in list(self._plan.tests)[1:] if "tests" in self._wanted
        ]

    def findings(self) -> list[str]:
        return [
            *_findings.architectures(self.architectures),
            *(
                sentence
                for compared in (*self.comparisons, *self.tested)
                for sentence in _findings.findings(
                    compared.table, compared.measure, self._baseline, compared.axes
                )
            ),
        ]

    @functools.cached_property
    def summarised(self) -> dict[str, str]:
        """The columns of the final agents' table, with their headings."""
        columns = self._with_values(["score", *MEASURES, *self._results.recorded])
        return {name: "Score" if name == "score" else name.replace("_", " ") for name in columns}

    @property
    def summary(self) -> pl.DataFrame:
        return analysis.summarise(self._results, list(self.summarised))

    @property
    def test_summary(self) -> pl.DataFrame:
        return analysis.summarise_tests(self._results)

    @property
    def lacks_tests(self) -> bool:
        expected = sum(len(cell.tests) * cell.replicates for cell in self._plan.cells)
        return expected > len(self._results.tests) - len(self._results.runs)

    @functools.cached_property
    def architectures(self) -> pl.DataFrame:
        return (
            analysis.compare_architectures(self._results, self._retrained)
            if len(self._retrained)
            else pl.DataFrame()
        )

    @functools.cached_property
    def _retrained(self) -> pl.DataFrame:
        return analysis.retrain(self._results) if "architectures" in self._wanted else pl.DataFrame()

    @functools.cached_property
    def solving_times(self) -> pl.DataFrame:
        return analysis.solving_times(self._results, self._baseline)

    @functools.cached_property
    def compared_steps(self) -> pl.DataFrame:
        return analysis.compare_steps(self._results, self._baseline)

    @property
    def time_note(self) -> str:
        stops = any(cell.stops_when_solved for cell in self._plan.cells)
        stopped = " A run that stopped when solved counts on with its last values." * stops
        return stopped + " A thin upright line marks the start of a stage." * bool(self._time.marks)

    def _draw_lineage(self) -> Iterator[Plate]:
        default = ["score", "R", "Sn", "Sc", *self._results.recorded]
        columns = self._with_values(
            default if self._plan.report.lineage is None else self._plan.report.lineage
        )
        table = analysis.curves(self._results, "lineage", list(dict.fromkeys([*columns, "R_floor"])))
        for column in columns:
            drawings = self._artist.curves(
                table, column, label_of(column), self._time, "R_floor" * (column == "R")
            )
            yield Plate(
                f"lineage-{column}", _CAPTIONS.get(column, f"{column} along the line of descent."), drawings
            )

    def _draw_population(self) -> Iterator[Plate]:
        columns = list(dict.fromkeys(self._plan.report.population))
        table = analysis.curves(self._results, "generations", columns)
        for column in (column for column in columns if table[column].count()):
            drawings = self._artist.curves(table, column, label_of(column), self._time)
            yield Plate(f"population-{column}", _CAPTIONS.get(column, f"{label_of(column)}."), drawings)

    def _draw_final(self) -> Iterator[Plate]:
        for column, compared in zip(self._final, self.comparisons, strict=True):
            label = label_of(column)
            yield Plate(
                f"final-{column}",
                f"Final {column}.",
                self._dots.distributions(self._results.runs, column, label),
            )
            drawings = self._artist.differences(compared.table, f"{label}, less that of {self._baseline}")
            yield Plate(f"difference-{column}", f"Differences in mean {column}.", drawings)

    def _draw_sweep(self) -> Iterator[Plate]:
        columns = self._with_values([*self._final, "cpu_seconds"])
        plain_tests = [test for test, axes in list(self._plan.tests.items())[1:] if not axes]
        for key in (key for key in self._plan.axes if self._results.runs[key].n_unique() > 1):
            others = [axis for axis in self._plan.axes if axis != key]
            for column, test in [
                *((column, None) for column in columns),
                *(("score", test) for test in plain_tests),
            ]:
                if (table := analysis.against(self._results, key, column, test=test)).is_empty():
                    continue
                what = f"Score in the test “{test}”" if test else label_of(column)
                shared = " Runs that advance together share their time evenly." * (column == "cpu_seconds")
                drawings = self._artist_for(table, others).curves(
                    table, column, wrapped(what, 28), Along(key, key)
                )
                yield Plate(f"sweep-{test or column}-by-{key}", f"{what} against {key}.{shared}", drawings)

    def _draw_tests(self) -> Iterator[Plate]:
        for test, axes in list(self._plan.tests.items())[1:]:
            if axes:
                along = Along(axes[0], f"{axes[0].removeprefix('test.')} in the test")
                table = analysis.against(self._results, axes[0], test=test)
                drawings = self._artist.curves(table, "score", "Score", along)
            else:
                drawings = self._dots.distributions(self._results.tests.filter(test=test), "score", "Score")
            yield Plate(f"test-{test}", f"Scores in the test “{test}”.", drawings)

    def _draw_solving(self) -> Iterator[Plate]:
        if self._results.runs["solved_at"].count():
            curves, along = analysis.solving_curves(self._results), Along("evaluations", "Evaluations")
            drawings = self._artist.shares(curves, "solved", "Runs solved", along)
            yield Plate("solving", "The share of runs in which some agent has solved the task.", drawings)

    def _draw_archive(self) -> Iterator[Plate]:
        for own in archives(self._results):
            label, more = own.cell.label, " Each run's best is taken along the grid's other measures."
            caption = f"The archives of {label}.{more * (len(own.grid) > 2)}"
            yield Plate(f"archive-{label}", caption, heat_maps([own], [label]))

    def _draw_structure(self) -> Iterator[Plate]:
        grows = len(self._results.operators) > 0
        if not (sizes := self._with_values(["gates", *["neurons", "weights"] * grows])):
            return
        table = analysis.curves(self._results, "lineage", sizes)
        for column in sizes:
            drawings = self._artist.curves(table, column, column.capitalize(), self._time)
            yield Plate(f"structure-{column}", f"The number of {column}.", drawings)
        if sum(name.startswith("gates.") for name in self._results.runs.columns) > 1:
            kinds = analysis.gate_kinds(self._results)
            axes = ["condition", *self._plan.axes]
            if len(mixed := kinds.filter(pl.col("kind").n_unique().over(axes) > 1)):
                artist = self._artist_by_cell(mixed, "kind", mixed["kind"].unique().sort().to_list())
                drawings = artist.curves(mixed, "share", "Share of the gates", self._time)
                yield Plate("structure-kinds", "Each kind's share of the gates.", drawings)
        cycles = analysis.cycles(self._results)
        for column, length, caption in (
            ("one_cycles", 1, "1-cycles: links from a node to itself."),
            ("two_cycles", 2, "2-cycles: links between two nodes that are also linked the other way."),
        ):
            drawings = self._artist.curves(cycles, column, f"Share of links in {length}-cycles", self._time)
            yield Plate(f"structure-{column}", caption, drawings)

    def _draw_operators(self) -> Iterator[Plate]:
        if len(fates := analysis.operator_fates(self._results)):
            artist = self._artist_for(fates, self._plan.axes)
            for column, label, caption in (
                (
                    "neutral_share",
                    "Neutral share",
                    "Of the births in which an operator acted alone, those within 0.1% of the "
                    "parent's fitness.",
                ),
                (
                    "fixation_rate",
                    "Rate of fixation",
                    "Of all an operator's births, those on the line of descent.",
                ),
            ):
                yield Plate(f"operators-{column}", caption, artist.rows(fates, "operator", column, label))

    def _draw_steps(self) -> Iterator[Plate]:
        if (roses := analysis.roses(self._results))["size"].count():
            artist = self._artist_for(roses, self._plan.axes)
            for column, label in ROSES.items():
                yield Plate(
                    f"steps-{column}",
                    f"{label}, by direction, on a square-root scale.",
                    artist.roses(roses, column),
                )

    def _draw_schemas(self) -> Iterator[Plate]:
        for (schema,), own in (
            analysis.schema_counts(self._results).partition_by("schema", as_dict=True).items()
        ):
            along = Along("generation", "Generation", is_time=True)
            floor = "bound" * bool(own["bound"].count())
            drawings = self._artist.curves(own, "count", "Instances", along, floor, "the theorem's bound")
            yield Plate("schemas", f"Instances of {schema}.", drawings)

    def _draw_architectures(self) -> Iterator[Plate]:
        for cell, problem in analysis.architecture_cells(self._results)[: self.most_sheets]:
            if (own := self._retrained.filter(pl.col("seed").is_in(cell.seeds))).is_empty():
                continue
            ranked = own.filter(architecture="evolved").sort("score", descending=True, maintain_order=True)
            matrices = [problem.standard("layered")]
            titles = [f"layered: {own.filter(architecture='layered')['score'].to_numpy().mean():.3f}"]
            for place, word in {len(ranked) - 1: "worst", len(ranked) // 2: "median", 0: "best"}.items():
                run = ranked.row(place, named=True)
                matrices.insert(1, self._results.solution(cell.condition, run["replicate"], where=cell.point))
                titles.insert(1, f"{word}, replicate {run['replicate']}: {run['score']:.3f}")
            sheet = network_sheet(problem.wiring, matrices, titles, cell.label)
            yield Plate(
                f"architectures-{cell.label}", f"{cell.label}, with the scores on new seeds.", [sheet]
            )

    def _with_values(self, columns: Iterable[str]) -> list[str]:
        """A task without concepts has no R to draw, nor has a brain without memory."""
        runs = self._results.runs.drop(() if self._plan.has_memory else MEASURES)
        return [name for name in dict.fromkeys(columns) if name in runs and runs[name].count()]

    def _compare(self, column: str, test: str | None = None) -> Comparison:
        axes = [*self._plan.axes, *self._plan.tests.get(test or "", ())]
        measure = _findings.measure_text(column, test)
        return Comparison(measure, axes, analysis.compare(self._results, column, self._baseline, test=test))
