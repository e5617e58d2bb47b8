"""The operations of a program, and what they compute on a tile of cases."""

import numpy as np

from animat.kernels import inline, maths
from animat.kernels.maths import finite
from animat.kernels.tiles import Tile, where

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
    LOGIC,  # Bit 2 * (a > 0) + (b > 0) of c.
    ABSOLUTE,
    SIN,
    COS,
    TANH,
    EXP,
    LOG,  # 0 unless a is above 0.
) = range(27)


@inline
def as_constant(real: float) -> int:
    return int(np.int64(np.float32(real).view(np.int32)))


@inline
def as_real(constant: int) -> np.float32:
    return np.int32(constant).view(np.float32)


@inline
def apply(operation: int, a: Tile, b: Tile, constant: int) -> Tile:
    """The operations from `CONSTANT` on."""
    if operation == CONSTANT:
        return where(a, as_real(constant), as_real(constant))  # As many lanes as a has.
    if operation == ADD:
        return finite(a + b)
    if operation == SUBTRACT:
        return finite(a - b)
    if operation == MULTIPLY:
        return finite(a * b)
    if operation == DIVIDE:
        return finite(a / b)
    if operation == ADD_SCALED:
        return finite(maths.multiply_add(b, as_real(constant), a))
    if operation == MEAN:
        return a * 0.5 + b * 0.5
    if operation == MINIMUM:
        return maths.minimum(a, b)
    if operation == MAXIMUM:
        return maths.maximum(a, b)
    if operation == EQUAL:
        return a == b
    if operation == UNEQUAL:
        return 1 - (a == b)
    if operation == LESS:
        return a < b
    if operation == AT_MOST:
        return a <= b
    if operation == APPEND_BIT:
        return a + a + (b > 0)
    if operation == LOOK_UP:
        return maths.bit_at(constant, a)
    if operation == LOGIC:
        return maths.bit_at(constant, where(a > 0, 2, 0) + (b > 0))
    if operation == ABSOLUTE:
        return maths.absolute(a)
    if operation == SIN:
        return maths.sin(a)
    if operation == COS:
        return maths.cos(a)
    if operation == TANH:
        return maths.tanh(a)
    if operation == EXP:
        return finite(maths.exp(a))
    return maths.log(where(a > 0, a, 1))
