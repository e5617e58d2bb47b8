"""Whole runs of block catching in animat and in lean MABE, side by side. docs/speed.md has the method."""

import argparse
import statistics
from pathlib import Path
from typing import NamedTuple

from timing import compile_kernels, measure, print_header, print_row, run

POPULATION, STEPS = 100, 32
OFFSPRING_IN_OUR_COMMAND = 1_000_000
FITNESS = "POW[1.1,MULT[64,SUBTRACT[DM_AVE[correct],DM_AVE[incorrect]]]]"
FITNESS_WITH_R = f"MULT[{FITNESS},SUM[1,DIVIDE[DM_AVE[R],3]]]"
FITNESS_WITH_BOTH = f"MULT[{FITNESS_WITH_R},SUM[1,DIVIDE[MIN[DM_AVE[Sc],18],18]]]"


class Row(NamedTuple):
    """Our settings, and MABE's."""

    ours: str
    theirs: dict[str, object]


def gates(ours: str, theirs: str) -> Row:
    allowed = {"BRAIN_MARKOV_GATES_DETERMINISTIC-allow": 0, f"BRAIN_MARKOV_GATES_{theirs}-allow": 1}
    return Row(f'brain.gates = "{ours}"', allowed)


WITH_R, WITH_SMEAREDNESS = "deterministic-r", "deterministic-r-sc"
ROWS = {
    "deterministic": Row("", {}),
    WITH_R: Row('objective.augment = "R"', {"OPTIMIZER_ROULETTE-optimizeValue": FITNESS_WITH_R}),
    WITH_SMEAREDNESS: Row(
        'objective.augment = ["R", "Sc"]', {"OPTIMIZER_ROULETTE-optimizeValue": FITNESS_WITH_BOTH}
    ),
    "probabilistic": gates("probabilistic", "PROBABILISTIC"),
    "gp": gates("gp", "GENETICPROGRAMING"),
    "ann": gates("ann", "ANN"),
    "rnn": Row(
        'brain = { kind = "rnn", layers = 10 }', {"BRAIN-brainType": "RNN", "BRAIN_RNN-hiddenLayerSizes": 10}
    ),
    "lstm": Row('brain = { kind = "lstm", hidden = 4 }', {"BRAIN-brainType": "LSTM"}),
}


def mabe_seconds(program: Path, row: Row, seed: int, generations: int) -> float:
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
        "OPTIMIZER_ROULETTE-optimizeValue": FITNESS,
        "ARCHIVIST-outputMethod": "LODwAP",
        "ARCHIVIST_LODWAP-terminateAfter": 0,
    }
    arguments = [str(word) for pair in (settings | row.theirs).items() for word in pair]
    return measure([str(program.resolve()), "-p", *arguments]).cpu_seconds


def animat_seconds(row: Row, seed: int, generations: int) -> float:
    """For one replicate."""
    replicates = max(1, OFFSPRING_IN_OUR_COMMAND // (POPULATION * generations))
    search = f"search = {{ population = {POPULATION}, generations = {generations} }}"
    study = f"seed = {seed}\nreplicates = {replicates}\ntask.steps = {STEPS}\n{search}\n{row.ours}"
    return run(study).cpu_seconds / replicates


def with_error(values: list[float], decimals: int) -> str:
    error = statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.mean(values):.{decimals}f} ± {error:.{decimals}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mabe", type=Path, help="a lean MABE program")
    parser.add_argument("--mabe-r", type=Path, help="one that also gives each organism a column R")
    parser.add_argument("--mabe-sc", type=Path, help="one that gives the columns R and Sc")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--generations", type=int, default=500)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    options = parser.parse_args()

    millions = POPULATION * (options.generations + 1) / 1e6
    print(f"CPU microseconds per offspring: mean ± standard error over {options.seeds} seeds.")
    print_header("Brain", "Lean MABE", "animat", "Ratio")
    for name in options.rows:
        row, program = (
            ROWS[name],
            {WITH_R: options.mabe_r, WITH_SMEAREDNESS: options.mabe_sc}.get(name, options.mabe),
        )
        compile_kernels(row.ours)
        ours, theirs = [], []
        # In turns, so that a change in the machine's pace falls on both.
        for seed in range(1, options.seeds + 1):
            ours.append(animat_seconds(row, seed, options.generations) / millions)
            if program:
                theirs.append(mabe_seconds(program, row, seed, options.generations) / millions)
        peer, ratio = (with_error(theirs, 0), f"{sum(theirs) / sum(ours):.0f}x") if program else ("", "")
        print_row(name, peer, with_error(ours, 1), ratio)


if __name__ == "__main__":
    main()
