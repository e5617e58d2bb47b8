"""Writing programs.

An instruction is a row of four 32-bit words: an operation, two operands and a constant. It gives one value,
and an operand is the number of an earlier value. A brain writes a *draft*, in which a value's number is its
row: 0 is zero, then come the nodes (sensors, actions, hidden), then what `emit` adds. `finish` keeps what
reaches a node, so two genomes that differ only in what does nothing give the same program.
"""

import numpy as np

from animat.brains._programs.operations import (
    ADD,
    CHOOSE,
    CONSTANT,
    KEEP,
    LEARN,
    LOGIC,
    RECALL,
    SENSE,
    apply,
    as_constant,
    as_real,
)
from animat.kernels import Array, apart, enlarged, inline, jit
from animat.kernels.maths import largest
from animat.kernels.tiles import REALS, full

ZERO = 0
COLUMNS = 4
ROWS_PER_TILE = REALS // COLUMNS

# A finished program's first row: its values, the floats that it learns in a case, and whether it draws.
VALUES, LEARNED, CHANCE = range(3)

# The first row of a draft holds its length, and where the rows for its nodes end.
_END, _FIRST = range(2)


@jit
def new_draft(sensors: int, written: int, starts: Array, rows_per_gene: int) -> Array:
    """Room for the genome with the most genes, where `starts` says where the genes of each begin."""
    genes = 0
    for genome in range(len(starts) - 1):
        genes = max(genes, starts[genome + 1] - starts[genome])
    draft = np.zeros((1 + sensors + 2 * written + genes * rows_per_gene, COLUMNS), np.int32)
    for node in range(sensors + written):
        draft[1 + node, 0] = SENSE if node < sensors else RECALL
        draft[1 + node, 3] = node if node < sensors else node - sensors
    draft[0, _END] = draft[0, _FIRST] = 1 + sensors + written
    return draft


@apart
def emit(draft: Array, operation: int, first: int, second: int, constant: int) -> int:
    """Add an instruction, and return the number of its value. A table's rows are left for the caller.

    What is known already is worked out now, which makes programs shorter and more of them equal.
    """
    if operation == ADD and ZERO in (first, second):
        return first + second
    if operation > CONSTANT and _is_known(draft, first) and _is_known(draft, second):
        known = apply(operation, full(_value(draft, first)), full(_value(draft, second)), constant)
        operation, first, second, constant = CONSTANT, ZERO, ZERO, as_constant(largest(known))
    if operation == CONSTANT and as_real(constant) == 0:
        return ZERO
    row = np.int64(draft[0, _END])
    draft[row, 0], draft[row, 1], draft[row, 2], draft[row, 3] = operation, first, second, constant
    draft[0, _END] = row + 1 + table_rows(operation, constant)
    return int(row)


@apart
def emit_logic(draft: Array, table: int, first: int, second: int) -> int:
    """One of the 16 Boolean functions, less an operand that is known or that it ignores."""
    if _is_known(draft, first):
        table = (table >> (2 if _value(draft, first) > 0 else 0) & 0b11) * 0b0101
    if _is_known(draft, second):
        table = (table >> (1 if _value(draft, second) > 0 else 0) & 0b0101) * 0b11
    first = ZERO if table >> 2 == table & 0b11 else first
    second = ZERO if table >> 1 & 0b0101 == table & 0b0101 else second
    return emit(draft, LOGIC, first, second, table)


@inline
def _is_known(draft: Array, value: int) -> bool:
    return bool(value == ZERO or draft[value, 0] == CONSTANT)


@inline
def _value(draft: Array, known: int) -> np.float32:
    return as_real(draft[known, 3])


@inline
def table_rows(operation: int, constant: int) -> int:
    return constant if operation in (CHOOSE, LEARN) else 0


@jit
def finish(draft: Array, results: Array, code: Array, start: int) -> tuple[Array, int]:
    """Write the program that gives each node its result into `code` at `start`, and clear the draft.

    Returns:
        The code, which may have moved, and where it now ends.
    """
    kept = draft[0, _END]
    for node, result in enumerate(results):
        if result != ZERO:
            emit(draft, KEEP, result, ZERO, node)
    rows = int(np.int64(draft[0, _END]))
    draft[0, _END] = draft[0, _FIRST]
    numbers = np.zeros(rows, np.int32)
    for row in range(rows - 1, 0, -1):
        if numbers[row] or row >= kept:
            numbers[row] = numbers[draft[row, 1]] = numbers[draft[row, 2]] = 1
    numbers[ZERO] = ZERO

    if start + rows * COLUMNS > len(code):
        code = enlarged(code, start, start + rows * COLUMNS)
    end, values, learned, chance = start + COLUMNS, 1, 0, False
    for row in range(1, rows):
        if numbers[row]:
            table = table_rows(draft[row, 0], draft[row, 3])
            for word in range((1 + table) * COLUMNS):
                code[end + word] = draft[row + word // COLUMNS, word % COLUMNS]
            code[end + 1], code[end + 2] = numbers[draft[row, 1]], numbers[draft[row, 2]]
            end += (1 + table) * COLUMNS
            numbers[row] = values
            values += 1
            learned += table * COLUMNS * (draft[row, 0] == LEARN)
            chance |= table > 0
    code[start + VALUES] = values
    code[start + LEARNED] = learned
    code[start + CHANCE] = chance
    code[start + 3] = 0
    return code, end
