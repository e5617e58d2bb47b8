"""The driver: it hands out segments, and it alone writes."""

from collections import deque
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import replace
from pathlib import Path

from animat.errors import AnimatError
from animat.evolution import Segment, advance
from animat.experiments._batch import Batch
from animat.experiments._executors import count_workers, local_executor
from animat.experiments._experiment import Experiment, as_plan
from animat.experiments._folder import Folder
from animat.experiments._interrupts import reliable_interrupts
from animat.experiments._plan import Plan
from animat.experiments._progress import Report, progress_report
from animat.experiments._results import Results
from animat.experiments._schedule import batches_left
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
) -> Results:
    """Run an experiment, or resume or extend the one in `out`.

    Args:
        experiment: An `Experiment`, the path of a TOML file, or the name of a bundled study.
        out: The results folder; by default `runs/NAME`, after the file or the study.
        workers: How many processes evolve; by default, one for each core. Results do not depend on it.
        progress: Whether to show progress on standard error.

    Raises:
        AnimatError: If a setting is wrong, or the folder is in use or holds a different experiment.
    """
    plan = as_plan(experiment)
    workers = count_workers(workers)
    folder = folder_for(plan, out)
    with reliable_interrupts(), writing(folder, plan) as writer:
        if batches := batches_left(plan, writer.done, workers):
            workers = min(workers, len(batches))
            evaluations = sum(batch.evaluations_left for batch in batches)
            runs_left = sum(len(batch.replicates) for batch in batches)
            with (
                local_executor(workers) as executor,
                progress_report(evaluations, runs_left, plan.run_count, shown=progress) as report,
            ):
                # A segment waits for each worker, so that none idles while the driver writes.
                slots = 1 if workers == 1 else 2 * workers
                _drive(batches, writer, executor, slots, report)
        writer.tidy()
        return Results(folder.path)


def folder_for(plan: Plan, out: str | Path | None) -> Folder:
    return Folder(out or Path("runs", plan.name))


def _drive(batches: list[Batch], writer: Writer, executor: Executor, slots: int, report: Report) -> None:
    waiting = deque(batches)
    running: dict[Future[Segment], Batch] = {}

    def submit(batch: Batch, states: list[bytes]) -> None:
        seconds = SEGMENT_SECONDS * max(1, sum(map(len, states)) / _STATE_BYTES_PER_SEGMENT)
        running[executor.submit(advance, batch.cell.setup, batch.seeds, states, seconds)] = batch

    try:
        while waiting or running:
            # The last few join in at once and take turns, so that the workers finish together.
            while waiting and (len(running) < slots or len(waiting) < slots):
                batch = waiting.popleft()
                submit(batch, writer.states(batch))
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                batch, segment = running.pop(future), future.result()
                writer.save(batch, segment)
                advanced = replace(batch, generation=segment.generation)
                report(
                    batch.evaluations_left - advanced.evaluations_left, segment.finished * len(batch.seeds)
                )
                if not segment.finished:
                    submit(advanced, segment.states)
    except (BrokenExecutor, MemoryError) as error:
        raise AnimatError(
            "A worker died, most likely for lack of memory. What was done is kept: run the same "
            "command again, with fewer workers if it happens twice."
        ) from error
