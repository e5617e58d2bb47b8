"""Whole commands, other than evolving."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import ANIMAT, Cost, measure, print_header, print_row, run

TINY = 'objective.augment = "R"\nreplicates = 1\nsearch.generations = 10'
SHORTER = "--set", "replicates=10", "--set", "search.generations=500"
MEMORY_COLUMNS = 64


def commands(mabe_run: Path | None) -> None:
    print_header("Command", "Time")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print_row("`animat --help`", _seconds("--help"))
        compiling = run(TINY, environment={"NUMBA_CACHE_DIR": str(folder / "kernels")})
        print_row("A tiny run, the first time, which compiles", _text(compiling))
        print_row("A tiny run", _seconds("run", "study.toml", "--workers", 1))
        study = folder / "study"
        print_row(
            "Resuming a finished folder of 30 runs", _seconds("run", "quickstart", "--out", study, *SHORTER)
        )
        for command in ("report", "show", "export"):
            print_row(f"`animat {command}` on that folder", _seconds(command, study))
        for samples in (1_000, 1_000_000):
            table = _write_states(folder / "states.csv", samples)
            columns = "--world", "w*", "--memory", "h*", "--sensors", "s", "--binarize", "median"
            what = f"`animat measure` on {samples:,} rows of {MEMORY_COLUMNS} real-valued memory columns"
            print_row(what, _seconds("measure", table, *columns))
        if mabe_run:
            print_row(
                "`animat import-mabe` on one run",
                _seconds("import-mabe", mabe_run.resolve(), "--out", "out"),
            )


def _seconds(*arguments: object) -> str:
    """The median of three, after a first call that compiles, or makes the folder to resume."""
    costs = [measure([*ANIMAT, *map(str, arguments)], TINY) for _ in range(4)]
    return _text(sorted(costs[1:])[1])


def _text(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s ({cost.cpu_seconds:.2f} s of CPU)"


def _write_states(file: Path, samples: int) -> Path:
    random = np.random.default_rng(0)
    world = random.integers(2, size=(4, samples))
    columns = dict(zip(("s", "w0", "w1", "w2"), world, strict=True))
    for node in range(MEMORY_COLUMNS):
        columns[f"h{node}"] = np.tanh(world[node % 4] + random.normal(size=samples), dtype=np.float32)
    pl.DataFrame(columns).write_csv(file)
    return file
