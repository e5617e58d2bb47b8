"""What is left to do, cut into batches."""

import math
from collections import defaultdict
from itertools import chain, zip_longest

import numpy as np

from animat.evolution import NOT_STARTED
from animat.experiments._folders._admission import Done
from animat.experiments._folders._batch import Batch
from animat.experiments._plans._cell import Cell


def batches_left(done: Done, workers: int) -> list[Batch]:
    """Batches under way come first. Then the cells take turns, so that a study cut short is balanced."""
    finished = done.finished
    checkpoints = {
        seed: (seeds[0], generation) for seeds, generation in done.checkpoints.items() for seed in seeds
    }
    under_way: dict[tuple[Cell, int, int], list[int]] = defaultdict(list)
    waiting: dict[tuple[Cell, int], list[int]] = defaultdict(list)
    for cell in done.plan.cells:
        for replicate, seed in enumerate(cell.seeds):
            if finished.get(seed) == cell.generations:
                continue
            if seed in checkpoints:
                under_way[cell, *checkpoints[seed]].append(replicate)
            else:
                waiting[cell, finished.get(seed, NOT_STARTED)].append(replicate)

    share = math.ceil(sum(map(len, waiting.values())) / workers)
    turns = []
    for (cell, generation), replicates in waiting.items():
        size = min(share, cell.built.setup.runs_at_once)
        groups = np.array_split(replicates, math.ceil(len(replicates) / size))
        turns.append([Batch(cell, tuple(group.tolist()), generation) for group in groups])
    resumed = [Batch(cell, tuple(group), generation) for (cell, _, generation), group in under_way.items()]
    return resumed + [batch for batch in chain.from_iterable(zip_longest(*turns)) if batch]


def has_runs_left(done: Done) -> bool:
    return any(done.finished.get(seed) != cell.generations for cell in done.plan.cells for seed in cell.seeds)
