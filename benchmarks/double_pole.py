"""Double pole balancing without velocities, in animat and in neat-python, on one simulator.

As a script, it tries the peer's configurations on other seeds.
"""

import argparse
import contextlib
import functools
import importlib
import math
import statistics
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from scipy import stats
from timing import print_header, print_row

import animat
import animat.studies
from animat.tasks import DoublePole, PoleEpisode

TASK = DoublePole(velocities=False)
SEEDS, BUDGET = 30, 200_000
TUNING_SEEDS = 1_000
OURS, BEST_PEER = "one-neuron", "finer steps, no growth, few parents"

PEER: dict[str, Any] = {
    "network": "recurrent",
    "population": 16,
    "activation": "tanh",
    "bias": 0,
    "weights": 8,
    "power": 1.0,
    "growth": 0.02,
    "threshold": 3.0,
    "stagnation": 15,
    "survival": 0.3,
    "founders": "full_direct",
}
PEER_CHANGES: dict[str, dict[str, Any]] = {
    "small, no biases": {},
    "finer steps": {"power": 0.3},
    "coarser steps": {"power": 2.5},
    "narrower weights": {"weights": 3, "power": 0.5},
    "no growth": {"growth": 0},
    "more growth": {"growth": 0.1},
    "population 8": {"population": 8},
    "population 50": {"population": 50},
    "more species": {"threshold": 1.5},
    "early restarts": {"stagnation": 6},
    "with biases": {"bias": 1},
    "CTRNN": {"network": "ctrnn"},
    "population 8, finer steps": {"population": 8, "power": 0.3},
    "population 8, middling steps, no growth": {"population": 8, "power": 0.5, "growth": 0},
    "finer steps, no growth, few parents": {"power": 0.4, "growth": 0, "survival": 0.1},
    "population 8, one parent, no restarts": {
        "population": 8,
        "power": 0.5,
        "growth": 0,
        "survival": 0.1,
        "stagnation": 100,
    },
    "usual NEAT": {"population": 150, "bias": 1, "growth": 0.1, "weights": 30, "power": 0.5, "survival": 0.2},
}


def peer_settings(chosen: dict[str, Any]) -> str:
    def attribute(
        name: str, mean: float, spread: float, power: float, low: float, high: float
    ) -> dict[str, float]:
        rates = {"mutate_rate": 0.8 * bool(power), "replace_rate": 0.1 * bool(power), "mutate_power": power}
        values = {"init_mean": mean, "init_stdev": spread, "min_value": low, "max_value": high, **rates}
        return {f"{name}_{key}": value for key, value in values.items()}

    weights, bias, growth = chosen["weights"], chosen["bias"], chosen["growth"]
    genome = {
        "num_inputs": TASK.sensors,
        "num_outputs": 1,
        "num_hidden": 0,
        "feed_forward": False,
        "initial_connection": chosen["founders"],
        "compatibility_disjoint_coefficient": 1.0,
        "compatibility_weight_coefficient": 0.5,
        "conn_add_prob": 3 * growth,
        "conn_delete_prob": growth,
        "node_add_prob": growth,
        "node_delete_prob": growth,
        "enabled_default": True,
        "enabled_mutate_rate": 0.01 * bool(growth),
        **{
            f"{name}_{key}": value
            for name, only in (("activation", chosen["activation"]), ("aggregation", "sum"))
            for key, value in (("default", only), ("options", only), ("mutate_rate", 0))
        },
        **attribute("weight", 0, min(2, weights / 4), chosen["power"], -weights, weights),
        **attribute("bias", 0, 0.5 * bias, 0.2 * bias, -weights, weights),
        **attribute("response", 1, 0, 0, 1, 1),
        **attribute("time_constant", 0.02, 0.02, 0.01, 0.002, 0.2),
    }
    sections = {
        "NEAT": {
            "fitness_criterion": "max",
            "fitness_threshold": TASK.duration,
            "pop_size": chosen["population"],
            "reset_on_extinction": True,
            "no_fitness_termination": False,
        },
        "DefaultGenome": genome,
        "DefaultSpeciesSet": {"compatibility_threshold": chosen["threshold"]},
        "DefaultStagnation": {
            "species_fitness_func": "max",
            "max_stagnation": chosen["stagnation"],
            "species_elitism": 0,
        },
        "DefaultReproduction": {
            "elitism": 1,
            "survival_threshold": chosen["survival"],
            "min_species_size": 1,
        },
    }
    return "".join(
        f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in table.items())
        for name, table in sections.items()
    )


