"""Keeping workers busy, and keeping one run's failure from the others."""

import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol

from animat.errors import AnimatError, RunError
from animat.experiments._plans._cell import Cell
from animat.workers import Workers

_TRIES = 3

# So many runs of a cell that fail, with no success between them, show a mistake that the rest share.
_FAILURES_IN_A_ROW = 8
_NOT_TRIED = f"It was set aside, as {_FAILURES_IN_A_ROW} runs like it had failed in a row."
_RUNS_NAMED, _CAUSES_NAMED = 5, 3


class Job(Protocol):
    """Some work on some runs of one cell."""

    @property
    def cell(self) -> Cell: ...

    @property
    def replicates(self) -> tuple[int, ...]: ...

    def submit(self, workers: Workers) -> Future[Any]: ...

    def keep(self, result: Any) -> "Job | None":
        """Gives what is left of it."""
        ...

    def divide(self, groups: Sequence[tuple[int, ...]]) -> Sequence["Job"]:
        """Gives a job for each group of its replicates."""
        ...


class Failure(NamedTuple):
    cell: Cell
    replicate: int
    cause: str


def dispatch(
    jobs: Iterable[Job], workers: Workers, on_failure: Callable[[Failure], None], on_pause: Callable[[], None]
) -> None:
    """A job that fails is halved until the run at fault is alone. That is tried again, and then given up."""
    waiting = deque(jobs)
    running: dict[Future[Any], Job] = {}
    tries: Counter[tuple[Cell, int]] = Counter()
    in_a_row: Counter[Cell] = Counter()
    while waiting or running:
        # The last few join in at once and take turns, so that the workers finish together.
        while waiting and (len(running) < workers.slots or len(waiting) < workers.slots):
            job = waiting.popleft()
            if in_a_row[job.cell] < _FAILURES_IN_A_ROW:
                running[job.submit(workers)] = job
                continue
            for replicate in job.replicates:
                on_failure(Failure(job.cell, replicate, _NOT_TRIED))
        for future in workers.wait(running):
            job = running.pop(future)
            run = job.cell, job.replicates[0]
            if (error := future.exception()) is None:
                del in_a_row[job.cell], tries[run]
                waiting.extendleft(filter(None, [job.keep(future.result())]))
            elif middle := len(job.replicates) // 2:
                waiting.extendleft(reversed(job.divide([job.replicates[:middle], job.replicates[middle:]])))
            elif tries[run] < _TRIES - 1:
                tries[run] += 1
                waiting.appendleft(job)
            else:
                in_a_row[job.cell] += 1
                on_failure(Failure(*run, _cause(error)))
        on_pause()


def as_error(failures: Sequence[Failure], ending: str) -> RunError:
    runs: dict[str, list[str]] = {}
    for cell, replicate, cause in sorted(failures, key=lambda run: (run.cause == _NOT_TRIED, run.replicate)):
        runs.setdefault(cause, []).append(f"{cell.label}, replicate {replicate}")
    lines = [f"{len(failures):,} run{'s' * (len(failures) > 1)} kept failing."]
    for cause, names in list(runs.items())[:_CAUSES_NAMED]:
        more = f"; and {len(names) - _RUNS_NAMED:,} more" * (len(names) > _RUNS_NAMED)
        lines.append(f"{'; '.join(names[:_RUNS_NAMED])}{more}: {cause}")
    return RunError("\n\n".join([*lines, ending]))


def _cause(error: BaseException) -> str:
    if isinstance(error, AnimatError):
        return str(error)
    if isinstance(error, MemoryError):
        return "It ran out of memory. Try fewer workers, or a smaller population."
    if type(error).__name__ == "KilledWorker":
        return "Its workers died. Their logs say why; it is most often a lack of memory."
    return "".join(traceback.format_exception(error)).rstrip()
