"""Writing programs.

An instruction is a row of four 32-bit words: an operation, two operands and a constant. It gives one value,
and an operand is the number of an earlier value. A brain writes a *draft*, in which a value's number is its
row: 0 is zero, then come the nodes (sensors, actions, hidden), then what `emit` adds. `finish` keeps what
reaches a node, so two genomes that differ only in what does nothing give the same program.
"""

import numpy as np

from animat.kernels import Array, enlarged, jit
from animat.kernels.tiles import REALS

ZERO = 0
COLUMNS = 4
ROWS_PER_TILE = REALS // COLUMNS

# With operands a and b and the constant c. A result that is not finite, or a quotient by zero, is 0.
(
    SENSE,  # Sensor c.
    RECALL,  # Node c of those that the program writes: the actions, then the hidden nodes.
    KEEP,  # Write a to node c.
    CHOOSE,  # A random column of row a of the table in the c rows that follow.
    LEARN,  # The same, once the feedback b has changed this case's copy of the table.
    CONSTANT,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    ADD_SCALED,  # a + c * b
    MEAN,
    MINIMUM,
    MAXIMUM,
    EQUAL,
    UNEQUAL,
    LESS,
    AT_MOST,
    APPEND_BIT,  # 2 * a + (b > 0)
    LOOK_UP,  # Bit a of c.
    ABSOLUTE,
    SIN,
    COS,
    TANH,
    EXP,
    LOG,  # 0 unless a is above 0.
) = range(26)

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


@jit
def emit(draft: Array, operation: int, first: int, second: int, constant: int) -> int:
    """Add an instruction, and return the number of its value. A table's rows are left for the caller."""
    if operation == ADD and ZERO in (first, second):
        return first + second
    row = np.int64(draft[0, _END])
    draft[row, 0], draft[row, 1], draft[row, 2], draft[row, 3] = operation, first, second, constant
    draft[0, _END] = row + 1 + table_rows(operation, constant)
    return int(row)


@jit
def as_constant(real: float) -> int:
    return int(np.int64(np.float32(real).view(np.int32)))


@jit
def emit_logic(draft: Array, table: int, first: int, second: int) -> int:
    """One of the 16 Boolean functions: bit `2 * (first > 0) + (second > 0)` of the table."""
    row = emit(draft, APPEND_BIT, emit(draft, APPEND_BIT, ZERO, first, 0), second, 0)
    return emit(draft, LOOK_UP, row, ZERO, table)


@jit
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
    code[start + VALUES], code[start + LEARNED], code[start + CHANCE], code[start + 3] = (
        values,
        learned,
        chance,
        0,
    )
    return code, end
