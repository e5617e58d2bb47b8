"""How uncertain each binary node is, given other variables. One tile counts for up to 15 nodes at once.

A lane counts the samples in which its node is on, and the last lane counts them all.
"""

import numpy as np

from animat.kernels import Array, apart, jit
from animat.kernels.tiles import REALS, TILE, load, store
from animat.measures._counting import most_rows
from animat.measures._slots import Room, find_slots, make_room

_ALL = REALS - 1


def as_lanes(nodes: Array) -> tuple[Array, Array]:
    """From the nodes' masks: each tile's word and how many nodes it has, and the bit of each of its lanes."""
    words = nodes.argmax(axis=1)
    runs = np.split(np.arange(len(nodes)), np.flatnonzero(np.diff(words)) + 1)
    tiles = [run[first : first + _ALL] for run in runs for first in range(0, len(run), _ALL)]
    bits = np.zeros((len(tiles), REALS), np.uint32)
    for own, tile in zip(bits, tiles, strict=True):
        own[: len(tile)] = nodes[tile, words[tile]]
    return np.array([(words[tile[0]], len(tile)) for tile in tiles], np.int64).reshape(-1, 2), bits


@jit
def node_sums(
    states: Array,
    counts: Array,
    starts: Array,
    masks: Array,
    tiles: Array,
    bits: Array,
    n_log_n: Array,
    blank: Array,
) -> Array:
    """Minus the samples times H(node | the variables under a mask), `[mask, node, agent]`.

    The first mask holds the others, and has no result: they are taken from its cells, which are few.
    """
    most = most_rows(starts)
    room, examples = make_room(most, blank), np.empty(most + 1, np.uint32)
    keys, merged = np.empty((len(states), most + TILE), np.uint32), np.zeros(most * REALS, np.uint32)
    of_rows, of_cells = np.empty(most * REALS, np.uint32), np.zeros(most * REALS, np.uint32)
    sums = np.zeros((len(masks) - 1, tiles[:, 1].sum(), len(starts) - 1))
    for agent in range(len(starts) - 1):
        first, rows, node = starts[agent], starts[agent + 1] - starts[agent], 0
        for tile in range(len(tiles)):
            word, nodes, own = tiles[tile, 0], tiles[tile, 1], load(bits, tile * REALS, REALS)
            for row in range(rows):
                is_on = (own & states[word, np.uint64(first + row)]) == own
                store(of_rows, row * REALS, REALS, is_on & counts[np.uint64(first + row)])
            cells = _merge(states, first, rows, masks[0], of_rows, of_cells, examples, room)
            for part in range(len(states)):
                for cell in range(cells):
                    keys[part, cell] = states[part, np.uint64(first + examples[cell + 1])]
            for mask in range(1, len(masks)):
                groups = _merge(keys, 0, cells, masks[mask], of_cells, merged, examples, room)
                for lane in range(nodes):
                    sums[mask - 1, node + lane, agent] = _lane_sum(merged, groups, lane, n_log_n)
                merged[: groups * REALS] = 0
            of_cells[: cells * REALS] = 0
            node += nodes
    return sums


@apart
def _merge(
    keys: Array, first: int, rows: int, mask: Array, tiles: Array, sums: Array, examples: Array, room: Room
) -> int:
    """Add up the tiles of the rows that agree under a mask, and say how many sums that makes.

    From its second place on, `examples` gets one of each sum's rows.
    """
    table, slots, _ = room
    find_slots(keys, first, rows, mask, room)
    found = np.uint32(0)
    for row in range(rows):
        # Numbered from 1, and without a branch, as the CPU could not foresee which states are new.
        known = table[slots[row]]
        found = np.uint32(found + (known == 0))
        number = table[slots[row]] = known if known else found
        examples[number], at = row, (np.int64(number) - 1) * REALS
        store(sums, at, REALS, load(sums, at, REALS) + load(tiles, row * REALS, REALS))
    for number in range(1, found + 1):
        table[slots[examples[number]]] = 0
    return int(np.int64(found))


@apart
def _lane_sum(tiles: Array, count: int, lane: int, n_log_n: Array) -> float:
    total = 0.0
    for first in range(0, count * REALS, REALS):
        on, every = tiles[np.uint64(first + lane)], tiles[np.uint64(first + _ALL)]
        total += n_log_n[on] + n_log_n[np.uint64(every - on)] - n_log_n[every]
    return total
