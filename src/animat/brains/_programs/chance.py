"""The instructions that draw from a table, and the one that also changes it.

A row of a table is one tile: the running sums of its probabilities, then ones. A table that learns ends
with one more tile, which holds its rules and its last choices.
"""

import numpy as np

from animat.kernels import Array, inline, jit
from animat.kernels.streams import Key, draw, uniform
from animat.kernels.tiles import REALS, bit_count, load, nonzero, store, where

MAX_REMEMBERED = 3

# In the last tile. The first two are pairs, for reward and for punishment; choices go newest first.
DEPTHS, LEVELS = 0, 2
_CHOICES = LEVELS + 2 * MAX_REMEMBERED
_CHOICES_MADE = _CHOICES + MAX_REMEMBERED

_FLOOR = 0.001


@inline
def choose(tables: Array, row_start: int, key: Key, case: int) -> int:
    # 24 bits, as a longer fraction could round up to 1.
    ball = np.float32(np.int32(draw(key, case) >> np.uint64(40))) * np.float32(2.0**-24)
    return int(bit_count(nonzero(load(tables, row_start, REALS) <= ball)))


@jit
def learn_and_choose(tables: Array, start: int, size: int, row: int, feedback: int, key: Key) -> int:
    """Bit 0 of `feedback` is reward and bit 1 punishment. The table takes `size` floats from `start`."""
    rules = start + size - REALS
    made = int(tables[rules + _CHOICES_MADE])
    changed = 0
    for signal in range(2):
        for age in range(min(made, int(tables[rules + DEPTHS + signal])) * (feedback >> signal & 1)):
            slot, choice = MAX_REMEMBERED * signal + age, int(tables[rules + _CHOICES + age])
            change = uniform(draw(key, 1 + slot)) * tables[rules + LEVELS + slot]
            column = choice % REALS
            if signal:
                before = tables[start + choice - 1] if column else 0.0
                change = max(-change, _FLOOR - (tables[start + choice] - before))
            first = start + choice - column
            sums = load(tables, first, REALS)
            store(tables, first, REALS, where(-1 << column, sums + change, sums))
            changed = max(changed, age + 1)
    for age in range(changed):
        first = start + int(tables[rules + _CHOICES + age]) // REALS * REALS
        store(tables, first, REALS, load(tables, first, REALS) / tables[first + REALS - 1])

    column = choose(tables, start + row * REALS, key, 0)
    for age in range(MAX_REMEMBERED - 1, 0, -1):
        tables[rules + _CHOICES + age] = tables[rules + _CHOICES + age - 1]
    tables[rules + _CHOICES] = row * REALS + column
    tables[rules + _CHOICES_MADE] = min(made + 1, MAX_REMEMBERED)
    return column
