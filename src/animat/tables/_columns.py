"""The way in to a table's values. Every worker imports this, so Polars waits until a table is read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from animat.tables._header import Header

Column = NDArray[np.float64] | NDArray[np.str_]


def read_columns(header: Header, positions: Sequence[int]) -> list[Column]:
    """Each column as floats, or as words if it holds no number. Rows that are wholly empty are skipped.

    Raises:
        InputError: If a value is missing, a row is too long, or a column mixes words and numbers.
    """
    from animat.tables._values import read

    return read(header, positions)
