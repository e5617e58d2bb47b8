"""Choosing parents. Each scheme draws as many as there are agents, independently: `[run, child]`."""

import math

import numpy as np

from animat.kernels import Array, jit
from animat.kernels.streams import Key, below, draw, uniform


@jit
def roulette(log_fitness: Array, keys: Array) -> Array:
    """Each parent is drawn in proportion to fitness.

    Args:
        log_fitness: `[run, agent]`. Weights are formed relative to each run's best, so none overflows.
        keys: A random key for each run.
    """
    runs, agents = log_fitness.shape
    parents = np.empty((runs, agents), np.int64)
    cumulative = np.empty(agents)
    for run in range(runs):
        best = -math.inf
        for agent in range(agents):
            best = max(best, log_fitness[run, agent])
        total = 0.0
        for agent in range(agents):
            total += math.exp(log_fitness[run, agent] - best)
            cumulative[agent] = total
        for child in range(agents):
            ball = uniform(draw(keys[run], child)) * total
            # Bisection that cannot leave the wheel, whatever the rounding.
            first, span = 0, agents
            while span > 1:
                half = span // 2
                first += half * (cumulative[first + half - 1] <= ball)
                span -= half
            parents[run, child] = first
    return parents


@jit
def tournament(log_fitness: Array, keys: Array, size: int) -> Array:
    """Each parent is the fittest of `size` agents drawn with replacement; in a tie, the first drawn."""
    runs, agents = log_fitness.shape
    parents = np.empty((runs, agents), np.int64)
    for run in range(runs):
        for child in range(agents):
            winner = below(draw(keys[run], child * size), agents)
            for entrant in range(1, size):
                rival = below(draw(keys[run], child * size + entrant), agents)
                winner = rival if log_fitness[run, rival] > log_fitness[run, winner] else winner
            parents[run, child] = winner
    return parents


def rank(log_fitness: Array, keys: Array, scalar: float | None = None) -> Array:
    """Each parent is drawn in proportion to its rank, from 1 for the least fit. Ties share their ranks.

    With a scalar, each agent's chance is instead that share of the next fitter one's.
    """
    ranks = np.empty(log_fitness.shape)
    for run, (own, ordered) in enumerate(zip(log_fitness, np.sort(log_fitness), strict=True)):
        ranks[run] = (ordered.searchsorted(own, "left") + ordered.searchsorted(own, "right") + 1) / 2
    return roulette(np.log(ranks) if scalar is None else -math.log(scalar) * ranks, keys)


def lexicase(case_scores: Array, keys: Array) -> Array:
    """For each parent the cases come in a new order, and each keeps those within epsilon of the best left.

    A case's epsilon is the median absolute deviation of the population's scores on it (the semi-dynamic
    form). Where scores are 0 or 1 that changes nothing. The parent is any of those left at the end.

    Args:
        case_scores: `[run, agent, case]`.
    """
    epsilons = np.zeros((len(case_scores), case_scores.shape[2]))
    if (real := ((case_scores != 0) & (case_scores != 1)).any(axis=(0, 1))).any():
        scores = case_scores[..., real]
        epsilons[:, real] = np.median(abs(scores - np.median(scores, axis=1, keepdims=True)), axis=1)
    parents = np.empty(case_scores.shape[:2], np.int64)
    for run, scores in enumerate(np.ascontiguousarray(case_scores)):
        # Agents with the same scores stand or fall together, and there are many.
        whole_rows = scores.view(f"V{scores.strides[0]}").ravel()
        _, firsts, groups, sizes = np.unique(
            whole_rows, return_index=True, return_inverse=True, return_counts=True
        )
        distinct = np.ascontiguousarray(scores[firsts].T)
        parents[run] = np.argsort(groups, kind="stable")[_lexicase(distinct, sizes, epsilons[run], keys[run])]
    return parents


@jit
def _lexicase(scores: Array, sizes: Array, epsilons: Array, key: Key) -> Array:
    """From the scores `[case, group]`, each parent's position among the agents, in order of their groups."""
    cases, groups = scores.shape
    firsts = np.cumsum(sizes) - sizes
    order, pool, parents = np.arange(cases), np.empty(groups, np.uint32), np.empty(sizes.sum(), np.int64)
    for child in range(len(parents)):
        stream, left = draw(key, child), groups
        for group in range(groups):
            pool[group] = group
        for turn in range(cases):
            if left == 1:
                break
            other = turn + below(draw(stream, turn), cases - turn)
            order[turn], order[other] = order[other], order[turn]
            case, best, kept = np.uint64(order[turn]), -math.inf, np.uint64(0)
            for place in range(left):
                best = max(best, scores[case, pool[place]])
            for place in range(left):
                pool[kept] = pool[place]
                kept += np.uint64(scores[case, pool[place]] >= best - epsilons[case])
            left = int(np.int64(kept))
        agents, place = 0, 0
        for survivor in range(left):
            agents += sizes[pool[survivor]]
        chosen = below(draw(stream, cases), agents)
        while chosen >= sizes[pool[place]]:
            chosen, place = chosen - sizes[pool[place]], place + 1
        parents[child] = firsts[pool[place]] + chosen
    return parents
