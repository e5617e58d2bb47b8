"""Editing one network inside a kernel.

A draft is `rows`, in any order, after a first row that holds where they end.
"""

from typing import NamedTuple

from animat.genomes.rows import (
    BIAS,
    COLUMNS,
    FLAG,
    GATE,
    KIND,
    OTHER,
    PRODUCT,
    SOURCE,
    TARGET,
    VALUE,
    WEIGHT,
    code_at,
)
from animat.kernels import Array, apart

APPLIED = GATE + 1
"""The kind of a row that counts how often the operator `SOURCE` was applied at a genome's birth."""

NONE = -1


class Limits(NamedTuple):
    """`kinds` is how many kinds of link there are, and `fastest` and `slowest` bound the time constants."""

    first_neuron: int
    first_hidden: int
    nodes: int
    kinds: int
    rows: int
    weight: float
    bias: float
    fastest: float
    slowest: float
    tolerance: float


@apart
def end(draft: Array) -> int:
    return int(draft[0, 0])


@apart
def find(draft: Array, target: float, kind: float, source: float, other: float) -> int:
    if kind == PRODUCT and other < source:
        source, other = other, source
    for row in range(1, end(draft)):
        if (
            draft[row, TARGET] == target
            and draft[row, KIND] == kind
            and draft[row, SOURCE] == source
            and draft[row, OTHER] == other
        ):
            return row
    return NONE


@apart
def own(draft: Array, node: float, kind: float) -> float:
    """A neuron's bias or time constant."""
    return float(draft[find(draft, node, kind, 0.0, 0.0), VALUE])


@apart
def add(draft: Array, target: float, kind: float, source: float, other: float, value: float) -> None:
    """Add to a parameter, which is made, unflagged, if there is none."""
    row = find(draft, target, kind, source, other)
    if row == NONE:
        if kind == PRODUCT and other < source:
            source, other = other, source
        row = end(draft)
        draft[row, TARGET] = target
        draft[row, KIND] = kind
        draft[row, SOURCE] = source
        draft[row, OTHER] = other
        draft[row, VALUE] = draft[row, FLAG] = 0
        draft[0, 0] += 1
    draft[row, VALUE] += value


@apart
def copy_row(target: Array, to: int, source: Array, row: int) -> None:
    for column in range(COLUMNS):
        target[to, column] = source[row, column]


@apart
def remove(draft: Array, row: int) -> None:
    """The last row takes its place."""
    draft[0, 0] -= 1
    copy_row(draft, row, draft, end(draft))


@apart
def reads(draft: Array, row: int, node: float) -> bool:
    kind = draft[row, KIND]
    return bool(
        (kind >= WEIGHT and draft[row, SOURCE] == node) or (kind == PRODUCT and draft[row, OTHER] == node)
    )


@apart
def renamed(draft: Array, row: int, old: float, new: float) -> tuple[float, float]:
    """A row's source and other, with one node in place of another."""
    source, other, kind = draft[row, SOURCE], draft[row, OTHER], draft[row, KIND]
    return (
        new if kind >= WEIGHT and source == old else source,
        new if kind == PRODUCT and other == old else other,
    )


@apart
def remove_node(draft: Array, node: float) -> None:
    for row in range(end(draft) - 1, 0, -1):
        if draft[row, TARGET] == node or reads(draft, row, node):
            remove(draft, row)


@apart
def influence(draft: Array, node: float) -> float:
    """The sum of the sizes of the weights that carry a node to others."""
    total = 0.0
    for row in range(1, end(draft)):
        total += abs(draft[row, VALUE]) * (reads(draft, row, node) and draft[row, TARGET] != node)
    return total


@apart
def drive(draft: Array, node: float) -> float:
    """The most that a node's input can be, while no source is beyond 1."""
    total = 0.0
    for row in range(1, end(draft)):
        if draft[row, TARGET] == node and WEIGHT <= draft[row, KIND] <= PRODUCT:
            total += abs(draft[row, VALUE])
    return total


@apart
def has_node(draft: Array, node: float) -> bool:
    return find(draft, node, float(BIAS), 0.0, 0.0) != NONE


@apart
def sort(draft: Array) -> None:
    """By insertion, as few rows are out of place. The row after the last is used."""
    spare = end(draft)
    for row in range(2, spare):
        code, place = code_at(draft, row), row
        copy_row(draft, spare, draft, row)
        while place > 1 and code_at(draft, place - 1) > code:
            copy_row(draft, place, draft, place - 1)
            place -= 1
        copy_row(draft, place, draft, spare)
