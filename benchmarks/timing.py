"""Timing whole commands, as a user meets them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ANIMAT = [sys.executable, "-m", "animat"]


# An installed package has its bytecode, and a checkout may have been told not to keep any.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of the largest single process."""


def measure(command: list[str], experiment: str = "", environment: dict[str, str] | None = None) -> Cost:
    """Run a command in an empty folder, beside the experiment as `study.toml`."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        Path(folder, "study.toml").write_text(experiment)
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=ENVIRONMENT | (environment or {}), stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            sys.exit(f"{command[0]} failed:\n{output.read()[-2_000:]}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1_024
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_per_unit / 1e6)


def run(experiment: str, workers: int = 1, environment: dict[str, str] | None = None) -> Cost:
    return measure([*ANIMAT, "run", "study.toml", "--workers", str(workers)], experiment, environment)


def compile_kernels(settings: str = "") -> None:
    run(f"replicates = 1\nsearch.generations = 1\n{settings}")


def with_error(values: list[float], decimals: int) -> str:
    error = statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):.{decimals}f} ± {error:.{decimals}f}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")
