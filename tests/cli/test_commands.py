import os
import re
import subprocess
import sys

import pytest
from helpers import command

import animat

SMALL = "--set", "replicates=2", "--set", "search.generations=5"


def test_help_imports_nothing_heavy():
    code = "import sys, animat.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "polars", "pydantic", "matplotlib", "scipy"} & set(loaded)
    assert "report" in command("--help").stdout
    assert command("--version").stdout == f"animat {animat.__version__}\n"


def test_a_worker_imports_nothing_that_only_the_driver_needs():
    code = "import sys, animat.evolution, animat.workers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"polars", "rich", "matplotlib", "animat.experiments"} & set(loaded)


def test_from_a_study_to_its_report(tmp_path):
    assert re.search("\nquickstart +Markov Brains", command("studies").stdout)
    (tmp_path / "my study.toml").write_text(command("studies", "quickstart").stdout)
    ran = command("run", "my study.toml", *SMALL, cwd=tmp_path)
    assert (ran.returncode, ran.stderr) == (0, "")
    control = animat.load(tmp_path / "runs" / "my study").runs.filter(condition="control")
    assert f"{control['score'].mean():.3f} ±" in ran.stdout
    assert "animat report 'runs/my study'" in ran.stdout
    assert command("report", "runs/my study", "--baseline", "augmented", cwd=tmp_path).returncode == 0
    assert "Compared with “augmented”" in (tmp_path / "runs" / "my study" / "report.html").read_text()


def test_a_dry_run_shows_the_plan_and_writes_nothing(tmp_path):
    shown = command(
        "run", "quickstart", "--dry-run", *SMALL, "--set", "sweep.task.gap=[1,2]", cwd=tmp_path
    ).stdout
    assert all(
        text in shown
        for text in (
            "task.steps = 34",
            "task.gap",
            "12 runs, 7,200 evaluations",
            "Time: about",
            "Disk: about",
        )
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "quickstrat"], 'no such file or bundled study. Did you mean "quickstart"?'),
        (["run", "missing.toml"], "missing.toml: there is no such file"),
        (["run", "."], "this is a folder"),
        (["run", "quickstart", "--set", "task.catch=17"], "task.catch: a block of 17 is wider than the ring"),
        (["run", "quickstart", "--workers", "0"], "workers: 0 does not fit here"),
        (["report", "nowhere"], "nowhere: this folder does not exist"),
        (["report", "."], "this folder holds no results"),
        (["report", __file__], "this is a file. Give the folder"),
        (["studies", "quick"], 'Did you mean "quickstart"?'),
    ],
)
def test_a_mistake_gives_one_message_and_no_folder(tmp_path, arguments, message):
    failed = command(*arguments, cwd=tmp_path)
    assert failed.returncode == 1
    assert failed.stderr.count("\n") == 1
    assert message in failed.stderr
    assert not list(tmp_path.iterdir())


def test_a_terminal_that_knows_only_ascii_gets_the_summary(tmp_path):
    ran = command("run", "quickstart", *SMALL, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert ran.returncode == 0
    assert "augmented" in ran.stdout
