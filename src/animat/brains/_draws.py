"""Drawing a column from a row of a table, for the gates that involve chance.

A row is one tile of floats: the running sums of its probabilities, and then ones. A ball is a fraction of
24 bits, as a longer one could round up to 1, and its column is the number of sums that it reaches.

A ball's first byte nearly always decides. So a table that never changes starts with the first byte of each
sum, `[column, row]`, which a whole tile of balls is compared with at once.
"""

import numpy as np

from animat.kernels import Array, apart, inline
from animat.kernels.lookups import ENTRIES, bytes_of, look_up
from animat.kernels.maths import count_at_most
from animat.kernels.streams import Key, draw
from animat.kernels.tiles import REALS, TILE, Tile, first_lanes, full, load, lowest_bit, nonzero, store

LIMIT_TILES = ENTRIES * ENTRIES // TILE

# The last column's sum is always 1, so the room for its first bytes holds its number instead.
_FLOATS_PER_COLUMN = ENTRIES // 4
_LAST_COLUMN = (ENTRIES - 1) * _FLOATS_PER_COLUMN
_SUMS = LIMIT_TILES * REALS


@apart
def write_sums(tables: Array, start: int, weights: Array, rows: int) -> None:
    """From rows of 16 whole numbers, of which not all are 0."""
    for row in range(0, rows * REALS, REALS):
        running = 0
        for column in range(row, row + REALS):
            running += weights[np.uint64(column)]
            tables[np.uint64(start + column)] = running
        store(tables, start + row, REALS, load(tables, start + row, REALS) / running)


@apart
def write_table(tables: Array, start: int, weights: Array, rows: int) -> None:
    """What `choose` draws from: `LIMIT_TILES`, then the rows."""
    write_sums(tables, start + _SUMS, weights, rows)
    last_column = 0
    for row in range(rows):
        last_column = max(last_column, column_of(tables, start + _SUMS + REALS * row, 0xFFFFFF))
    for part in range(0, _SUMS, REALS):
        store(tables, start + part, REALS, full(np.float32(0)))
    limits = tables.view(np.uint8)
    for column in range(last_column):
        for row in range(rows):
            limit = int(tables[np.uint64(start + _SUMS + REALS * row + column)] * np.float32(256))
            limits[np.uint64(4 * start + ENTRIES * column + row)] = min(limit, 255)
    tables[start + _LAST_COLUMN] = last_column


@inline
def column_of(tables: Array, row_start: int, ball: int | np.int64) -> int:
    fraction = np.float32(np.int32(ball)) * np.float32(2.0**-24)
    return int(count_at_most(load(tables, row_start, REALS), fraction))


@inline
def choose(tables: Array, start: int, rows: Tile, lanes: int, key: Key, spare: Array) -> Tile:
    """A random column for each of the first `lanes` of a tile of rows. `spare` has three tiles of bytes."""
    balls = bytes_of(
        (draw(key, 0), draw(key, 1), draw(key, 2), draw(key, 3)),
        (draw(key, 4), draw(key, 5), draw(key, 6), draw(key, 7)),
    )
    columns = undecided = full(0)
    for column in range(np.int32(tables[np.uint64(start + _LAST_COLUMN)])):
        limits = look_up(tables, start + column * _FLOATS_PER_COLUMN, rows)
        columns, undecided = columns - (limits < balls), undecided | (limits == balls)
    store(spare, 0, TILE, columns)
    store(spare, TILE, TILE, rows)
    store(spare, 2 * TILE, TILE, balls)
    left = nonzero(undecided) & first_lanes(lanes)
    while left:
        lane, left = lowest_bit(left), left & left - np.uint64(1)
        ball = np.int64(spare[np.uint64(2 * TILE + lane)]) << 16 | np.int64(draw(key, 8 + lane)) & 0xFFFF
        spare[np.uint64(lane)] = column_of(
            tables, start + _SUMS + REALS * spare[np.uint64(TILE + lane)], ball
        )
    return load(spare, 0, TILE)
