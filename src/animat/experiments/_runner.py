"""The driver: it hands out segments, and it alone writes."""

from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from pathlib import Path

from animat.errors import AnimatError
from animat.evolution import Segment, advance
from animat.experiments._batch import Batch
from animat.experiments._executors import Workers, count_workers, local_workers
from animat.experiments._experiment import Experiment, as_plan
from animat.experiments._folder import Folder
from animat.experiments._interrupts import reliable_interrupts
from animat.experiments._plan import Plan
from animat.experiments._progress import Report, progress_report
from animat.experiments._results import Results
from animat.experiments._schedule import batches_left
from animat.experiments._scoring_tests import score, tests_left
from animat.experiments._vetting import vetted
from animat.experiments._writer import Writer, writing

# The most work that a kill costs a batch. Large states get longer, so that saving stays a small share.
SEGMENT_SECONDS = 1.5
_STATE_BYTES_PER_SEGMENT = 3e6


def run(
    experiment: Experiment | str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    progress: bool = True,
    accept_changes: bool = False,
) -> Results:
    """Run an experiment, or resume or extend the one in `out`.

    Args:
        experiment: An `Experiment`, the path of a TOML file, or the name of a bundled study.
        out: The results folder; by default `runs/NAME`, after the file or the study.
        workers: How many processes evolve; by default, one for each core. Results do not depend on it.
        progress: Whether to show progress on standard error.
        accept_changes: Whether to go on although your own code or its data has changed. This is recorded.

    Raises:
        AnimatError: If a setting is wrong, your own code fails, or the folder is in use or holds a different
            experiment.
    """
    plan, count = as_plan(experiment), count_workers(workers)
    folder = folder_for(plan, out)
    with reliable_interrupts(), writing(folder, plan := vetted(plan), accept_changes) as writer:
        batches = batches_left(plan, writer.done, count)
        with local_workers(min(count, max(1, len(batches) or len(tests_left(plan, folder))))) as pool:
            if batches:
                evaluations = sum(batch.evaluations_left for batch in batches)
                runs_left = sum(len(batch.replicates) for batch in batches)
                with progress_report(evaluations, runs_left, plan.run_count, shown=progress) as report:
                    _drive(batches, writer, pool, report)
            writer.tidy()
            score(tests_left(plan, folder), folder, pool)
        return Results(folder.path)


def folder_for(plan: Plan, out: str | Path | None) -> Folder:
    return Folder(out or Path("runs", plan.name))


def _drive(batches: list[Batch], writer: Writer, workers: Workers, report: Report) -> None:
    waiting, slots = deque(batches), workers.slots
    running: dict[Future[Segment], Batch] = {}
    failure: AnimatError | None = None

    def submit(batch: Batch, states: list[bytes]) -> None:
        seconds = SEGMENT_SECONDS * max(1, sum(map(len, states)) / _STATE_BYTES_PER_SEGMENT)
        setup = workers.portable(batch.cell.built.setup, batch.cell.built.own)
        running[workers.submit(advance, setup, batch.seeds, states, seconds)] = batch

    while waiting or running:
        # The last few join in at once and take turns, so that the workers finish together.
        while waiting and (len(running) < slots or len(waiting) < slots):
            batch = waiting.popleft()
            submit(batch, writer.states(batch))
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            batch = running.pop(future)
            try:
                segment = future.result()
            except AnimatError as error:
                # Nothing more is begun, but the segments under way are kept.
                failure = failure or error
                waiting.clear()
                continue
            writer.save(batch, segment)
            advanced = replace(batch, generation=segment.generation)
            report(batch.evaluations_left - advanced.evaluations_left, segment.finished * len(batch.seeds))
            if not (segment.finished or failure):
                submit(advanced, segment.states)
    if failure:
        raise failure
