"""Real processes, really interrupted."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from helpers import ANIMAT, assert_same_results, command

import animat
from animat.experiments._checkpoints import Checkpoints

STUDY = "quickstart", "--set", "replicates=2", "--set", "record.every=10"
ENDLESS = "--set", "search.generations=1e7"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def group_of(process):
    members = []
    for other in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError):
            if os.getpgid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                members.append(other)
    return members


@pytest.fixture
def start(tmp_path):
    started = []

    def start(workers):
        arguments = [*ANIMAT, "run", *STUDY, *ENDLESS, "--workers", str(workers), "--out", tmp_path / "out"]
        started.append(subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def wait_for_checkpoint(out):
    wait_until(lambda: list(out.glob("unfinished/*/states.parquet")))


def assert_resumes(tmp_path, workers):
    """An endless run may be cut down to any length that it has not reached."""
    reached = max(Checkpoints(tmp_path / "out").generations().values())
    length = "--set", f"search.generations={reached + 25}"
    assert command("run", *STUDY, *length, "--workers", workers, "--out", tmp_path / "out").returncode == 0
    assert command("run", *STUDY, *length, "--out", tmp_path / "unbroken").returncode == 0
    assert_same_results(animat.load(tmp_path / "out"), animat.load(tmp_path / "unbroken"))


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_every_process_and_the_run_resumes(start, tmp_path, workers):
    process = start(workers)
    wait_for_checkpoint(tmp_path / "out")
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert said.endswith("Stopped. Run the same command again to resume.\n")
    assert "Traceback" not in said
    wait_until(lambda: not group_of(process))
    assert_resumes(tmp_path, 3 - workers)


def test_workers_die_with_a_killed_driver_and_the_run_resumes(start, tmp_path):
    process = start(2)
    wait_for_checkpoint(tmp_path / "out")
    assert len(group_of(process)) >= 3
    process.kill()
    wait_until(lambda: not group_of(process))
    assert_resumes(tmp_path, 1)


def test_a_killed_worker_is_reported(start, tmp_path):
    process = start(2)
    wait_for_checkpoint(tmp_path / "out")
    worker = next(member for member in group_of(process) if "LokyProcess" in " ".join(member.cmdline()))
    assert worker.environ()["OPENBLAS_NUM_THREADS"] == "1"
    worker.kill()
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert "A worker died" in said
    assert "Traceback" not in said


def test_a_second_command_on_one_folder_is_refused(start, tmp_path):
    process = start(1)
    wait_until((tmp_path / "out" / "experiment.json").exists)
    second = command("run", *STUDY, *ENDLESS, "--out", tmp_path / "out")
    assert second.returncode == 1
    assert "another command is writing to this folder" in second.stderr
    assert process.poll() is None
