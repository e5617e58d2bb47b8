"""Dask against local workers, many tiny runs, growth, and a large report."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from timing import ANIMAT, compile_kernels, measure, print_header, print_row, run

import animat
from animat.experiments._folders._folder import Folder
from animat.experiments._folders._manifest import new_manifest, write_manifest
from animat.experiments._folders._parts import Parts

CONDITIONS = '[conditions.control]\n[conditions.augmented]\nobjective.augment = "R"\n'
ON_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def dask_cluster() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as home:
        file = Path(home, "scheduler.json")
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *ON_LOOPBACK, "--scheduler-file", str(file)],
                stderr=subprocess.DEVNULL,
            )
            for words in (("scheduler", "--port", "0"), ("worker", "--nworkers", "2", "--nthreads", "1"))
        ]
        try:
            time.sleep(5)
            yield json.loads(file.read_text())["address"]
        finally:
            for process in reversed(processes):
                process.terminate()
                process.wait()


def dask() -> None:
    study = "replicates = 20\nsearch.generations = 4_000\n" + CONDITIONS
    local = remote = 0.0
    for _ in range(2):
        local += run(study, workers=2).seconds / 2
        with dask_cluster() as address:  # New workers, which load the kernels as local ones must.
            remote += measure([*ANIMAT, "run", "study.toml", "--scheduler", address], study).seconds / 2
    print_header("Two workers, on 40 runs of 4,000 generations", "Seconds", "Of local")
    print_row("Local", f"{local:.1f}", "")
    print_row("Dask", f"{remote:.1f}", f"{remote / local:.2f}x")


def tiny_runs() -> None:
    print_header("20,000 runs of 1 generation, on one core", "Each (ms)", "Driver (MB)", "Files")
    sweep = f'[sweep]\n"brain.genome.length" = {list(range(2_000, 4_000))}'
    for name, settings in {
        "population 10": "replicates = 20_000\nsearch.population = 10",
        "population 100": "replicates = 20_000",
        "population 10, at 2,000 sweep points": f"replicates = 10\nsearch.population = 10\n{sweep}",
    }.items():
        with tempfile.TemporaryDirectory() as out:
            command = [*ANIMAT, "run", "study.toml", "--workers", "1", "--out", out]
            cost = measure(command, f"search.generations = 1\n{settings}")
            files = sum(path.is_file() for path in Path(out).rglob("*"))
        print_row(name, f"{cost.seconds / 20:.1f}", f"{cost.peak_megabytes:.0f}", files)


def growth() -> None:
    """Evolved brains get dearer to run, so OneMax shows what is due to the runner."""

    def seconds(subject: str, replicates: int = 2, population: int = 100, generations: int = 1_000) -> float:
        return run(f"{subject}\n{replicates = }\nsearch = {{ {population = }, {generations = } }}").seconds

    print_header("Time less start-up, for ten times the", "population", "generations", "replicates")
    for name, subject in {"Block catching": "", "OneMax": "problem.length = 1_000"}.items():
        seconds(subject, generations=1)
        start_up, usual = (min(seconds(subject, generations=g) for _ in range(2)) for g in (0, 1_000))
        larger = {"population": 1_000}, {"generations": 10_000}, {"replicates": 20}
        print_row(
            name, *(f"{(seconds(subject, **one) - start_up) / (usual - start_up):.1f}x" for one in larger)
        )


def large_report() -> None:
    """Evolving so many would take a day, so the rows of a few real runs stand for all."""
    settings = {
        "search": {"generations": 40_000, "population": 10},
        "conditions": {"control": {}, "augmented": {"objective.augment": "R"}},
    }
    with tempfile.TemporaryDirectory() as home:
        few = animat.run(animat.Experiment(replicates=4, **settings), Path(home, "few"), progress=False)
        source, large = Folder(few.path), Folder(Path(home, "large"))
        tables = {file.stem: pl.read_parquet(file) for file in source.parts()[0].path.glob("*.parquet")}
        plan = animat.Experiment(replicates=800, **settings).plan
        large.path.mkdir()
        write_manifest(large, new_manifest(large, plan))
        for cell in plan.cells:
            for first in range(0, 800, 50):
                copies = [(cell.seeds[n % 4], cell.seeds[n]) for n in range(first, first + 50)]
                Parts(large).add(
                    {
                        name: pl.concat(
                            rows.filter(seed=old).with_columns(seed=pl.lit(new, pl.Int64))
                            for old, new in copies
                        ).lazy()
                        for name, rows in tables.items()
                        if name not in ("genomes", "states")
                    }
                )
        cost = measure([*ANIMAT, "report", str(large.path)])
    print_header("Report", "Seconds", "MB")
    print_row("1,600 runs of 40,000 generations", f"{cost.seconds:.0f}", f"{cost.peak_megabytes:.0f}")


def large_studies() -> None:
    compile_kernels(CONDITIONS)
    for benchmark in (dask, tiny_runs, growth, large_report):
        benchmark()
