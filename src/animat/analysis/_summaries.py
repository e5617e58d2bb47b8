"""Means over replicates, with their standard errors."""

from collections.abc import Mapping, Sequence
from typing import Literal

import polars as pl

from animat.errors import InputError, suggest
from animat.evolution import TEST_FIGURES
from animat.experiments import Results

_FINAL_FIGURES = *TEST_FIGURES, "gates"


def summarise(results: Results, columns: Sequence[str] = _FINAL_FIGURES) -> pl.DataFrame:
    """For each condition and sweep point: its `runs`, how many `solved`, and means of columns of `runs`.

    Each mean has its standard error beside it, as in `score_se`; that is null for a single run.
    """
    results.plan.require("task", "problem")
    check_columns(results.runs.schema, columns)
    return results.runs.group_by("condition", *results.plan.axes, maintain_order=True).agg(
        *means(columns), runs=pl.len(), solved=pl.col("solved_at").count()
    )


def summarise_tests(results: Results) -> pl.DataFrame:
    """For each condition, sweep point, test and value that the test sweeps: its `runs`, and their means."""
    groups = "condition", *results.plan.axes, "test", *results.plan.test_axes
    return results.tests.group_by(groups, maintain_order=True).agg(*means(TEST_FIGURES), runs=pl.len())


def against(results: Results, key: str, column: str = "score", *, test: str | None = None) -> pl.DataFrame:
    """The mean of a column of `runs`, with its standard error, at each value of a swept key.

    Args:
        test: Take the column from this test, such as `withheld`. The key may then be one that it sweeps.
    """
    runs, axes = figures_of(results, test)
    if (axis := key if key in axes else f"test.{key}") not in axes:
        hint = suggest(key, axes) if axes else "This experiment has no sweep."
        raise InputError(f'key: "{key}" is not swept. {hint}')
    return summarise_rows(runs, column, [*(other for other in axes if other != axis), axis])


def summarise_rows(runs: pl.DataFrame, column: str, axes: Sequence[str]) -> pl.DataFrame:
    """A column's mean, standard error and `runs`, for any table with a `condition` and these swept keys."""
    check_columns(runs.schema, [column])
    groups = runs.group_by("condition", *axes, maintain_order=True)
    return groups.agg(*means([column]), runs=pl.col(column).count())


def run_values(results: Results, column: str, *, test: str | None = None) -> pl.Series:
    """A value for each row of `runs`: its own, or that in a test, averaged over what the test sweeps."""
    rows, _ = figures_of(results, test)
    check_columns(rows.schema, [column])
    values = rows.group_by("seed").agg(pl.mean(column))
    return results.runs[["seed"]].join(values, on="seed", how="left", maintain_order="left")[column]


def curves(
    results: Results,
    table: Literal["lineage", "generations"],
    columns: Sequence[str] | Mapping[str, pl.Expr],
    points: int = 400,
) -> pl.DataFrame:
    """Means over replicates, with standard errors, for each condition, sweep point and generation.

    Of a long run, about `points` evenly spaced generations are taken, with the last, so memory stays small.
    A run that has stopped counts on with its last values. `evaluations` are those of a run that has not.

    Args:
        columns: Names, or Polars expressions by name.
    """
    plan, rows, cell = results.plan, results.scan(table), ["condition", *results.plan.axes]
    if not isinstance(columns, Mapping):
        check_columns(rows.collect_schema(), columns)
        columns = {name: pl.col(name) for name in columns}
    taken = [_spaced(own.generations, own.settings["record"]["every"], points) for own in plan.cells]
    grid = (
        plan.cell_table()
        .with_columns(
            generation=pl.Series(taken),
            evaluations=pl.Series(
                [list(map(c.evaluations, own)) for c, own in zip(plan.cells, taken, strict=True)]
            ),
        )
        .explode("generation", "evaluations")
    )
    wanted = pl.concat([grid["generation"], results.runs["generations"]]).unique().implode()
    values = rows.filter(pl.col("generation").is_in(wanted)).select("seed", at="generation", **columns)
    # Sums are taken in the order of the replicates, so that they do not depend on the folder's history.
    return (
        grid.join(
            results.runs[[*cell, "seed", "generations"]],
            on=cell,
            nulls_equal=True,
            maintain_order="left_right",
        )
        .with_columns(at=pl.min_horizontal("generation", "generations"))
        .join(values.collect(engine="streaming"), on=["seed", "at"], maintain_order="left")
        .group_by(*cell, "generation", "evaluations", maintain_order=True)
        .agg(means(list(columns)))
    )


def _spaced(last: int, every: int, points: int) -> list[int]:
    return [*range(0, last, every * max(1, last // every // points)), last]


def figures_of(results: Results, test: str | None) -> tuple[pl.DataFrame, list[str]]:
    """The rows of the final agents, in `runs` or in one test, and the keys that are swept there."""
    if test is None:
        return results.runs, results.plan.axes
    if test not in (tests := results.plan.tests):
        raise InputError(f'test: there is no test "{test}". {suggest(test, tests)}')
    return results.tests.filter(test=test), [*results.plan.axes, *tests[test]]


def check_columns(schema: pl.Schema, columns: Sequence[str]) -> None:
    numeric = [name for name, dtype in schema.items() if dtype.is_numeric()]
    for column in columns:
        if not isinstance(column, str):
            raise InputError(
                f'column: got a {type(column).__name__}. Pass one name at a time, such as "score".'
            )
        if column not in numeric:
            raise InputError(f'column: there are no numbers named "{column}". {suggest(column, numeric)}')
        if column == "steps" and "extinct" in schema:
            raise InputError(
                "column: a population that reached the limit would have lasted longer. "
                "Use analysis.survival_times, which treats it as censored."
            )
        if column == "solved_at":
            raise InputError(
                "column: leaving out the runs that have no solved_at would bias the result. "
                "Use analysis.solving_times, which treats them as censored."
            )


def mean_text(mean: float | None, standard_error: float | None = None) -> str:
    """A mean with its standard error, to three decimals, or four where the error needs them."""
    if mean is None:
        return "none"
    if standard_error is None:
        return f"{mean:.3f}"
    decimals = 4 if 0 < standard_error < 0.001 else 3
    return f"{mean:.{decimals}f} ± {standard_error:.{decimals}f}"


def means(columns: Sequence[str]) -> list[pl.Expr]:
    return [
        figure
        for name in columns
        for figure in (
            pl.col(name).mean(),
            (pl.col(name).std() / pl.col(name).count().sqrt()).alias(f"{name}_se"),
        )
    ]
