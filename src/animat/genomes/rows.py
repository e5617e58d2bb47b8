"""A network of continuous-time neurons as rows, one for each parameter.

Nodes are numbered from 0: the sensors, the neurons of the actions, then the other neurons. A row's first
four columns say what it is, and rows are in the order of those.
"""

import numpy as np

from animat.kernels import Array, jit

TARGET, KIND, SOURCE, OTHER, VALUE, FLAG = range(6)
COLUMNS = 6

# The first three are a neuron's own. A weight adds its source to the target's input, a product adds its
# source times the other, and a gate adds its source to the logit of the target's rate.
BIAS, TIME_CONSTANT, GAIN, WEIGHT, PRODUCT, GATE = range(6)

NODE_BITS, KIND_BITS = 9, 3
MAX_NODES = 1 << NODE_BITS


def codes_of(rows: Array) -> Array:
    """A whole number for each row, which rises with the rows' order."""
    return np.asarray(rows[:, :VALUE].astype(np.int64) @ _PLACES)


_PLACES = 1 << np.array([2 * NODE_BITS + KIND_BITS, 2 * NODE_BITS, NODE_BITS, 0])


@jit
def code_at(rows: Array, row: int) -> int:
    code = 0
    for column in range(VALUE):
        code += int(rows[row, column]) * _PLACES[column]
    return code


@jit
def parts_of(code: int) -> tuple[int, int, int, int]:
    """The target, the kind, the source and the other."""
    node = MAX_NODES - 1
    return (
        code // _PLACES[TARGET],
        code // _PLACES[KIND] % (1 << KIND_BITS),
        code >> NODE_BITS & node,
        code & node,
    )
