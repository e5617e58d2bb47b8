"""What the counts of world and memory together would be, on average, if the world were shuffled."""

import numpy as np

from animat.kernels import Array, jit
from animat.measures._counting import Tally

# Terms this far below the largest cannot change a float.
_NEGLIGIBLE = 1e-18


def expected_sum(first: Tally, second: Tally, strata: Array, values: Array) -> Array:
    """For each agent, the expected sum of `values[count]` over the joint states of two tallies.

    The expectation is over all ways to pair their samples within a stratum, which is a state under the mask
    `strata`. The count of each joint state is then hypergeometric.
    """
    (agents, margins), (_, other_margins) = _margins(first, strata), _margins(second, strata)
    sums = _expected_sums(*margins, *other_margins, values)
    return np.bincount(agents, weights=sums)


def _margins(tally: Tally, strata: Array) -> tuple[Array, tuple[Array, Array, Array]]:
    """Each stratum's agent; its distinct counts and how many states have each; and where its counts start."""
    rows = tally.starts[-1]
    agents = np.repeat(np.arange(len(tally.starts) - 1), np.diff(tally.starts))
    sensed = tally.states[strata != 0, :rows] & strata[strata != 0, None]
    columns = np.vstack([tally.counts[:rows], sensed, agents])
    columns = columns[:, np.lexsort(columns)]
    changes = np.diff(columns, prepend=-1) != 0
    distinct = np.flatnonzero(changes.any(axis=0))
    starts = np.flatnonzero(changes[1:, distinct].any(axis=0))
    repeats = np.diff(distinct, append=rows)
    return columns[-1, distinct[starts]], (columns[0, distinct], repeats, np.append(starts, len(distinct)))


@jit
def _expected_sums(
    counts: Array,
    repeats: Array,
    starts: Array,
    other_counts: Array,
    other_repeats: Array,
    other_starts: Array,
    values: Array,
) -> Array:
    sums = np.zeros(len(starts) - 1)
    for stratum in range(len(sums)):
        samples = 0
        for row in range(starts[stratum], starts[stratum + 1]):
            samples += counts[row] * repeats[row]
        for row in range(starts[stratum], starts[stratum + 1]):
            for other in range(other_starts[stratum], other_starts[stratum + 1]):
                mean = _hypergeometric_mean(samples, counts[row], other_counts[other], values)
                sums[stratum] += repeats[row] * other_repeats[other] * mean
    return sums


@jit
def _hypergeometric_mean(samples: int, marked: int, drawn: int, values: Array) -> float:
    """The mean of `values[k]` for `k` marked samples among those drawn, summed outwards from the mode."""
    neither = samples - marked - drawn
    mode = (marked + 1) * (drawn + 1) // (samples + 2)
    total, weighted = 1.0, values[mode]
    weight = 1.0
    for k in range(mode + 1, min(marked, drawn) + 1):
        weight *= (marked - k + 1) * (drawn - k + 1) / (k * (neither + k))
        if weight < _NEGLIGIBLE:
            break
        total += weight
        weighted += weight * values[k]
    weight = 1.0
    for k in range(mode, max(0, -neither), -1):
        weight *= k * (neither + k) / ((marked - k + 1) * (drawn - k + 1))
        if weight < _NEGLIGIBLE:
            break
        total += weight
        weighted += weight * values[k - 1]
    return float(weighted / total)
