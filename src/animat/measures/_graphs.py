"""Measures of a batch of wiring diagrams: booleans `[agent, source, target]`."""

import numpy as np

from animat.kernels import Array


def connectivity(links: Array) -> Array:
    """The share of all possible links that are there, those from a node to itself included."""
    return np.asarray(links.mean(axis=(1, 2)))


def diameter(links: Array) -> Array:
    """The most links on the shortest way from one node to another, among the pairs that have a way."""
    steps, longest = links.astype(np.float32), np.zeros(len(links))
    reached = frontier = np.broadcast_to(np.eye(links.shape[1], dtype=bool), links.shape)
    while (frontier := (frontier.astype(np.float32) @ steps > 0) & ~reached).any():
        longest += frontier.any(axis=(1, 2))
        reached = reached | frontier
    return longest


def count_cycles(links: Array) -> dict[str, Array]:
    """How many links there are, how many lead back to their node, and how many have a twin the other way."""
    loops = np.trace(links, axis1=1, axis2=2, dtype=np.int64)
    return {
        "links": links.sum(axis=(1, 2)),
        "one_cycles": loops,
        "two_cycles": (links & links.transpose(0, 2, 1)).sum(axis=(1, 2)) - loops,
    }
