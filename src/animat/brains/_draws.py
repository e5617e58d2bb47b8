"""Drawing a column from a row of a table, for the gates that involve chance.

A row is one tile of floats: the running sums of its probabilities, and then ones.
"""

import numpy as np

from animat.kernels import Array, apart, inline
from animat.kernels.maths import count_at_most
from animat.kernels.streams import Key, draw
from animat.kernels.tiles import REALS, load, store


@apart
def write_sums(tables: Array, start: int, weights: Array, rows: int) -> None:
    """From rows of 16 whole numbers, of which not all are 0."""
    for row in range(0, rows * REALS, REALS):
        running = 0
        for column in range(row, row + REALS):
            running += weights[np.uint64(column)]
            tables[np.uint64(start + column)] = running
        store(tables, start + row, REALS, load(tables, start + row, REALS) / running)


@inline
def throw_balls(balls: Array, lanes: int, key: Key) -> None:
    """Fractions, two from each draw. They have 24 bits, as a longer one could round up to 1."""
    for pair in range((lanes + 1) // 2):
        bits = draw(key, pair)
        balls[np.uint64(2 * pair)] = np.int32(bits >> np.uint64(40))
        balls[np.uint64(2 * pair + 1)] = np.int32(bits & np.uint64(0xFFFFFF))
    for part in range(0, lanes, REALS):
        store(balls, part, REALS, load(balls, part, REALS) * 2.0**-24)


@inline
def column_of(tables: Array, row_start: int, ball: np.float32) -> int:
    return int(count_at_most(load(tables, row_start, REALS), ball))


@apart
def choose(
    tables: Array, start: int, values: Array, rows: int, result: int, lanes: int, balls: Array, key: Key
) -> None:
    """For each lane of `values` from `rows`, put a random column of that row of a table at `result`."""
    throw_balls(balls, lanes, key)
    for lane in range(lanes):
        row = start + REALS * int(np.int32(values[np.uint64(rows + lane)]))
        values[np.uint64(result + lane)] = column_of(tables, row, balls[lane])
