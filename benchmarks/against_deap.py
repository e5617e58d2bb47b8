"""The simple GA on OneMax, in animat and in DEAP's `eaSimple`.

Both have 1,000 strings of 1,000 bits, tournaments of 3, one-point crossover with a chance of 0.7, and a
chance of 0.001 that a bit flips. Each is timed from its founders to its last generation, in CPU seconds,
after its imports and with animat's kernels loaded. DEAP is given each of its three kinds of individual.
"""

import random
import subprocess
import sys
import time
from pathlib import Path

from timing import print_header, print_row

BITS = POPULATION = 1_000
GENERATIONS, TOURNAMENT, CROSSOVER, FLIP_RATE = 100, 3, 0.7, 0.001


def in_animat(generations: int) -> tuple[float, float]:
    import animat

    started = time.process_time()
    best = animat.maximize(
        lambda bits: bits.sum(axis=1),
        bits=BITS,
        vectorized=True,
        population=POPULATION,
        generations=generations,
        tournament_size=TOURNAMENT,
        crossover=CROSSOVER,
        flip_rate=FLIP_RATE,
    )
    return time.process_time() - started, best.history["best_score"][-1]


def in_deap(individual: str) -> tuple[float, float]:
    import array

    import numpy as np
    from deap import algorithms, base, creator, tools

    def cross_copies(first, second):
        """NumPy's slices are views, which DEAP's own operator would spoil."""
        cut = random.randint(1, BITS - 1)
        first[cut:], second[cut:] = second[cut:].copy(), first[cut:].copy()
        return first, second

    container, options, count, cross = {
        "list": (list, {}, sum, tools.cxOnePoint),
        "array": (array.array, {"typecode": "b"}, sum, tools.cxOnePoint),
        "numpy": (np.ndarray, {}, np.sum, cross_copies),
    }[individual]
    creator.create("Fitness", base.Fitness, weights=(1.0,))
    creator.create("Individual", container, fitness=creator.Fitness, **options)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda bits: (count(bits),))
    toolbox.register("mate", cross)
    toolbox.register("mutate", tools.mutFlipBit, indpb=FLIP_RATE)
    toolbox.register("select", tools.selTournament, tournsize=TOURNAMENT)
    random.seed(1)
    started = time.process_time()
    population = [creator.Individual(random.choices((0, 1), k=BITS)) for _ in range(POPULATION)]
    population, _ = algorithms.eaSimple(population, toolbox, CROSSOVER, 1.0, GENERATIONS, verbose=False)
    return time.process_time() - started, max(own.fitness.values[0] for own in population)


def onemax(python: Path | None) -> None:
    """The peer is an interpreter that can import DEAP, and runs this file."""
    in_animat(1)
    ours, best = in_animat(GENERATIONS)
    print_header("Program", "CPU seconds", "Best at the end", "Times as long as animat")
    print_row("animat", f"{ours:.3f}", f"{best:.0f}", 1)
    for individual in ("list", "array", "numpy") if python else ():
        command = [python, __file__, individual]
        theirs, best = map(float, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split())
        print_row(f"DEAP, {individual}", f"{theirs:.1f}", f"{best:.0f}", f"{theirs / ours:.0f}")


if __name__ == "__main__":
    print(*in_deap(sys.argv[1]))
