"""Where the time of R-augmented evolution goes, and how much work an offspring is."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np
from block_catching import GENERATIONS, POPULATION, STEPS
from timing import print_header, print_row

from animat.brains import Markov
from animat.brains._markov._logic import LogicNetworks, _LogicActivity
from animat.evolution import Setup, advance, load_kernels
from animat.evolution._rows import Rows
from animat.problems import _evaluator
from animat.problems._recording import Recording
from animat.problems._register import Register
from animat.search import GA
from animat.search._breeding import Breeder
from animat.tasks._block_catching import _Blocks
from animat.workers import keep_freed_memory

BATCHES = 3
STAGES = {
    "Copying and mutating genomes": [(Breeder, "offspring")],
    "Finding genes": [(Markov, "genes")],
    "Reading gates, and making their tables": [(Markov, "build"), (LogicNetworks, "start")],
    "Recognising networks": [(Register, "number")],
    "Updating brains": [(_LogicActivity, "step")],
    "Moving blocks": [(_Blocks, "step")],
    "Recording states": [(Recording, "__init__"), (Recording, "add")],
    "Counting states, and R": [(_evaluator, "measure_behaviour")],
    "Selection": [(GA, "select")],
    "Measuring and storing ancestors": [(Rows, "add_ancestors")],
}


class Stopwatch:
    """A stage that another calls counts for the outer one."""

    def __init__(self) -> None:
        self.seconds, self.work, self._busy = Counter(), Counter(), False

    def timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            if self._busy:
                return function(*arguments, **keywords)
            self._busy, started = True, time.perf_counter()
            result = function(*arguments, **keywords)
            self.seconds[stage] += time.perf_counter() - started
            self._busy = False
            if function.__name__ == "offspring":
                self.work["sites"] += len(result.genomes.values)
            elif function.__name__ == "start":
                self.work.update(run=len(arguments[2]), gates=len(arguments[0].signatures.values) // 3)
            return result

        return call


def stages() -> None:
    keep_freed_memory()
    setup = Setup(task={"steps": STEPS}, search={"generations": GENERATIONS}, objective={"augment": "R"})
    load_kernels(setup)
    runs = BATCHES * setup.runs_at_once
    watch, offspring = Stopwatch(), runs * POPULATION * (GENERATIONS + 1)
    with ExitStack() as patches:
        for stage, places in STAGES.items():
            for owner, name in places:
                patches.enter_context(patch.object(owner, name, watch.timed(stage, getattr(owner, name))))
        started = time.perf_counter()
        for seeds in np.arange(1, runs + 1).reshape(BATCHES, -1).tolist():
            advance(setup, tuple(seeds), [], np.inf)
        seconds = time.perf_counter() - started
    print_header("Stage", "Microseconds an offspring")
    rest = {"The rest, mostly Python": seconds - watch.seconds.total(), "In all": seconds}
    for stage, taken in ({stage: watch.seconds[stage] for stage in STAGES} | rest).items():
        print_row(stage, f"{1e6 * taken / offspring:.2f}")
    sites, run, gates = (watch.work[name] for name in ("sites", "run", "gates"))
    print(
        f"\n{sites / offspring:,.0f} sites; {run / offspring:.0%} are run, with {gates / run:.1f} "
        "working gates."
    )
