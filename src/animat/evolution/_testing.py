"""Scoring final agents on cases that they did not evolve on."""

from collections.abc import Mapping, Sequence

import numpy as np

from animat.evolution._setups._task import Setup
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.records import Record
from animat.kernels.streams import Purpose, stream_keys
from animat.measures import MEASURES
from animat.problems import Evaluator, brain_keys
from animat.tasks import Task, Trials

TEST_FIGURES = "score", *MEASURES


def score_tests(
    setup: Setup, tests: Mapping[str, Task | None], names: Sequence[str], seeds: Array, genomes: Genomes
) -> dict[str, Record]:
    """The figures of each run's agent in the named tests: all cases of a task, or for None those withheld.

    A run has the same luck in all its tests, so that a sweep of noise is not blurred by new draws.
    """
    setup = setup.phases[-1]
    keys, found = stream_keys(seeds, Purpose.TESTING, np.zeros(1, np.int64)), {}
    for name in names:
        task = tests[name]
        cases = (
            np.tile(np.arange(task.cases), (len(seeds), 1))
            if task
            else setup.cases.split(setup.task, seeds)[1]
        )
        evaluate = Evaluator(setup.brain, task or setup.task, MEASURES)
        figures = evaluate(genomes, Trials(cases, keys, np.arange(len(seeds))), brain_keys(keys))
        found[name] = {figure: figures[figure] for figure in TEST_FIGURES}
    return found
