"""After each fault, the same command gives the tables of an unbroken run."""

import html
import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
import own
import polars as pl
import psutil
import pytest
from helpers import ANIMAT, assert_same_results, command, page_of, run, snapshot

import animat
from animat.errors import DamageError, FolderError, RunError
from animat.evolution import _evolution
from animat.experiments._folders import _writer
from animat.experiments._running import _evolving, _scoring_tests

SMALL = {
    "replicates": 3,
    "search": {"generations": 4, "population": 4},
    "conditions": {"control": {}, "augmented": {"objective.augment": "R"}},
    "tests": {"wider": {"task.gap": 3}},
    "report": {"sections": "final", "final": "score"},
}
LONGER = SMALL | {"search": {"generations": 8, "population": 4}}
WORKER_KILLS = int(os.environ.get("ANIMAT_WORKER_KILLS", "3"))  # Each takes seconds, to start another.


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"), **SMALL)


@pytest.fixture(scope="module")
def longer(tmp_path_factory):
    return run(tmp_path_factory.mktemp("longer"), **LONGER)


@pytest.fixture
def short_segments(monkeypatch):
    monkeypatch.setattr(_evolving, "SEGMENT_SECONDS", 0)


@pytest.fixture(scope="module")
def half_extended(unbroken, tmp_path_factory):
    """A folder with a file of every kind."""
    out = shutil.copytree(unbroken.path, tmp_path_factory.mktemp("half") / "out")
    save, count = _writer.Writer.save, itertools.count()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(_evolving, "SEGMENT_SECONDS", 0)
        patch.setattr(_writer.Writer, "save", lambda *given: save(*given) if next(count) < 2 else 1 / 0)
        run(out, **LONGER)
    return out


def test_a_driver_killed_at_a_hundred_random_moments(unbroken, tmp_path):
    killer = [sys.executable, Path(own.__file__).with_name("killer.py"), tmp_path, "100", json.dumps(SMALL)]
    assert int(subprocess.check_output(killer, timeout=300)) > 0, "no kill came in the middle of a write"
    for out in tmp_path.iterdir():
        assert_same_results(unbroken, run(out, **SMALL))
        assert not (out / "damaged").exists()


def test_workers_killed_at_random_moments_are_replaced(tmp_path, monkeypatch):
    settings = {"replicates": 4, "search": {"generations": 15 * WORKER_KILLS, "population": 6}}
    monkeypatch.setattr(_evolving, "SEGMENT_SECONDS", 0)
    save, count, chance, killed = _writer.Writer.save, itertools.count(), random.Random(1), set()

    def kill():
        with suppress(psutil.Error, IndexError):
            children = psutil.Process().children()
            worker = chance.choice([child for child in children if "LokyProcess" in str(child.cmdline())])
            if worker.environ()["OPENBLAS_NUM_THREADS"] == "1":
                worker.kill()
                killed.add(worker.pid)

    def save_and_aim(*given):
        if next(count) % 10 == 0 and len(killed) < WORKER_KILLS:
            threading.Timer(chance.uniform(0, 0.02), kill).start()
        save(*given)

    with monkeypatch.context() as patch:
        patch.setattr(_writer.Writer, "save", save_and_aim)
        broken = run(tmp_path / "broken", workers=2, **settings)
    assert len(killed) >= WORKER_KILLS
    monkeypatch.undo()
    assert_same_results(run(tmp_path / "unbroken", **settings), broken)


def spoil(file, how, chance):
    content = bytearray(file.read_bytes())
    place = chance.randrange(len(content) - 1)
    if how == "deleted":
        file.unlink()
        return
    if how == "flipped":
        content[place] ^= 1 << chance.randrange(8)
    file.write_bytes({"flipped": content, "cut": content[:place], "zeroed": bytes(len(content))}[how])


def test_any_damaged_file_is_named_and_its_work_is_redone(half_extended, longer, tmp_path, capsys):
    files = sorted(
        file.relative_to(half_extended) for file in snapshot(half_extended) if file.name != ".lock"
    )
    assert {file.parts[0] for file in files} >= {"experiment.json", "parts", "unfinished", "tests"}
    chance = random.Random(1)
    for number, (file, how) in enumerate(
        zip(files, itertools.cycle(["flipped", "cut", "zeroed", "deleted", "cut"]))
    ):
        out = shutil.copytree(half_extended, tmp_path / str(number))
        spoil(out / file, how, chance)
        assert_same_results(longer, run(out, **LONGER))
        assert f"{out / file} is damaged or missing" in capsys.readouterr().err
        assert len(list(out.glob("damaged/*"))) == (len(file.parts) > 1)


@pytest.mark.parametrize("how", ["flipped", "cut", "zeroed", "deleted"])
def test_no_damaged_file_is_ever_read(unbroken, tmp_path, how):
    chance = random.Random(how)
    for number, file in enumerate(sorted(snapshot(unbroken.path))):
        if file.name in (".lock", "experiment.spare.json"):
            continue
        out = shutil.copytree(unbroken.path, tmp_path / str(number))
        spoil(spoilt := out / file.relative_to(unbroken.path), how, chance)
        with pytest.raises(DamageError) as refusal:  # noqa: PT012
            assert_same_results(unbroken, results := animat.load(out))
            results.population("control", 0)
        assert refusal.value.file == spoilt


