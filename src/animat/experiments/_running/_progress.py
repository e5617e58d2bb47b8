"""Telling how far an experiment is: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

_SECONDS_BETWEEN_LINES = 15

OnProgress = Callable[[int, int], None]
"""Takes the evaluations just made and the runs just finished."""


def duration(seconds: float) -> str:
    """A rough length of time, in the unit that suits it."""
    for unit, size, limit in (("s", 1, 100), ("min", 60, 100), ("h", 3_600, 48)):
        if seconds < size * limit:
            return f"{max(seconds / size, 1):.{int(unit == 'h')}f} {unit}"
    return f"{seconds / 86_400:,.1f} days"


@contextmanager
def progress_report(evaluations: int, runs_left: int, runs: int, shown: bool) -> Iterator[OnProgress]:
    console = Console(stderr=True, quiet=not shown)
    live = shown and (console.is_terminal or console.is_jupyter)
    columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), TextColumn("{task.description}")
    done, finished = 0, runs - runs_left
    first_report: tuple[float, int] | None = None
    last_line = time.monotonic()

    def report(new_evaluations: int, new_runs: int) -> None:
        nonlocal done, finished, first_report, last_line
        done, finished, now = done + new_evaluations, finished + new_runs, time.monotonic()
        # The pace is taken from the first report on, as the time before it may have gone into compiling.
        began, done_before = first_report = first_report or (now, done)
        status = f"{finished:,} of {runs:,} runs"
        if now - began > 1 and done_before < done < evaluations:
            status += f", about {duration((evaluations - done) * (now - began) / (done - done_before))} left"
        bar.update(task, completed=done, description=status)
        if not live and now - last_line >= _SECONDS_BETWEEN_LINES:
            console.print(f"{done / evaluations:.0%}: {status}", highlight=False)
            last_line = now

    with Progress(*columns, console=console, disable=not live, refresh_per_second=2) as bar:
        task = bar.add_task("starting (the first time, this compiles)", total=evaluations)
        yield report
