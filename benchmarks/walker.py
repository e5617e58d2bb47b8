"""Whole runs of the one-legged walker in animat and in Beer's C++ package, side by side.

The peer is a program built on that package, EvolutionaryAgents, and is called as
`PROGRAM POPULATION GENERATIONS SEED`. On one thread, it must run the package's genetic algorithm on fully
connected CTRNNs of five neurons, with weights and biases within 16 and time constants from 0.5 to 10, and
score each by 2,200 steps of 0.1 of `LeggedAgent::Step`. Its last line of output must start with the number of
walks that it simulated.
"""

import tempfile
from pathlib import Path

from timing import compile_kernels, measure, print_header, print_row, run, with_error

import animat.studies

STEPS, GENERATIONS, SEEDS = 2_200, 200, 5
WALKS_IN_OUR_COMMAND = 400_000

# Every number creeps at every birth, as in the peer, so no offspring is spared its walk as a known network.
WALKER = """
task = { kind = "walker" }
brain = { kind = "ctrnn", hidden = 2, genome = { creep_rate = 1.0 } }
"""


def peer_rate(program: Path, population: int, generations: int, seed: int) -> float:
    with tempfile.NamedTemporaryFile("r") as output:
        command = [str(program.resolve()), *map(str, (population, generations, seed))]
        seconds = measure(["sh", "-c", 'exec "$@" > "$0"', output.name, *command]).cpu_seconds
        walks = int(output.read().splitlines()[-1].split()[0])
    return walks * STEPS / seconds


def animat_rate(population: int, generations: int, seed: int) -> float:
    """The time includes starting up, measuring each line of descent and writing the results."""
    walks = population * (generations + 1)
    replicates = max(1, round(WALKS_IN_OUR_COMMAND / walks))
    search = f'search = {{ population = {population}, generations = {generations}, selection = "rank" }}'
    seconds = run(f"seed = {seed}\nreplicates = {replicates}\n{search}\n{WALKER}").cpu_seconds
    return replicates * walks * STEPS / seconds


def netcrawler() -> None:
    """Whole commands of 100,000 walks or so, which hide the start-up."""
    print_header("Search", "Replicates", "CPU microseconds a walk")
    for name, replicates, walks, search in (
        ("GA of 100", 1, 100_000, "generations = 999"),
        ("GA of 100", 5, 50_000, "generations = 499"),
        ("Netcrawler", 16, 5_000, 'kind = "netcrawler", generations = 4_999'),
    ):
        seconds = run(f"replicates = {replicates}\nsearch = {{ {search} }}\n{WALKER}").cpu_seconds
        print_row(name, replicates, f"{1e6 * seconds / replicates / walks:.0f}")


def hexapod() -> None:
    study = (
        animat.studies.text("hexapod")
        .partition("[conditions")[0]
        .replace("replicates = 10", "replicates = 1")
    )
    run(study.replace("generations = 100", "generations = 1"))
    print(f"\nOne replicate of the reflexive hexapod study: {run(study).seconds:.1f} s.")


def walkers(peer: Path | None) -> None:
    compile_kernels(WALKER)
    print_header("Millions of agent steps a second", "Beer's C++", "animat", "Ratio")
    for population in (100, 500):
        ours, theirs = [], []
        # In turns, so that a change in the machine's pace falls on both.
        for seed in range(1, SEEDS + 1):
            ours.append(animat_rate(population, GENERATIONS, seed) / 1e6)
            if peer:
                theirs.append(peer_rate(peer, population, GENERATIONS, seed) / 1e6)
        other, ratio = (with_error(theirs, 1), f"{sum(ours) / sum(theirs):.1f}x") if theirs else ("", "")
        print_row(f"Population {population}", other, with_error(ours, 1), ratio)
    netcrawler()
    hexapod()
