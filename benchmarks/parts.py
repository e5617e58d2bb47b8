"""Every brain on every task, other sizes, and every search, inside one process."""

import time
from typing import Any

import numpy as np
from numpy_blocks import Blocks
from timing import print_header, print_row

from animat import brains, tasks
from animat.evolution import Setup, advance, load_kernels
from animat.workers import keep_freed_memory

SECONDS = 0.5
GENERATIONS = 500

GATES = "deterministic", "probabilistic", "gp", "ann", "neat", "feedback"
BRAINS = {
    **{f"{gate} gates": {"kind": "markov", "gates": gate} for gate in GATES},
    "the Buffet": {"kind": "markov", "gates": GATES[:5]},
    **{kind: {"kind": kind} for kind in brains.KINDS if kind != "markov"},
}
SIZED_BRAINS = "deterministic gates", "probabilistic gates", "ann gates", "rnn"
SIZES = {
    "nothing": {},
    **{f"{count} hidden nodes": {"brain": {"hidden": count}} for count in (4, 16, 32, 64)},
    **{f"a subset of {count}": {"cases": {"subset": count}} for count in (1, 16)},
    "100 cases (a ring of 25)": {"task": tasks.BlockCatching(width=25)},
    "772 cases (number comparison)": {"task": tasks.NumberComparison()},
    "population 10": {"search": {"population": 10}},
    "population 10,000": {"search": {"population": 10_000}},
    "noise of 0.1": {"task": tasks.BlockCatching(noise=0.1)},
    "the task in a user's NumPy": {"task": Blocks()},
}
SEARCHES = {
    **{name: {"selection": name} for name in ("roulette", "tournament", "rank", "lexicase")},
    "roulette with crossover and an elite": {"crossover": 0.6, "elites": 1},
    "a steady state of 10 offspring": {"offspring": 10},
    **{f"MAP-Elites in batches of {size}": {"kind": "map-elites", "batch": size} for size in (100, 10)},
    "netcrawler": {"kind": "netcrawler"},
}


def microseconds(setup: Setup, seconds: float, runs: int | None = None) -> float:
    """Per offspring, for a batch as the runner would make it, until it ends or the time is up."""
    load_kernels(setup)
    seeds, started = tuple(range(1, 1 + (runs or setup.runs_at_once))), time.process_time()
    reached = advance(setup, seeds, [], seconds).generation
    offspring = len(seeds) * (setup.search.founder_count + reached * setup.search.brood_size)
    return 1e6 * (time.process_time() - started) / offspring


def with_and_without_r(seconds: float, search: dict[str, Any] | None = None, **settings: Any) -> list[float]:
    """There is no R without concepts and memory."""
    settings["search"] = {"generations": GENERATIONS, **(search or {})}
    plain = Setup(**settings)
    augmented = [Setup(objective={"augment": "R_raw"}, **settings)] if plain.sizes.r_max else []
    return [microseconds(setup, seconds) for setup in (plain, *augmented)]


def figures(costs: list[float]) -> str:
    return " / ".join(f"{float(f'{cost:.2g}'):,g}" for cost in costs)


def pairs() -> None:
    keep_freed_memory()
    print_header("Microseconds an offspring, without / with R", *tasks.KINDS)
    for name, brain in BRAINS.items():
        costs = (with_and_without_r(SECONDS, brain=brain, task={"kind": task}) for task in tasks.KINDS)
        print_row(name, *map(figures, costs))


def sizes() -> None:
    keep_freed_memory()
    print_header("Cost of a node's update on a case, against the default's; without / with R", *SIZED_BRAINS)
    default: dict[str, Any] = {}
    for change, settings in SIZES.items():
        cells = []
        for name in SIZED_BRAINS:
            own = settings | {"brain": BRAINS[name] | settings.get("brain", {})}
            setup = Setup(**own)
            updates = (setup.brain.hidden + setup.task.actions) * setup.task.duration
            updates *= setup.cases.subset or setup.task.cases
            costs = 1e3 * np.array(with_and_without_r(2 * SECONDS, **own)) / updates
            usual = default.setdefault(name, costs)
            cells.append(f"{figures(costs)} ns" if costs is usual else figures(costs / usual))
        print_row(change, *cells)


def searches() -> None:
    keep_freed_memory()
    print_header("Microseconds an offspring", "Many replicates", "A lone one")
    for name, search in SEARCHES.items():
        setup = Setup(search={**search, "generations": 1_000_000})
        print_row(name, *(figures([microseconds(setup, 4 * SECONDS, runs)]) for runs in (None, 1)))
