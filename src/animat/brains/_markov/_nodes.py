"""Which node a gene's address means, and where that node is kept."""

import functools
from dataclasses import dataclass

import numpy as np

from animat.kernels import Array, words_for

NOWHERE = 0
"""The number, and the place, of a node that always reads as 0 and forgets what is written to it."""


@dataclass(frozen=True)
class NodeLayout:
    """Nodes are numbered from 1: the sensors, the actions, then the hidden nodes.

    Packed, they are words: one of zeros, then each of those groups. A node's place is 8 times its word,
    plus its bit.

    Attributes:
        nodes: The number of the node that each address reads, then of that which it writes, `[2, address]`.
        places: The same as places.
    """

    sensor_words: int
    action_words: int
    memory_words: int
    address_sites: int
    nodes: Array
    places: Array


@functools.lru_cache(maxsize=64)
def node_layout(sensors: int, actions: int, hidden: int, outputs_readable: bool) -> NodeLayout:
    """An address is one byte modulo the number of nodes, or two bytes where one cannot reach them all."""
    counts = sensors, actions, hidden
    reads, writes = np.tile(1 + np.arange(sum(counts)), (2, 1))
    writes[:sensors] = NOWHERE
    if not outputs_readable:
        reads[sensors : sensors + actions] = NOWHERE
    address_sites = 1 if len(reads) <= 256 else 2
    nodes = np.array([reads, writes]).take(np.arange(256**address_sites) % len(reads), axis=1)
    words = [words_for(count) for count in counts]
    firsts = 8 * np.cumsum([1, *words[:-1]])
    places = np.concatenate(
        [[NOWHERE], *(first + np.arange(n) for first, n in zip(firsts, counts, strict=True))]
    )
    return NodeLayout(words[0], words[1], words[2], address_sites, nodes, places[nodes].astype(np.uint16))
