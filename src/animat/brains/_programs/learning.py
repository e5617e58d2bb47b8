"""The instruction whose table learns from feedback.

After its rows, such a table has one more tile, which holds its rules and its last choices.
"""

import numpy as np

from animat.brains._draws import column_of
from animat.kernels import Array, apart, inline
from animat.kernels.streams import Key, draw, uniform
from animat.kernels.tiles import REALS, load, store, where

MAX_REMEMBERED = 3

# In the last tile. The first two are pairs, for reward and for punishment; choices go newest first.
DEPTHS, LEVELS = 0, 2
_CHOICES = LEVELS + 2 * MAX_REMEMBERED
_CHOICES_MADE = _CHOICES + MAX_REMEMBERED

_FLOOR = 0.001
_COLUMNS = np.arange(REALS, dtype=np.float32)


@apart
def learn_and_choose(
    tables: Array,
    start: int,
    size: int,
    values: Array,
    rows: int,
    feedback: int,
    result: int,
    lanes: int,
    key: Key,
) -> None:
    """For each lane of `values` from `rows`, put a random column of that row of its table at `result`.

    Each lane has its own table of `size` floats, which first takes its feedback.
    """
    for lane in range(lanes):
        table, own = start + lane * size, np.uint64(result + lane)
        rules = np.uint64(table + size - REALS)
        signals = np.int32(values[np.uint64(feedback + lane)])
        luck = draw(key, lane)
        if signals:
            _learn(tables, table, rules, signals, luck)
        row = REALS * int(np.int32(values[np.uint64(rows + lane)]))
        values[own] = column_of(tables, table + row, np.int64(luck >> np.uint64(40)))
        for age in range(MAX_REMEMBERED - 1, 0, -1):
            tables[rules + np.uint64(_CHOICES + age)] = tables[rules + np.uint64(_CHOICES + age - 1)]
        tables[rules + np.uint64(_CHOICES)] = np.float32(row) + values[own]
        tables[rules + np.uint64(_CHOICES_MADE)] += np.float32(1)


@inline
def _learn(tables: Array, start: int, rules: np.uint64, signals: np.int32, key: Key) -> None:
    """Bit 0 of `signals` is reward, and bit 1 punishment."""
    changed = 0
    for signal in range(2):
        depth = min(tables[rules + np.uint64(_CHOICES_MADE)], tables[rules + np.uint64(DEPTHS + signal)])
        for age in range(int(depth) * (signals >> signal & 1)):
            slot, choice = MAX_REMEMBERED * signal + age, int(tables[rules + np.uint64(_CHOICES + age)])
            change = uniform(draw(key, slot)) * tables[rules + np.uint64(LEVELS + slot)]
            entry, column = start + choice, choice & (REALS - 1)
            if signal:
                before = tables[np.uint64(entry - 1)] if column else 0.0
                change = max(-change, _FLOOR - (tables[np.uint64(entry)] - before))
            sums = load(tables, entry - column, REALS)
            store(
                tables, entry - column, REALS, where(load(_COLUMNS, 0, REALS) < column, sums, sums + change)
            )
            changed = max(changed, age + 1)
    for age in range(changed):
        first = start + (int(tables[rules + np.uint64(_CHOICES + age)]) & -REALS)
        store(tables, first, REALS, load(tables, first, REALS) / tables[np.uint64(first + REALS - 1)])
