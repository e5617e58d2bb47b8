"""The driver: it hands out jobs, and it alone writes."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from animat.experiments._experiment import Experiment, as_plan
from animat.experiments._folders._admission import Done
from animat.experiments._folders._batch import Batch
from animat.experiments._folders._folder import DAMAGED, LOGS, Folder
from animat.experiments._folders._writer import Writer, writing
from animat.experiments._plans._plan import Plan
from animat.experiments._results import Results
from animat.experiments._running._dispatch import Failure, Job, as_error, dispatch
from animat.experiments._running._evolving import Evolving
from animat.experiments._running._memory import workers_for
from animat.experiments._running._progress import progress_report
from animat.experiments._running._schedule import batches_left, has_runs_left
from animat.experiments._running._scoring_tests import tests_left
from animat.experiments._running._vetting import vetted
from animat.workers import Place, Workers, open_workers, reliable_interrupts


def run(
    experiment: Experiment | str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    executor: Place = None,
    progress: bool = True,
    accept_changes: bool = False,
) -> Results:
    """Run an experiment, or resume or extend the one in `out`.

    Args:
        experiment: An `Experiment`, the path of a TOML file, or the name of a bundled study.
        out: The results folder; by default `runs/NAME`, after the file or the study.
        workers: How many processes evolve; by default, one for each core. Results do not depend on it.
        executor: Where they are, if not started here: any `concurrent.futures` executor, a Dask client, the
            address of a Dask scheduler, or `animat.Slurm(...)`.
        progress: Whether to show progress on standard error.
        accept_changes: Whether to go on although your own code or its data has changed. This is recorded.

    Raises:
        RunError: If some runs kept failing. It comes once the others are finished.
        AnimatError: If a setting is wrong, your own code fails its first trial, the cluster cannot be used,
            or the folder is in use or holds a different experiment.
    """
    plan = as_plan(experiment)
    count, folder = workers_for(plan, workers, executor), folder_for(plan, out)
    with reliable_interrupts() as heed, writing(folder, plan := vetted(plan), accept_changes) as writer:
        for file in writer.done.damaged:
            mended = "It is restored from its copy" if file.parent == folder.path else _REDONE
            print(f"{file} is damaged or missing. {mended}.", file=sys.stderr)
        plan = writer.done.plan
        tests = [] if has_runs_left(writer.done) else tests_left(plan, folder, writer)
        with _shared_out(writer.done, len(tests), executor, count, folder) as (pool, batches):
            evaluations = sum(batch.evaluations_left for batch in batches)
            runs_left = sum(len(batch.replicates) for batch in batches)
            with progress_report(
                evaluations, runs_left, plan.run_count, progress and bool(batches)
            ) as report:
                failures = _carry_out(
                    (Evolving(batch, writer, report) for batch in batches), pool, writer, heed
                )
            writer.tidy()
            tests = tests_left(plan, folder, writer) if batches else tests
            failures += _carry_out(tests, pool, writer, heed, "In its tests: ")
    if failures:
        ending = f"All else is finished, in {folder.path}. The same command tries these again."
        raise as_error(failures, ending)
    return Results(folder.path)


_REDONE = f"Its directory is moved to {DAMAGED}/, and the work in it is done again"


def folder_for(plan: Plan, out: str | Path | None) -> Folder:
    return Folder(out or Path("runs", plan.name))


@contextmanager
def _shared_out(
    done: Done, tests: int, executor: Place, count: int, folder: Folder
) -> Iterator[tuple[Workers, list[Batch]]]:
    """A cluster's size decides the batches, but here the batches decide how many processes start."""
    if executor is not None and (tests or has_runs_left(done)):
        with open_workers(executor, count, folder.path / LOGS) as pool:
            yield pool, batches_left(done, max(count, pool.count))
    else:
        batches = batches_left(done, count)
        with open_workers(None, min(count, len(batches) or tests or 1)) as pool:
            yield pool, batches


def _carry_out(
    jobs: Iterable[Job], workers: Workers, writer: Writer, heed: Callable[[], None], stage: str = ""
) -> list[Failure]:
    failures = []

    def note(failure: Failure) -> None:
        failures.append(failure._replace(cause=stage + failure.cause))
        writer.note_failure(failure.cell.seeds[failure.replicate], failures[-1].cause)

    def pause() -> None:
        heed()
        writer.flush_if_due()

    try:
        dispatch(jobs, workers, note, pause)
    finally:
        writer.flush()
    return failures
