"""Compiled code is kept, shared and renewed. These tests work on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import animat

DRAW = (
    "import numpy as np; from animat.kernels import streams as s; print('drew', s.poisson(np.uint64(5), 1e4))"
)


@pytest.fixture
def start(tmp_path):
    shutil.copytree(Path(animat.__file__).parent, tmp_path / "animat")

    def start(code, cache=tmp_path / "cache"):
        settings = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(cache), "NUMBA_DEBUG_CACHE": "1"}
        return subprocess.Popen(
            [sys.executable, "-c", code], env=os.environ | settings, stdout=subprocess.PIPE, text=True
        )

    return start


def output(process):
    text = process.communicate(timeout=300)[0]
    assert process.returncode == 0
    return text


def test_workers_compile_each_kernel_once_and_a_second_run_compiles_nothing(start, tmp_path):
    code = (
        "import animat; e = animat.Experiment(replicates=2, problem={}, search={'generations': 2});"
        "animat.run(e, %r, workers=2)"
    )
    first = output(start(code % str(tmp_path / "first")))
    saved = [line for line in first.splitlines() if "data saved" in line]
    assert len(saved) == len(set(saved)) > 3
    second = output(start(code % str(tmp_path / "second")))
    assert "data loaded" in second
    assert "data saved" not in second


def test_editing_a_file_recompiles_the_kernels_of_other_files(start, tmp_path):
    assert "data saved" in output(start(DRAW))
    assert "data saved" not in output(start(DRAW))
    with (tmp_path / "animat" / "kernels" / "tiles.py").open("a") as file:
        file.write("EDITED = True\n")
    assert "data saved" in output(start(DRAW))


def test_nothing_needs_to_be_writable(start, tmp_path):
    (tmp_path / "a file").touch()
    text = output(start(DRAW, cache=tmp_path / "a file" / "cache"))
    assert "drew" in text
    assert not list(tmp_path.rglob("*.nbi"))


def test_loading_a_kernel_does_not_start_the_compiler(start):
    code = f"{DRAW}; import sys; print(*sys.modules)"
    assert "numba.np.arraymath" in output(start(code)).split()
    assert "numba.np.arraymath" not in output(start(code)).split()
