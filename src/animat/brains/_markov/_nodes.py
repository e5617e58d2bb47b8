"""Which node a gene's address means, and where that node is kept."""

import functools
from dataclasses import dataclass

import numpy as np

from animat.kernels import Array, words_for

NOWHERE = 0
"""The place of a node that always reads as 0, or that forgets what is written to it."""


@dataclass(frozen=True)
class NodeLayout:
    """Nodes are packed as words: one of zeros, then the sensors, the actions and the hidden nodes.

    A node's place is 8 times its word, plus its bit.

    Attributes:
        reads: The place that each address reads from.
        writes: The place that each address writes to.
    """

    sensor_words: int
    action_words: int
    memory_words: int
    reads: Array
    writes: Array


@functools.lru_cache(maxsize=64)
def node_layout(sensors: int, actions: int, hidden: int, outputs_readable: bool) -> NodeLayout:
    """An address is one byte modulo the number of nodes, or two bytes where one cannot reach them all."""
    counts = sensors, actions, hidden
    words = [words_for(count) for count in counts]
    first_places = 8 * np.cumsum([1, *words[:-1]])
    reads = np.concatenate([first + np.arange(n) for first, n in zip(first_places, counts, strict=True)])
    writes = reads.copy()
    writes[:sensors] = NOWHERE
    if not outputs_readable:
        reads[sensors : sensors + actions] = NOWHERE
    nodes = np.arange(256 if len(reads) <= 256 else 256**2) % len(reads)
    return NodeLayout(
        words[0], words[1], words[2], reads[nodes].astype(np.uint16), writes[nodes].astype(np.uint16)
    )
