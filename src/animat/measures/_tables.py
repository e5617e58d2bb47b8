"""The measures on a user's own tables of samples by variables."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from animat.errors import InputError
from animat.kernels import Array, pack
from animat.measures._binarizing import cut_at_medians
from animat.measures._counting import ALL_ALIVE
from animat.measures._states import States, Widths

Binarize = Literal["median", "sign"] | None


class Smearedness(NamedTuple):
    """How far nodes mix concepts (`Sn`), and how far concepts spread over nodes (`Sc`), in bits."""

    Sn: float
    Sc: float


def entropy(samples: ArrayLike, *, binarize: Binarize = None) -> float:
    """The joint entropy of the variables, in bits. The arguments are as in `representation`."""
    return float(_states(binarize, sensors=None, world=None, samples=samples).memory_entropy()[0])


def representation(
    world: ArrayLike, memory: ArrayLike, sensors: ArrayLike | None = None, *, binarize: Binarize = None
) -> float:
    """R = I(world; memory | sensors): what memory knows of the world beyond what the sensors show, in bits.

    Args:
        world, memory, sensors: Each is samples by variables, or one variable as a flat list. Values are
            labels: whole numbers, booleans or words. Without sensors, R is I(world; memory).
        binarize: How to cut a variable that has fractional values; the others stay labels. `"sign"` is 1
            above zero. `"median"` cuts at the median, and ties go to the side that evens the split.

    Raises:
        InputError: If the tables differ in length, a value is missing, or fractional values have no rule.
    """
    return float(_states(binarize, sensors=sensors, world=world, memory=memory).representation()[0])


def representation_floor(
    world: ArrayLike, memory: ArrayLike, sensors: ArrayLike | None = None, *, binarize: Binarize = None
) -> float:
    """The R that this memory would score by chance alone. The arguments are as in `representation`.

    It is the exact mean of R over all shuffles of the world among samples with the same sensors.
    """
    return float(_states(binarize, sensors=sensors, world=world, memory=memory).representation_floor()[0])


def node_concept_matrix(
    world: ArrayLike, memory: ArrayLike, sensors: ArrayLike | None = None, *, binarize: Binarize = None
) -> Array:
    """R between each memory variable and each world variable, `[node, concept]`."""
    matrix: Array = _states(binarize, sensors=sensors, world=world, memory=memory).node_concept_matrix[0]
    return matrix


def smearedness(
    world: ArrayLike, memory: ArrayLike, sensors: ArrayLike | None = None, *, binarize: Binarize = None
) -> Smearedness:
    """Sn and Sc (dissertation, eqs. 1.3 and 1.2). The arguments are as in `representation`."""
    states = _states(binarize, sensors=sensors, world=world, memory=memory)
    return Smearedness(float(states.node_smearedness()[0]), float(states.concept_smearedness()[0]))


def _states(binarize: Binarize, **given: ArrayLike | None) -> States:
    if binarize not in (None, "median", "sign"):
        raise InputError(f'binarize: {binarize!r} is not known. Pass "median" or "sign".')
    tables = {name: _as_table(name, table) for name, table in given.items() if table is not None}
    lengths = {len(table) for table in tables.values()}
    if len(lengths) != 1:
        found = ", ".join(f"{name} has {len(table)}" for name, table in tables.items())
        raise InputError(f"The numbers of samples differ: {found}. Pass one row for each sample.")
    nothing = np.empty((lengths.pop(), 0))
    planes, widths = zip(*(_encode(name, tables.get(name, nothing), binarize) for name in given), strict=True)
    return States(np.concatenate(planes)[None, :, None, :], *widths)


def _as_table(name: str, table: ArrayLike) -> Array:
    expected = "Pass samples by variables, with at least one sample."
    try:
        array = np.asarray(table)
    except ValueError:
        raise InputError(f"{name}: the rows differ in length. {expected}") from None
    if array.ndim not in (1, 2) or len(array) == 0:
        raise InputError(f"{name}: got shape {array.shape}. {expected}")
    return array[:, None] if array.ndim == 1 else array


def _encode(name: str, table: Array, binarize: Binarize) -> tuple[Array, Widths]:
    """The table's labels as packed bits, `[plane, sample]`, and the number of bits of each variable."""
    bits, widths = [], []
    for index, variable in enumerate(table.T):
        labels = _labels(f"{name}, variable {index}", np.ascontiguousarray(variable), binarize)
        widths.append(int(labels.max()).bit_length())
        bits += [(labels >> bit & 1).astype(np.uint8) for bit in range(widths[-1])]
    return pack(np.array(bits, np.uint8).reshape(len(bits), len(table))), tuple(widths)


def _labels(place: str, values: Array, binarize: Binarize) -> Array:
    """Small whole numbers that are equal where the values are."""
    if values.dtype == object:
        _refuse_missing(place, np.array([value is None or value != value for value in values]))
        values = np.array(values.tolist())
    if values.dtype.kind == "f":
        _refuse_missing(place, ~np.isfinite(values))
        if len(fractional := values[values != np.rint(values)]):
            if binarize is None:
                raise InputError(
                    f"{place}: {fractional[0]:g} is not a whole number, so the variable is not discrete. "
                    'Pass binarize="median" or binarize="sign", or bin it yourself.'
                )
            values = values > 0 if binarize == "sign" else _above_median(values)
    if values.dtype.kind in "biuf" and values.min() >= 0 and values.max() <= 1:
        return values.astype(np.uint8)
    return np.unique(values, return_inverse=True)[1]


def _above_median(values: Array) -> Array:
    bits = np.empty((1, 1, 1, len(values)), np.uint8)
    cut_at_medians(values.astype(float).reshape(bits.shape), ALL_ALIVE, bits, 0)
    return bits.ravel()


def _refuse_missing(place: str, missing: Array) -> None:
    if missing.any():
        raise InputError(
            f"{place}: sample {np.argmax(missing)} is missing or not finite. "
            "Drop that sample from every table, or give it a label."
        )
