"""Whole runs of block catching in animat, in lean MABE and in pyanimats, side by side.

The pyanimats peer is a program built on that package's C++ core, and is called as
`PROGRAM POPULATION GENERATIONS SEED`. It must evolve deterministic animats of 4 sensors, 8 hidden nodes and 2
motors by roulette, from 5,000 sites with 6 gates, on 64 trials of 32 steps.
"""

import functools
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from timing import measure, print_header, print_row, run, with_error

POPULATION, STEPS = 100, 32
OFFSPRING_IN_OUR_COMMAND = 1_000_000
FITNESS = "POW[1.1,MULT[64,SUBTRACT[DM_AVE[correct],DM_AVE[incorrect]]]]"
FITNESS_WITH_R = f"MULT[{FITNESS},SUM[1,DIVIDE[DM_AVE[R],3]]]"
FITNESS_WITH_BOTH = f"MULT[{FITNESS_WITH_R},SUM[1,DIVIDE[MIN[DM_AVE[Sc],18],18]]]"


GENERATIONS = 500
SEEDS, SEEDS_OF_OTHERS = 10, 3
HASWELL = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+popcnt,+sse4.2",
}


class Row(NamedTuple):
    """Our settings, the peer and its settings, and the ratio that is aimed at."""

    ours: str
    peer: str
    theirs: tuple[tuple[str, object], ...]
    goal: int
    seeds: int = SEEDS_OF_OTHERS
    environment: Mapping[str, str] = {}


def gates(ours: str, theirs: str, goal: int) -> Row:
    allowed = ("BRAIN_MARKOV_GATES_DETERMINISTIC-allow", 0), (f"BRAIN_MARKOV_GATES_{theirs}-allow", 1)
    return Row(f'brain.gates = "{ours}"', "mabe", allowed, goal)


OPTIMIZED, BRAIN = "OPTIMIZER_ROULETTE-optimizeValue", "BRAIN-brainType"
HEADLINE = Row('objective.augment = "R"', "mabe_r", ((OPTIMIZED, FITNESS_WITH_R),), 100, SEEDS)
ROWS = {
    "Deterministic gates, R-augmented": HEADLINE,
    "The same, compiled for Haswell": HEADLINE._replace(goal=50, environment=HASWELL),
    "Deterministic gates": Row("", "mabe", (), 80, SEEDS),
    "The same, against pyanimats": Row("", "pyanimats", (), 25, SEEDS),
    "Augmented by R and Sc": Row(
        'objective.augment = ["R", "Sc"]', "mabe_sc", ((OPTIMIZED, FITNESS_WITH_BOTH),), 100
    ),
    "Probabilistic gates": gates("probabilistic", "PROBABILISTIC", 30),
    "GP gates": gates("gp", "GENETICPROGRAMING", 20),
    "ANN gates": gates("ann", "ANN", 30),
    "RNN with a layer of 10": Row(
        'brain = { kind = "rnn", layers = 10 }',
        "mabe",
        ((BRAIN, "RNN"), ("BRAIN_RNN-hiddenLayerSizes", 10)),
        30,
    ),
    "LSTM of 2 cells": Row('brain = { kind = "lstm", hidden = 4 }', "mabe", ((BRAIN, "LSTM"),), 30),
}


def pyanimats_seconds(program: Path, _: object, seed: int) -> float:
    return measure([str(program.resolve()), *map(str, (POPULATION, GENERATIONS, seed))]).cpu_seconds


@functools.cache
def mabe_seconds(program: Path, changes: tuple[tuple[str, object], ...], seed: int) -> float:
    settings = {
        "GLOBAL-updates": GENERATIONS,
        "GLOBAL-randomSeed": seed,
        "GLOBAL-initPop": f"default {POPULATION}",
        "WORLD-worldType": "BlockCatch",
        "WORLD_BLOCKCATCH-patternsToCatch": "11L,11R",
        "WORLD_BLOCKCATCH-patternsToMiss": "1111L,1111R",
        "WORLD_BLOCKCATCH-worldXMin": 16,
        "WORLD_BLOCKCATCH-worldXMax": 16,
        "WORLD_BLOCKCATCH-startYMin": STEPS - 1,
        "WORLD_BLOCKCATCH-startYMax": STEPS - 1,
        BRAIN: "Markov",
        "OPTIMIZER-optimizer": "Roulette",
        OPTIMIZED: FITNESS,
        "ARCHIVIST-outputMethod": "LODwAP",
        "ARCHIVIST_LODWAP-terminateAfter": 0,
    }
    arguments = [str(word) for pair in (settings | dict(changes)).items() for word in pair]
    return measure([str(program.resolve()), "-p", *arguments]).cpu_seconds


def animat_seconds(row: Row, seed: int, generations: int = GENERATIONS) -> float:
    """For one replicate."""
    replicates = OFFSPRING_IN_OUR_COMMAND // (POPULATION * GENERATIONS)
    search = f"search = {{ population = {POPULATION}, generations = {generations} }}"
    study = f"seed = {seed}\nreplicates = {replicates}\ntask.steps = {STEPS}\n{search}\n{row.ours}"
    return run(study, environment=dict(row.environment)).cpu_seconds / replicates


def against_peers(programs: Mapping[str, Path | None], names: list[str]) -> None:
    millions, ours, theirs = POPULATION * (GENERATIONS + 1) / 1e6, defaultdict(list), defaultdict(list)
    # In turns, so that a change in the machine's pace falls on both sides.
    for seed in range(1, SEEDS + 1):
        for name in (name for name in names if seed <= ROWS[name].seeds):
            row = ROWS[name]
            if seed == 1:
                animat_seconds(row, seed, generations=1)  # So that compiling is not timed.
            ours[name].append(animat_seconds(row, seed) / millions)
            if program := programs[row.peer]:
                timed = pyanimats_seconds if row.peer == "pyanimats" else mabe_seconds
                theirs[name].append(timed(program, row.theirs, seed) / millions)
    print_header("Microseconds an offspring", "Seeds", "Peer", "animat", "Ratio", "Goal")
    for name, own in ours.items():
        other = theirs[name]
        peer, ratio = (with_error(other, 0), f"{sum(other) / sum(own):.0f}x") if other else ("", "")
        print_row(name, len(own), peer, with_error(own, 1), ratio, f"{ROWS[name].goal}x")


def headline(programs: Mapping[str, Path | None]) -> None:
    against_peers(programs, [name for name, row in ROWS.items() if row.seeds == SEEDS])


def other_brains(programs: Mapping[str, Path | None]) -> None:
    against_peers(programs, [name for name, row in ROWS.items() if row.seeds != SEEDS])
