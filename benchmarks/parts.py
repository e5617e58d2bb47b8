"""The cost of each brain, task and search, of R and of subsets. docs/speed.md has the method."""

import argparse
import time

import numpy as np
from numpy_blocks import Blocks
from timing import print_header, print_row

from animat import brains, tasks
from animat.evolution import Setup, advance, load_kernels
from animat.problems import Evaluator

SEEDS, POPULATION = tuple(range(1, 11)), 100
RUNS_AT_ONCE = 5

BRAINS = {
    **{
        f"{gate} gates": brains.Markov(gates=gate)
        for gate in ("deterministic", "probabilistic", "feedback", "gp", "ann", "neat")
    },
    "the Buffet": brains.Markov(gates=["deterministic", "probabilistic", "gp", "ann", "neat"]),
    **{kind: brain() for kind, brain in brains.KINDS.items() if kind != "markov"},
}
TASKS = {
    "block catching": {},
    "the same as a user's NumPy task": {"task": Blocks()},
    "with noise of 0.1": {"task": tasks.BlockCatching(noise=0.1)},
    "with a subset of 16": {"cases": {"subset": 16}},
    "number comparison": {"task": tasks.NumberComparison()},
    "n-back": {"task": tasks.NBack()},
}
SEARCHES = {
    **{name: {"selection": name} for name in ("roulette", "tournament", "rank", "lexicase")},
    "roulette with crossover and an elite": {"crossover": 0.6, "elites": 1},
    **{f"MAP-Elites in batches of {size}": {"kind": "map-elites", "batch": size} for size in (10, 100)},
}


def microseconds(
    generations: int,
    search: dict | None = None,
    runs_at_once: int = RUNS_AT_ONCE,
    seeds: tuple = SEEDS,
    **settings: object,
) -> float:
    """Per offspring, over whole runs that have as many as this many generations of the GA."""
    search = search or {}
    setup = Setup(
        search={**search, "generations": generations * POPULATION // search.get("batch", POPULATION)},
        **settings,
    )
    load_kernels(setup)
    started = time.process_time()
    for first in range(0, len(seeds), runs_at_once):
        advance(setup, seeds[first : first + runs_at_once], [], np.inf)
    return 1e6 * (time.process_time() - started) / (len(seeds) * POPULATION * (generations + 1))


def searches(generations: int) -> None:
    print_header("Search", "10 replicates (µs per offspring)", "A lone replicate")
    for name, search in SEARCHES.items():
        together = min(len(SEEDS), RUNS_AT_ONCE * POPULATION // search.get("batch", POPULATION))
        costs = microseconds(generations, search, together), microseconds(generations, search, 1, SEEDS[:3])
        print_row(name, *(f"{cost:.1f}" for cost in costs))


def with_and_without_r(title: str, rows: dict[str, dict], generations: int) -> None:
    print_header(title, "Control (µs per offspring)", "R-augmented", "Ratio")
    for name, settings in rows.items():
        plain, augmented = (
            microseconds(generations, **settings, objective={"augment": a}) for a in ("none", "R")
        )
        print_row(name, f"{plain:.1f}", f"{augmented:.1f}", f"{augmented / plain:.1f}")


def subsets() -> None:
    """Founders in a new world each time, so that nothing is reused. Decoding is timed apart and taken off."""
    print_header("Rollout and R, nothing reused", "64 cases (µs per agent)", "16 cases", "Share")
    task, agents, repeats = tasks.BlockCatching(), RUNS_AT_ONCE * POPULATION, 40
    keys = np.arange(agents, dtype=np.uint64)
    for name in ("deterministic gates", "probabilistic gates", "ann gates", "rnn"):
        brain, seconds = BRAINS[name], {64: 0.0, 16: 0.0}
        genomes = brain.encoding(task.sensors, task.actions).random(keys)
        evaluate = Evaluator(brain, task, ("R",))
        for repeat in range(repeats + 1):
            for count in seconds:
                trials = tasks.Trials.alike(np.arange(0, 64, 64 // count), agents, key=100 * repeat + count)
                started = time.process_time()
                brain.decode(genomes, task.sensors, task.actions)
                decoded = time.process_time()
                evaluate(genomes, trials, keys)
                seconds[count] += bool(repeat) * (time.process_time() - decoded - (decoded - started))
        costs = (f"{1e6 * taken / repeats / agents:.1f}" for taken in seconds.values())
        print_row(name, *costs, f"{seconds[16] / seconds[64]:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=500)
    tables = ["brains", "tasks", "searches", "subsets"]
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    if "brains" in options.tables:
        with_and_without_r(
            "Brain", {name: {"brain": brain} for name, brain in BRAINS.items()}, options.generations
        )
    if "tasks" in options.tables:
        with_and_without_r("Task", TASKS, options.generations)
    if "searches" in options.tables:
        searches(options.generations)
    if "subsets" in options.tables:
        subsets()


if __name__ == "__main__":
    main()
