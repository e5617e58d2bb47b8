"""Real processes, really interrupted."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from helpers import assert_same_results, command, wait_until

import animat
from animat.experiments._folders._checkpoints import Checkpoints
from animat.experiments._folders._folder import Folder

STUDY = "quickstart", "--set", "replicates=1", "--set", "record.every=10"
ENDLESS = "--set", "search.generations=1e7"

# Whatever is evolved before the first checkpoint is evolved again, to compare with.
SAVING_OFTEN = (
    "from animat.experiments._running import _evolving; _evolving.SEGMENT_SECONDS = 0.1; import "
    "animat.__main__"
)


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
        arguments = ["run", *STUDY, *ENDLESS, "--workers", str(workers), "--out", tmp_path / "out"]
        started.append(
            subprocess.Popen(
                [sys.executable, "-c", SAVING_OFTEN, *arguments],
                stderr=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
        )
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def wait_for_checkpoint(out):
    wait_until(lambda: list(out.glob("unfinished/*/SHA256SUMS")))


def assert_resumes(tmp_path):
    """An endless run may be cut down to any length that it has not reached."""
    reached = max(Checkpoints(Folder(tmp_path / "out")).generations({}).values())
    study = animat.Experiment.from_file(STUDY[0], [*STUDY[2::2], f"search.generations={reached + 25}"])
    assert_same_results(*(animat.run(study, tmp_path / name, workers=1) for name in ("out", "unbroken")))


@pytest.mark.parametrize(("workers", "sent"), [(1, signal.SIGINT), (2, signal.SIGINT), (2, signal.SIGTERM)])
def test_ctrl_c_or_a_time_limit_stops_every_process_and_the_run_resumes(start, tmp_path, workers, sent):
    process = start(workers)
    wait_for_checkpoint(tmp_path / "out")
    os.killpg(process.pid, sent)
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 128 + sent
    assert said.endswith("Stopped. Run the same command again to resume.\n")
    assert "Traceback" not in said
    wait_until(lambda: not group_of(process))
    assert_resumes(tmp_path)


def test_workers_die_with_a_killed_driver_and_the_run_resumes(start, tmp_path):
    process = start(2)
    wait_for_checkpoint(tmp_path / "out")
    assert len(group_of(process)) >= 3
    process.kill()
    wait_until(lambda: not group_of(process))
    assert_resumes(tmp_path)


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_a_second_command_on_one_folder_is_refused(start, tmp_path, options):
    process = start(1)
    wait_until((tmp_path / "out" / "experiment.json").exists)
    second = command("run", *STUDY, *ENDLESS, "--out", tmp_path / "out", *options)
    assert second.returncode == 1
    assert "another command is writing to this folder" in second.stderr
    assert process.poll() is None
