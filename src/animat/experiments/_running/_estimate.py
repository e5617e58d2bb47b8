"""What an experiment would cost, from a short trial on this machine."""

import io
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from animat.evolution import NOT_STARTED, advance, load_kernels
from animat.experiments._experiment import Experiment, as_plan
from animat.experiments._folders._admission import preview
from animat.experiments._folders._batch import Batch
from animat.experiments._folders._parquet import as_frame
from animat.experiments._plans._plan import Plan
from animat.experiments._running._memory import workers_for
from animat.experiments._running._runner import folder_for
from animat.experiments._running._schedule import batches_left
from animat.experiments._running._vetting import vetted
from animat.workers import Place

_TRIAL_SECONDS = 4.0
_MAX_TRIALS = 8


@dataclass(frozen=True)
class Estimate:
    """The work that is left. Time and disk are rough, as evolution changes the genomes' lengths."""

    plan: Plan
    folder: Path
    runs: int
    evaluations: int
    workers: int
    seconds: float
    disk_bytes: float


def estimate(
    experiment: Experiment | str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    executor: Place = None,
    accept_changes: bool = False,
) -> Estimate:
    """What `run` would do with the same arguments. It refuses what `run` would, and writes nothing."""
    plan = as_plan(experiment)
    workers, folder, plan = workers_for(plan, workers, executor), folder_for(plan, out), vetted(plan)
    batches = batches_left(done := preview(folder, plan, accept_changes), workers)
    workers = min(workers, len(batches))
    evaluations = sum(batch.evaluations_left for batch in batches)
    runs = sum(len(batch.replicates) for batch in batches)
    if not batches:
        return Estimate(done.plan, folder.path, 0, 0, 0, 0.0, 0.0)

    by_cell: dict[str, list[Batch]] = {}
    for batch in batches:
        by_cell.setdefault(batch.cell.identity, []).append(batch)
    cells = list(by_cell.values())
    # At random, as an even stride through a sweep can land on one condition every time.
    tried = [cells[index] for index in np.random.default_rng(0).permutation(len(cells))[:_MAX_TRIALS]]
    costs = sum(_trial(group, _TRIAL_SECONDS / len(tried)) for group in tried)
    seconds, disk_bytes = np.multiply(
        costs, evaluations / sum(b.evaluations_left for group in tried for b in group)
    )
    return Estimate(done.plan, folder.path, runs, evaluations, workers, seconds / workers, disk_bytes)


def _trial(batches: list[Batch], seconds: float) -> np.ndarray:
    """The seconds and the bytes that one cell's batches would take, judging by the start of the first."""
    setup, seeds = batches[0].cell.built.setup, batches[0].seeds
    load_kernels(setup)
    started = time.perf_counter()
    segment = advance(setup, seeds, batches[0].first_states(), seconds)
    elapsed = time.perf_counter() - started
    written = 0
    for columns in segment.tables.values():
        as_frame(columns).collect().write_parquet(file := io.BytesIO())
        written += file.getbuffer().nbytes
    made = len(seeds) * batches[0].cell.evaluations(segment.generation)
    scale = sum(batch.evaluations_left for batch in batches) / made
    new_runs = sum(len(batch.seeds) for batch in batches if batch.generation == NOT_STARTED)
    return np.array([elapsed * scale, written * scale + new_runs * np.mean(list(map(len, segment.states)))])
