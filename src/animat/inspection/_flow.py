"""Information flow: which nodes before an update predict each node after it (Bohm et al. 2022)."""

import dataclasses

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from animat.inspection._samples import check_threshold, sample
from animat.inspection._structure import nodes, wiring
from animat.measures.subsets import Predictions, find_sources, subset_bound
from animat.problems import Agent
from animat.tasks import Task

PERIODS = "whole life", "first quarter", "last quarter"
FLOW_THRESHOLD = 1.0

_COLUMNS = {
    **dict.fromkeys(("period", "source", "target", "role"), pl.String),
    **dict.fromkeys(("bits", "known", "entropy"), pl.Float64),
    "largest_subset": pl.Int64,
}


def information_flow(
    agent: Agent,
    task: Task | None = None,
    *,
    threshold: float = FLOW_THRESHOLD,
    largest_subset: int | None = None,
    cases: ArrayLike | None = None,
    seed: int = 0,
) -> pl.DataFrame:
    """A row for each `period`, `source` and `target` between which information flows.

    Sources are the sensors and hidden nodes before an update, and any actions that the brain reads. Targets
    are the actions and hidden nodes after it. A subset of sources is sufficient if it tells `threshold` of
    what they all tell about the target. A source's `role` is one of:

    - `necessary`: it is in every sufficient subset;
    - `alternative`: it is in some sufficient subset that has no source to spare;
    - `partial`: no subset of up to `largest_subset` is sufficient, and it is in the one that tells most.

    `bits` is what the source tells alone, `known` what all sources tell, and `entropy` the target's. This is
    prediction, not cause: a source need not be wired to its target. Quarters are of each episode, rounded up.

    Args:
        largest_subset: By default there are at most 4,096 subsets of the sources that vary.
    """
    check_threshold(threshold)
    names, samples = nodes(agent, task), sample(agent, task, cases, seed)
    before = np.hstack([samples.sensors, samples.actions_before, samples.memory_before])
    after, targets = np.hstack([samples.actions, samples.memory]), [*names.actions, *names.hidden]
    unread = set(names.actions) - set(wiring(agent, task)["source"])
    # A constant tells nothing, and leaving it out makes room for larger subsets.
    kept = [node for node, name in enumerate(names.all) if name not in unread and np.ptp(before[:, node])]
    sources, largest = [names.all[node] for node in kept], subset_bound(len(kept), largest_subset)
    quarter = -(-samples.length // 4)
    windows = samples.step >= 0, samples.step < quarter, samples.step >= samples.length - quarter
    rows = []
    for period, window in zip(PERIODS, windows, strict=True):
        predictions = Predictions(after[window], before[window][:, kept])
        alone = predictions.shared([(source,) for source in range(len(kept))])
        for target, found in enumerate(find_sources(predictions, len(kept), largest, threshold)):
            whole = predictions.known[target], predictions.entropy[target], largest
            rows += [
                (period, sources[source], targets[target], role, alone[source, target], *whole)
                for role, members in dataclasses.asdict(found).items()
                for source in members
            ]
    return pl.DataFrame(rows, _COLUMNS, orient="row")
