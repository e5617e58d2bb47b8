"""Start-up, workers, memory, and sizes other than the dissertation's. docs/speed.md has the method."""

import statistics
import tempfile

from timing import ANIMAT, compile_kernels, measure, print_header, print_row, run

AUGMENTED = 'objective.augment = "R"\n'
CONDITIONS = "[conditions.control]\n[conditions.augmented]\n"

# The change from the defaults: its settings, then replicates, population and generations.
SIZES = {
    "nothing": ("", 10, 100, 3_000),
    "one replicate": ("", 1, 100, 30_000),
    "population 10": ("", 100, 10, 3_000),
    "population 10,000": ("", 1, 10_000, 300),
    "4 hidden nodes": ("brain.hidden = 4", 10, 100, 3_000),
    "16 hidden nodes": ("brain.hidden = 16", 10, 100, 2_000),
    "64 hidden nodes": ("brain.hidden = 64", 10, 100, 2_000),
    "ring of 25 (100 cases)": ("task.width = 25", 10, 100, 2_000),
    "six sizes (192 cases)": ("task = { catch = [1, 2, 3], avoid = [4, 5, 6] }", 10, 100, 2_000),
}


def start_up() -> None:
    help_seconds = statistics.median(measure([*ANIMAT, "--help"]).seconds for _ in range(9))
    print_header("Command", "Seconds")
    print_row("`animat --help`", f"{help_seconds:.2f}")
    tiny = AUGMENTED + "replicates = 1\nsearch.generations = 10"
    with tempfile.TemporaryDirectory() as cache:
        for name in ("A tiny run, the first time (compiling)", "The same, afterwards"):
            print_row(name, f"{run(tiny, environment={'NUMBA_CACHE_DIR': cache}).seconds:.1f}")


def workers() -> None:
    study = "replicates = 20\nsearch.generations = 5_000\n" + CONDITIONS + AUGMENTED
    print_header("Workers, on 40 runs of 5,000 generations", "Seconds", "Speed-up")
    seconds = {1: 0.0, 2: 0.0}
    # In this order, a drift in the machine's pace falls on both alike.
    for count in (1, 2, 2, 1):
        seconds[count] += run(study, count).seconds / 2
    for count, taken in seconds.items():
        print_row(count, f"{taken:.1f}", f"{seconds[1] / taken:.2f}x")


def memory() -> None:
    study = AUGMENTED + "replicates = 10\nsearch.generations = 40_000"
    print_header("Workers, on 10 runs of 40,000 generations", "Largest process (MB)")
    for count in (1, 2):
        print_row(count, f"{run(study, count).peak_megabytes:.0f}")


def sizes() -> None:
    print_header("Changed from the defaults", "Control (µs per offspring)", "R-augmented")
    for name, (settings, replicates, population, generations) in SIZES.items():
        study = f"{settings}\nreplicates = {replicates}\nsearch = {{ {population = }, {generations = } }}\n"
        millions = replicates * population * (generations + 1) / 1e6
        costs = [run(study + objective).cpu_seconds / millions for objective in ("", AUGMENTED)]
        print_row(name, *(f"{cost:.1f}" for cost in costs))


if __name__ == "__main__":
    compile_kernels()
    for benchmark in (start_up, sizes, workers, memory):
        benchmark()