class Over(Exception):
    """The first solver, or the end of the budget, ends a run in mid-generation."""


def peer_run(neat: Any, chosen: dict[str, Any], seed: int, budget: int) -> float:
    """The evaluations up to the first solver, or infinity."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(peer_settings(chosen))
        file.flush()
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        config = neat.Config(*parts, file.name)
    scores: list[float] = []

    def evaluate(genomes: Iterable[tuple[int, Any]], config: Any) -> None:
        for _, genome in genomes:
            episode = PoleEpisode(TASK)
            if chosen["network"] == "recurrent":
                activate = neat.nn.RecurrentNetwork.create(genome, config).activate
                while episode.step(activate(episode.sensors)[0]):
                    pass
            else:
                advance = neat.ctrnn.CTRNN.create(genome, config).advance
                while episode.step(advance(episode.sensors, 0.02, 0.02)[0]):
                    pass
            genome.fitness = episode.score
            scores.append(episode.score)
            if episode.score >= TASK.duration or len(scores) >= budget:
                raise Over

    with contextlib.suppress(Over):
        neat.Population(config, seed=seed).run(evaluate)
    return len(scores) if scores[-1] >= TASK.duration else math.inf


def our_runs(seeds: int) -> list[float]:
    """The best configuration of the bundled study, results folder and all."""
    study = tomllib.loads(animat.studies.text("double-pole"))
    settings = {key: study[key] for key in study if key not in ("conditions", "report")} | {
        "replicates": seeds
    }
    experiment = animat.Experiment(**settings, conditions={OURS: study["conditions"][OURS]})
    with tempfile.TemporaryDirectory() as folder:
        solved_at = animat.run(experiment, folder, workers=1, progress=False).runs["solved_at"]
    return [count or math.inf for count in solved_at]


def report(name: str, runs: Callable[[], list[float]]) -> None:
    started = time.process_time()
    evaluations = sorted(runs())
    seconds = (time.process_time() - started) / len(evaluations)
    # The order statistics that hold the median 19 times in 20.
    outer = max(0, int(stats.binom.ppf(0.025, len(evaluations), 0.5)) - 1)
    median = (
        f"{statistics.median(evaluations):,.0f} ({evaluations[outer]:,.0f} to {evaluations[-1 - outer]:,.0f})"
    )
    print_row(name, f"{sum(map(math.isfinite, evaluations))} of {len(evaluations)}", median, f"{seconds:.2f}")


def double_pole(neat: Path | None) -> None:
    _begin()
    our_runs(1)  # So that compiling is not timed.
    report("animat", lambda: our_runs(SEEDS))
    if neat:
        report_peers(neat, [BEST_PEER], first_seed=0)


def report_peers(checkout: Path, names: Iterable[str], first_seed: int) -> None:
    sys.path.insert(0, str(checkout))
    neat = importlib.import_module("neat")
    for name in names:
        run = functools.partial(peer_run, neat, PEER | PEER_CHANGES[name], budget=BUDGET)
        report(f"neat-python, {name}", lambda run=run: list(map(run, range(first_seed, first_seed + SEEDS))))


def _begin() -> None:
    print_header("Method", "Solved", "Median evaluations (95% interval)", "CPU seconds a run")
    PoleEpisode(TASK).step(0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("neat", type=Path, help="a checkout of neat-python")
    parser.add_argument("--peers", nargs="+", choices=PEER_CHANGES, default=list(PEER_CHANGES))
    options = parser.parse_args()
    _begin()
    report_peers(options.neat, options.peers, TUNING_SEEDS)
