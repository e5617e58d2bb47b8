"""What each subset of some binary variables tells about other variables (Bohm et al. 2022)."""

import itertools
import math
import numbers
from dataclasses import dataclass

import numpy as np

from animat.errors import InputError
from animat.kernels import Array
from animat.measures._counting import WORD_BITS, n_log_n, sum_by_agent, tally_marginal
from animat.measures._slots import blank_table

Subset = tuple[int, ...]

NOTHING = 1e-9
"""Bits that are put down to rounding."""

_USUAL_SUBSETS, _MOST_SUBSETS = 4_096, 300_000


def subset_bound(variables: int, largest: int | None = None) -> int:
    """The size of the largest subsets to try: by default, as large as keeps them all to 4,096."""
    if largest is None:
        return min(variables, max(1, _largest_within(variables, _USUAL_SUBSETS)))
    if not isinstance(largest, numbers.Integral) or largest < 1:
        raise InputError(f"largest_subset: got {largest!r}. Pass a whole number of at least 1.")
    if min(largest, variables) > (most := _largest_within(variables, _MOST_SUBSETS)):
        raise InputError(
            f"largest_subset: {variables} nodes have more than {_MOST_SUBSETS:,} subsets of up to {largest}. "
            f"Pass at most {most}."
        )
    return min(int(largest), variables)


def _largest_within(variables: int, limit: int) -> int:
    counts = itertools.accumulate(math.comb(variables, size) for size in range(1, variables + 1))
    return len(list(itertools.takewhile(lambda count: count <= limit, counts)))


def subsets_up_to(variables: int, largest: int) -> list[Subset]:
    """By size and then in lexical order, without the empty one."""
    sizes = range(1, largest + 1)
    return [subset for size in sizes for subset in itertools.combinations(range(variables), size)]


class Predictions:
    """The information, in bits, that subsets of the sources share with each feature.

    Args:
        features: Whole numbers, `[sample, feature]`.
        sources: Bits, `[sample, source]`.

    Attributes:
        entropy: H(feature), for each feature.
        known: I(feature; all sources).
    """

    def __init__(self, features: Array, sources: Array) -> None:
        # Equal samples are merged once. Each feature is then counted as an agent of its own, and so is a
        # constant, which gives the entropy of the subset alone.
        samples = np.column_stack([features, sources])
        _, first, counts = np.unique(_numbered(samples), return_index=True, return_counts=True)
        self._sources = np.ascontiguousarray(sources[first])
        self._labels = np.array(
            [*(_numbered(feature[:, None]) for feature in features[first].T), np.zeros(len(first))], np.uint32
        )
        self._label_bits = int(self._labels.max()).bit_length()
        self._weights = np.tile(counts.astype(np.uint32), len(self._labels))
        self._starts = np.arange(len(self._labels) + 1) * len(first)
        self._samples = len(samples)
        self.entropy = self._conditional_entropy(())
        self.known = self.shared([tuple(range(sources.shape[1]))])[0]

    def shared(self, subsets: list[Subset]) -> Array:
        """I(feature; subset), `[subset, feature]`."""
        left = np.reshape(list(map(self._conditional_entropy, subsets)), (len(subsets), len(self.entropy)))
        return np.where(self.entropy - left > NOTHING, self.entropy - left, 0.0)

    def _conditional_entropy(self, subset: Subset) -> Array:
        bits = self._sources[:, subset]
        states = bits @ (1 << np.arange(len(subset))) if len(subset) <= 16 else _numbered(bits)
        width = int(states.max()).bit_length() + self._label_bits
        if width <= WORD_BITS:
            keys = (self._labels | states.astype(np.uint32) << self._label_bits).reshape(1, -1)
        else:
            keys = np.array([self._labels.ravel(), np.tile(states, len(self._labels))], np.uint32)
        mask = np.full(len(keys), (1 << min(width, WORD_BITS)) - 1, np.uint32)
        _, counts, starts = tally_marginal(keys, self._weights, self._starts, mask, blank_table())
        sums = sum_by_agent(counts, starts, n_log_n(self._samples))
        return np.asarray((sums[-1] - sums[:-1]) / self._samples)


def _numbered(rows: Array) -> Array:
    """Small whole numbers that are equal where the rows are."""
    whole = np.ascontiguousarray(rows).view(np.dtype((np.void, rows.shape[1] * rows.itemsize)))
    return np.unique(whole.ravel(), return_inverse=True)[1]


@dataclass(frozen=True)
class Sources:
    """The sources of one feature. A subset is *sufficient* if it tells enough of what they all tell.

    Attributes:
        necessary: Those in every sufficient subset.
        alternative: The others in a sufficient subset that has none to spare.
        partial: If no subset tried was sufficient: the others in the one that told most.
    """

    necessary: Subset
    alternative: Subset
    partial: Subset


def find_sources(predictions: Predictions, sources: int, largest: int, threshold: float) -> list[Sources]:
    """For each feature. Necessary sources are found whatever the largest subset tried."""
    everything, enough = range(sources), threshold * predictions.known - NOTHING
    all_but_one = [tuple(source for source in everything if source != left_out) for left_out in everything]
    needed = predictions.shared(all_but_one) < enough
    subsets = [(), *subsets_up_to(sources, largest)]
    shared, places = predictions.shared(subsets), {subset: place for place, subset in enumerate(subsets)}
    sufficient, used = shared >= enough, np.zeros_like(needed)
    for subset, suffices in zip(subsets, sufficient, strict=True):
        if suffices.any():
            smaller = [places[subset[:cut] + subset[cut + 1 :]] for cut in range(len(subset))]
            used[list(subset)] |= suffices & ~sufficient[smaller].any(axis=0)
    found = []
    for feature in range(len(enough)):
        necessary = tuple(np.flatnonzero(needed[:, feature]).tolist())
        alternative = tuple(np.flatnonzero(used[:, feature] & ~needed[:, feature]).tolist())
        best = subsets[np.argmax(shared[:, feature] >= shared[:, feature].max() - NOTHING)]
        partial = () if sufficient[:, feature].any() else tuple(sorted(set(best) - set(necessary)))
        found.append(Sources(necessary, alternative, partial))
    return found
