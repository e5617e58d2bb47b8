"""Several workers, and the memory of long runs."""

from timing import compile_kernels, print_header, print_row, run

AUGMENTED = 'objective.augment = "R"\n'
CONDITIONS = "[conditions.control]\n[conditions.augmented]\n"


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


def scaling() -> None:
    compile_kernels(AUGMENTED)
    workers()
    memory()
