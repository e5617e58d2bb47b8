"""Recognising networks that have been seen before."""

import numpy as np

from animat.kernels import Array, Ragged, jit
from animat.kernels.streams import GOLDEN_RATIO

_MIN_NETWORKS = 1 << 15
_MIN_WORDS = 500_000  # Just under the size at which NumPy asks for huge pages.
_BATCHES_HELD = 4


class Register:
    """Gives each distinct signature a number below `capacity`. Whole signatures are compared, never hashes.

    When it is full it forgets them all and starts again, which costs time and changes no result.
    """

    def __init__(self, at_least: int = _MIN_NETWORKS) -> None:
        self._at_least = min(_MIN_NETWORKS, 1 << at_least.bit_length())
        self._reset(0, 0)

    def number(self, signatures: Ragged, salts: Array) -> tuple[Array, Array]:
        """The number of each signature, and the positions of those that got a new one.

        A network's salt is one more word of its signature.
        """
        networks, words = len(signatures), len(signatures.values) + len(signatures)
        if self._count + networks > self.capacity or self._starts[self._count] + words > len(self._words):
            self._reset(networks, words)
        numbers, new = _number(
            signatures.values, signatures.starts, salts, self._slots, self._words, self._starts, self._count
        )
        self._count += len(new)
        return numbers, new

    def _reset(self, networks: int, words: int) -> None:
        self.capacity = max(self._at_least, 1 << (_BATCHES_HELD * networks).bit_length())
        self._slots = np.full(2 * self.capacity, -1, np.int32)
        self._words = np.empty(max(_MIN_WORDS, _BATCHES_HELD * words), np.uint64)
        self._starts = np.zeros(self.capacity + 1, np.int64)
        self._count = 0


@jit
def _number(
    words: Array,
    starts: Array,
    salts: Array,
    slots: Array,
    known_words: Array,
    known_starts: Array,
    count: int,
) -> tuple[Array, Array]:
    numbers = np.empty(len(starts) - 1, np.int64)
    new = np.empty(len(numbers), np.int64)
    added = 0
    for network in range(len(numbers)):
        start, length = starts[network], starts[network + 1] - starts[network]
        mixed = np.uint64(length) ^ salts[network]
        for word in range(start, start + length):
            mixed = (mixed ^ (mixed >> np.uint64(32)) ^ words[word]) * GOLDEN_RATIO
        mixed = (mixed ^ (mixed >> np.uint64(32))) * GOLDEN_RATIO
        slot = np.int64(mixed >> np.uint64(32)) & (len(slots) - 1)
        while slots[slot] >= 0:
            known = known_starts[slots[slot]]
            if known_starts[slots[slot] + 1] - known == length + 1:
                differs = known_words[known + length] ^ salts[network]
                for word in range(length):
                    differs |= words[start + word] ^ known_words[known + word]
                if not differs:
                    break
            slot = (slot + 1) & (len(slots) - 1)
        else:
            slots[slot] = count + added
            known = known_starts[count + added]
            for word in range(length):
                known_words[known + word] = words[start + word]
            known_words[known + length] = salts[network]
            known_starts[count + added + 1] = known + length + 1
            new[added] = network
            added += 1
        numbers[network] = slots[slot]
    return numbers, new[:added]
