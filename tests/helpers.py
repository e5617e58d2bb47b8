import json
import subprocess
import sys
import time

from polars.testing import assert_frame_equal

import animat
from animat.evolution import Record
from animat.experiments._folders._folder import as_document

ANIMAT = [sys.executable, "-m", "animat"]


def command(*arguments, **options):
    return subprocess.run(
        [*ANIMAT, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )


def run(out, workers=1, executor=None, **settings):
    workers = None if executor else workers
    return animat.run(animat.Experiment(**settings), out, workers=workers, executor=executor, progress=False)


def page_of(results, workers=1, **options):
    return animat.report.write(results, workers=workers, **options).read_text(encoding="utf-8")


def assert_same_results(first, second):
    """Every table to the last bit, but for the processor time, and the genomes of a run."""
    assert len(first.runs) == first.plan.run_count
    assert_frame_equal(first.runs.drop("cpu_seconds"), second.runs.drop("cpu_seconds"), check_exact=True)
    assert_frame_equal(first.lineage, second.lineage, check_exact=True)
    assert_frame_equal(first.generations, second.generations, check_exact=True)
    assert_frame_equal(first.snapshots, second.snapshots, check_exact=True)
    assert_frame_equal(first.tests, second.tests, check_exact=True)
    assert_frame_equal(first.schemas, second.schemas, check_exact=True)
    cell = first.plan.cells[-1]
    every = Record(**cell.settings["record"]).genome_interval
    last = first.runs.filter(seed=cell.seeds[0])["generations"].item()
    choices = [{"generation": g} for g in range(0, last, every * max(1, last // every // 7))]
    for choice in [{}, {"best": True}, *choices]:
        runs = (results.stored(cell.condition, 0, where=cell.point) for results in (first, second))
        ours, theirs = (run.chosen(choice.get("generation"), "best" in choice) for run in runs)
        assert ours.values.tobytes() == theirs.values.tobytes()


def forge(folder, before, after):
    """Change a folder's plan, as someone could who sends it."""
    text = (folder / "experiment.json").read_text()
    assert before in text
    (folder / "experiment.json").write_text(as_document(json.loads(text.replace(before, after))))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
