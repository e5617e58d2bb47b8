"""The instructions that draw from a table, and the one that also changes it.

A row of a table is one tile: the running sums of its probabilities, then ones. A table that learns ends
with one more tile, which holds its rules and its last choices.
"""

import numpy as np

from animat.kernels import Array, apart, inline
from animat.kernels.maths import count_at_most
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
def choose(tables: Array, start: int, values: Array, rows: int, result: int, lanes: int, key: Key) -> None:
    """For each lane of `values` from `rows`, put a random column of that row of a table at `result`."""
    _fractions(values, result, lanes, key)
    for lane in range(lanes):
        row, own = start + REALS * np.int32(values[np.uint64(rows + lane)]), np.uint64(result + lane)
        values[own] = count_at_most(load(tables, row, REALS), values[own])


@inline
def _fractions(values: Array, start: int, lanes: int, key: Key) -> None:
    """Two from each draw, of 24 bits: a longer fraction could round up to 1. `lanes` is made even."""
    for pair in range((lanes + 1) // 2):
        bits = draw(key, pair)
        values[np.uint64(start + 2 * pair)] = np.int32(bits >> np.uint64(40))
        values[np.uint64(start + 2 * pair + 1)] = np.int32(bits & np.uint64(0xFFFFFF))
    for part in range(start, start + lanes, REALS):
        store(values, part, REALS, load(values, part, REALS) * 2.0**-24)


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
    """As `choose`, where each lane has its own table of `size` floats, which first takes its feedback."""
    _fractions(values, result, lanes, draw(key, 0))
    for lane in range(lanes):
        table, own = start + lane * size, np.uint64(result + lane)
        rules = np.uint64(table + size - REALS)
        signals = np.int32(values[np.uint64(feedback + lane)])
        if signals:
            _learn(tables, table, rules, signals, draw(key, 1 + lane))
        row = REALS * np.int32(values[np.uint64(rows + lane)])
        values[own] = count_at_most(load(tables, table + row, REALS), values[own])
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
