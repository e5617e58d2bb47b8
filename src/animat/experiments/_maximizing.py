"""A user's function, evolved in one call."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import polars as pl

from animat.errors import InputError
from animat.evolution import ProblemSetup, State, advance
from animat.experiments._experiment import Experiment
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.records import from_bytes
from animat.problems import OfBits, OfReals
from animat.search import Objective

# These need only the order of the scores, so they suit any function.
_GA = {"selection": "tournament", "crossover": 0.7}
_GENERATIONS = 200

# Only the final genome is wanted, so no ancestor need be stored.
_RECORD = {"genomes_every": 1 << 40}


class Maximum(NamedTuple):
    """The best `solution` that was met, its `score`, and the population's scores in each generation."""

    solution: Array
    score: float
    history: pl.DataFrame


def maximize(
    function: Callable[..., Any],
    *,
    bits: int | None = None,
    bounds: Sequence[tuple[float, float]] | None = None,
    seed: int = 1,
    mixing: str | None = None,
    **settings: Any,
) -> Maximum:
    """Evolve the argument of a function, in this process and with no folder.

    Args:
        bits, bounds: The length of a bit string, or else the low and the high bound of each real.
        mixing: The kind of crossover, as `crossover` is the search's chance of one.
        settings: Any of `[search]`, `[objective]` and `[problem]`, such as `population`, `vectorized` or
            `goal`. The default is 200 generations of a GA with tournaments and a crossover of 0.7.
    """
    if (bits is None) == (bounds is None):
        raise InputError("maximize: pass either bits, as in bits=100, or bounds, as in bounds=[(-5, 5)] * 3.")
    kind, problem = (
        (OfBits, {"kind": "bits", "length": bits})
        if bounds is None
        else (OfReals, {"kind": "reals", "bounds": bounds})
    )
    if mixing:
        problem["crossover" if bounds is None else "genome.crossover"] = mixing
    search = {"generations": _GENERATIONS, **({} if settings.get("kind", "ga") != "ga" else _GA)}
    objective: dict[str, Any] = {}
    for name, value in settings.items():
        of_problem = name in kind.model_fields and name not in ("kind", "crossover")
        (problem if of_problem else objective if name in Objective.model_fields else search)[name] = value
    (cell,) = Experiment(
        seed=seed,
        replicates=1,
        problem=problem | {"function": function},
        search=search,
        objective=objective,
        record=_RECORD,
    ).plan.cells
    setup = cast(ProblemSetup, cell.built.setup)
    segment = advance(setup, tuple(cell.seeds), [], np.inf)
    state = State.restore(from_bytes(segment.states[0]))
    history = pl.DataFrame(segment.tables["generations"])[
        ["generation", "best_score", "mean_score", "sd_score"]
    ]
    return Maximum(setup.problem.solutions(Genomes.of([state.best]))[0], state.best_score, history)
