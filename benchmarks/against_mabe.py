"""Whole runs of block catching in animat and in lean MABE, side by side. docs/speed.md has the method."""

import argparse
import statistics
from pathlib import Path

from timing import compile_kernels, measure, print_header, print_row, run

POPULATION, STEPS = 100, 32
FITNESS = "POW[1.1,MULT[64,SUBTRACT[DM_AVE[correct],DM_AVE[incorrect]]]]"
FITNESS_BY_AUGMENTATION = {"none": FITNESS, "R": f"MULT[{FITNESS},SUM[1,DIVIDE[DM_AVE[R],3]]]"}


def mabe_seconds(program: Path, augment: str, seed: int, generations: int) -> float:
    settings = {
        "GLOBAL-updates": generations,
        "GLOBAL-randomSeed": seed,
        "GLOBAL-initPop": f"default {POPULATION}",
        "WORLD-worldType": "BlockCatch",
        "WORLD_BLOCKCATCH-patternsToCatch": "11L,11R",
        "WORLD_BLOCKCATCH-patternsToMiss": "1111L,1111R",
        "WORLD_BLOCKCATCH-worldXMin": 16,
        "WORLD_BLOCKCATCH-worldXMax": 16,
        "WORLD_BLOCKCATCH-startYMin": STEPS - 1,
        "WORLD_BLOCKCATCH-startYMax": STEPS - 1,
        "BRAIN-brainType": "Markov",
        "OPTIMIZER-optimizer": "Roulette",
        "OPTIMIZER_ROULETTE-optimizeValue": FITNESS_BY_AUGMENTATION[augment],
        "ARCHIVIST-outputMethod": "LODwAP",
        "ARCHIVIST_LODWAP-terminateAfter": 0,
    }
    arguments = [str(word) for pair in settings.items() for word in pair]
    return measure([str(program.resolve()), "-p", *arguments]).cpu_seconds


def animat_seconds(augment: str, seed: int, generations: int, replicates: int) -> float:
    return run(
        f"""
        seed = {seed}
        replicates = {replicates}
        task.steps = {STEPS}
        search = {{ population = {POPULATION}, generations = {generations} }}
        objective.augment = "{augment}"
        """
    ).cpu_seconds


def with_error(values: list[float], decimals: int) -> str:
    error = statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):.{decimals}f} ± {error:.{decimals}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mabe", type=Path, help="a lean MABE program")
    parser.add_argument("--mabe-r", type=Path, help="one that also gives each organism a column R")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--generations", type=int, default=1_000)
    parser.add_argument("--replicates", type=int, default=10, help="in each of animat's commands")
    options = parser.parse_args()

    compile_kernels()
    millions = POPULATION * (options.generations + 1) / 1e6
    print(f"CPU microseconds per offspring: mean ± standard error over {options.seeds} seeds.")
    print_header("Augmentation", "Lean MABE", "animat", "Ratio")
    for augment, program in (("none", options.mabe), ("R", options.mabe_r)):
        ours, theirs = [], []
        # In turns, so that a change in the machine's pace falls on both.
        for seed in range(1, options.seeds + 1):
            seconds = animat_seconds(augment, seed, options.generations, options.replicates)
            ours.append(seconds / millions / options.replicates)
            if program:
                theirs.append(mabe_seconds(program, augment, seed, options.generations) / millions)
        peer, ratio = (with_error(theirs, 0), f"{sum(theirs) / sum(ours):.0f}x") if program else ("", "")
        print_row(augment, peer, with_error(ours, 2), ratio)


if __name__ == "__main__":
    main()
