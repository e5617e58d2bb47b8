"""What the commands print."""

import shlex
from collections.abc import Iterable, Sequence

from rich import box, filesize
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from animat.analysis import mean_text, summarise, summarise_tests, survival_times
from animat.experiments import Estimate, Plan, Results, duration
from animat.settings import as_text, as_toml


def show_plan(plan: Plan, left: Estimate) -> None:
    shared, varying = plan.split_settings()
    print("Settings of every run that has them")
    for key, value in shared.items():
        print(f"  {key} = {as_toml(value)}")
    rows = (
        [
            cell.condition,
            *map(as_text, cell.point.values()),
            *map(as_text, own.values()),
            f"{cell.replicates:,}",
        ]
        for cell, own in zip(plan.cells, varying, strict=True)
    )
    _print_table(["condition", *plan.axes, *varying[0], "runs"], rows)
    if tests := list(plan.tests)[1:]:
        print(f"Tests of the final agents: {', '.join(tests)}.")
    print(f"{plan.run_count:,} runs in {left.folder}, of which {plan.run_count - left.runs:,} are finished.")
    if left.runs:
        unit = "steps, or fewer as populations die out" if plan.subject == "ecology" else "evaluations"
        print(f"To do: {left.runs:,} runs, {left.evaluations:,} {unit}.")
        print(f"Time: about {duration(left.seconds)} on {left.workers} worker{'s' * (left.workers > 1)}.")
        print(f"Disk: about {filesize.decimal(round(left.disk_bytes))}.")


def show_summary(results: Results) -> None:
    if results.plan.subject == "ecology":
        _show_survival(results)
    else:
        _show_scores(results)
    if len(results.plan.tests) > 1:
        _show_tests(results)
    print(f"Next: animat report {shlex.quote(str(results.path))}")


def _show_scores(results: Results) -> None:
    axes, of_memory = results.plan.axes, ["R", "R_floor"] * results.plan.has_memory
    rows = (
        [
            row["condition"],
            *(as_text(row[axis]) for axis in axes),
            f"{row['runs']:,}",
            *(
                mean_text(row[name], None if name == "R_floor" else row[f"{name}_se"])
                for name in ("score", *of_memory)
            ),
            f"{row['solved']:,}",
        ]
        for row in summarise(results).iter_rows(named=True)
    )
    _print_table(["condition", *axes, "runs", "score", *of_memory, "solved"], rows)
    print("Means of the final agents, ± standard error. Solved: by any agent of the run.")


def _show_survival(results: Results) -> None:
    labels = ["condition", *results.plan.axes]
    rows = (
        [
            *(as_text(row[label]) for label in labels),
            *(f"{count:,}" for count in (row["runs"], row["runs"] - row["extinct"])),
            "beyond the limit" if row["median"] is None else f"{row['median']:,}",
        ]
        for row in survival_times(results).iter_rows(named=True)
    )
    _print_table([*labels, "runs", "reached the limit", "median steps"], rows)


def _show_tests(results: Results) -> None:
    labels = ["condition", *results.plan.axes, "test", *results.plan.test_axes]
    rows = (
        [*(as_text(row[label]) for label in labels), mean_text(row["score"], row["score_se"])]
        for row in summarise_tests(results).iter_rows(named=True)
    )
    _print_table([*labels, "score"], rows)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # As Text, so that brackets in a user's names are not read as markup.
    table = Table(
        *(Column(Text(name)) for name in header), box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), pad_edge=False
    )
    for row in rows:
        table.add_row(*map(Text, row))
    # A narrow terminal may wrap a row, but no number is cut short to fit it.
    Console(width=10_000).print(table)