def test_a_damaged_folder_of_another_experiment_is_refused_untouched(half_extended, tmp_path):
    out = shutil.copytree(half_extended, tmp_path / "out")
    for file in ("experiment.json", "tests/SHA256SUMS"):
        (out / file).write_text("")
    before = snapshot(out)
    with pytest.raises(FolderError, match="holds a different experiment"):
        run(out, **LONGER, seed=2)
    assert snapshot(out) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_disk_that_fills_at_any_write(unbroken, tmp_path, monkeypatch):
    opened, room = Path.open, 0

    def open_or_full(path, mode="r", *more, **options):
        nonlocal room
        if mode == "wb" and (room := room - 1) < 0:
            opened(path, mode).close()
            return opened(Path("/dev/full"), mode)
        return opened(path, mode, *more, **options)

    for writes in range(12):
        room = writes
        with (  # noqa: PT012
            monkeypatch.context() as patch,
            pytest.raises(FolderError, match=r"No space left.* Check the path"),
        ):
            patch.setattr(Path, "open", open_or_full)
            patch.setattr(_evolving, "SEGMENT_SECONDS", writes % 2 * 60)
            run(tmp_path / str(writes), **SMALL | {"replicates": 2})
            run(tmp_path / str(writes), **SMALL)
        assert_same_results(unbroken, run(tmp_path / str(writes), **SMALL))


def test_a_read_only_folder_is_named(tmp_path):
    tmp_path.chmod(0o555)
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    done = subprocess.run(
        [*as_anyone, *ANIMAT, "run", "quickstart", "--out", tmp_path], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.startswith(f"error: {tmp_path}/.lock: Permission denied. Check")
    assert not snapshot(tmp_path)


def test_a_run_that_keeps_failing_is_named_and_costs_no_other(
    unbroken, tmp_path, monkeypatch, short_segments
):
    doomed, advance = unbroken.plan.cells[1].seeds[1], _evolution.Evolution.advance

    def advance_or_fail(runs, seconds):
        if runs.reached >= 2 and doomed in [state.seed for state in runs._states]:
            raise ArithmeticError("<b>bad</b>")
        advance(runs, seconds)

    with monkeypatch.context() as patch:
        patch.setattr(_evolution.Evolution, "advance", advance_or_fail)
        with pytest.raises(RunError, match=r"(?s)1 run kept failing.*augmented, replicate 1: .*<b>bad"):
            run(tmp_path, **SMALL)
    partial, others = animat.load(tmp_path), pl.col("seed") != doomed
    assert partial.lineage.equals(unbroken.lineage.filter(others))
    assert partial.tests.equals(unbroken.tests.filter(others))
    assert partial.missing["seed"].to_list() == [doomed]
    page = page_of(partial)
    assert "augmented, replicate 1" in page
    assert html.escape("ArithmeticError: <b>bad</b>") in page
    assert_same_results(unbroken, run(tmp_path, **SMALL))


def test_a_passing_failure_costs_nothing(unbroken, tmp_path, monkeypatch, short_segments):
    chance = itertools.cycle([False, False, True, True, False])
    for module, name in ((_evolving, "advance"), (_scoring_tests, "score_tests")):
        usual = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *given, usual=usual: 1 / 0 if next(chance) else usual(*given)
        )
    assert_same_results(unbroken, run(tmp_path, **SMALL))


def test_a_mistake_that_all_runs_share_is_not_made_by_all(tmp_path):
    calls = itertools.count()

    def not_a_number(bits):
        next(calls)
        return np.nan

    with pytest.raises(RunError, match="1,000 runs kept failing"):
        run(tmp_path, replicates=1_000, problem={"kind": "bits", "length": 4, "function": not_a_number})
    assert next(calls) < 500


def test_a_run_that_kills_its_worker_gives_a_failing_status_and_the_rest_finish(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os\ndef fine(bits):\n    return bits.sum()\ndef fatal(bits):\n    os.abort()\n"
    )
    (tmp_path / "study.toml").write_text(
        'replicates = 1\nproblem = { kind = "bits", length = 4 }\nsearch.generations = 2\n'
        'conditions.good.problem.function = "mine.py:fine"\nconditions.bad.problem.function = '
        '"mine.py:fatal"\n'
    )
    done = command("run", "study.toml", "--workers", 2, cwd=tmp_path)
    assert done.returncode == 1
    assert "bad, replicate 0: Its worker died (Aborted)" in done.stderr
    assert animat.load(tmp_path / "runs/study").runs["condition"].to_list() == ["good"]


def test_an_interrupt_that_became_an_error_is_not_tried_again(tmp_path, monkeypatch):
    calls = []

    def interrupted(*_):
        calls.append(None)
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        raise SystemError

    monkeypatch.setattr(_evolving, "advance", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, **SMALL)
    assert len(calls) == 1


def test_a_part_that_is_merged_away_is_never_read_as_empty(unbroken, tmp_path):
    stored = animat.load(shutil.copytree(unbroken.path, tmp_path / "out")).stored("control", 0)
    run(tmp_path / "out", **SMALL | {"replicates": 4})
    with pytest.raises(FolderError, match="Load it again"):
        stored.saved()
