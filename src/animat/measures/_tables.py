"""The measures on a user's own tables of samples by variables."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from animat.errors import InputError
from animat.kernels import Array, pack
from animat.measures._binarizing import cut_at_medians
from animat.measures._catalogue import CATALOGUE
from animat.measures._counting import ALL_ALIVE
from animat.measures._states import States, Widths

Binarize = Literal["median", "sign"] | None
Table = ArrayLike | Mapping[str, Any]


class Smearedness(NamedTuple):
    """How far nodes mix concepts (`Sn`), and how far concepts spread over nodes (`Sc`), in bits."""

    Sn: float
    Sc: float


class Summary(NamedTuple):
    """The measures that results report, in bits, and the number of samples that they come from."""

    R: float
    R_floor: float
    Sn: float
    Sc: float
    samples: int


def entropy(samples: Table, *, binarize: Binarize = None) -> float:
    """The joint entropy of the variables, in bits. The arguments are as in `representation`."""
    return float(_states(binarize, sensors=None, world=None, samples=samples).memory_entropy()[0])


def representation(
    world: Table, memory: Table, sensors: Table | None = None, *, binarize: Binarize = None
) -> float:
    """R = I(world; memory | sensors): what memory knows of the world beyond what the sensors show, in bits.

    Args:
        world, memory, sensors: Each is samples by variables, one variable as a flat list, or such lists by
            name. Values are labels: whole numbers, booleans or words. Without sensors, R is
            I(world; memory).
        binarize: How to cut a variable that has fractional values; the others stay labels. `"sign"` is 1
            above zero. `"median"` cuts at the median, and ties go to the side that evens the split.

    Raises:
        InputError: If the tables differ in length, a value is missing, or fractional values have no rule.
    """
    return float(_states(binarize, sensors=sensors, world=world, memory=memory).representation()[0])


def representation_floor(
    world: Table, memory: Table, sensors: Table | None = None, *, binarize: Binarize = None
) -> float:
    """The R that this memory would score by chance alone. The arguments are as in `representation`.

    It is the exact mean of R over all shuffles of the world among samples with the same sensors.
    """
    return float(_states(binarize, sensors=sensors, world=world, memory=memory).representation_floor()[0])


def node_concept_matrix(
    world: Table, memory: Table, sensors: Table | None = None, *, binarize: Binarize = None
) -> Array:
    """R between each memory variable and each world variable, `[node, concept]`."""
    matrix: Array = _states(binarize, sensors=sensors, world=world, memory=memory).node_concept_matrix[0]
    return matrix


def smearedness(
    world: Table, memory: Table, sensors: Table | None = None, *, binarize: Binarize = None
) -> Smearedness:
    """Sn and Sc (dissertation, eqs. 1.3 and 1.2). The arguments are as in `representation`."""
    states = _states(binarize, sensors=sensors, world=world, memory=memory)
    return Smearedness(float(states.node_smearedness()[0]), float(states.concept_smearedness()[0]))


def summary(
    world: Table, memory: Table, sensors: Table | None = None, *, binarize: Binarize = None
) -> Summary:
    """R, its floor and smearedness from one count. The arguments are as in `representation`."""
    states = _states(binarize, sensors=sensors, world=world, memory=memory)
    figures = (float(CATALOGUE[name].of(states)[0]) for name in Summary._fields[:-1])
    return Summary._make([*figures, int(states.samples)])


def _states(binarize: Binarize, **given: Table | None) -> States:
    if binarize not in (None, "median", "sign"):
        raise InputError(f'binarize: {binarize!r} is not known. Pass "median" or "sign".')
    tables, lengths = {}, {}
    for name, table in given.items():
        if table is not None:
            tables[name], lengths[name] = _as_variables(name, table)
    if len(samples := set().union(*lengths.values())) != 1:
        found = ", ".join(
            f"{name} has {' or '.join(map(str, own)) or 'none'}" for name, own in lengths.items()
        )
        raise InputError(f"The numbers of samples differ: {found}. Pass one row for each sample.")
    count = samples.pop()
    planes, widths = zip(
        *(_encode(name, tables.get(name, {}), count, binarize) for name in given), strict=True
    )
    return States(np.concatenate(planes)[None, :, None, :], *widths)


def _as_variables(name: str, table: Table) -> tuple[dict[str, Array], set[int]]:
    """Each variable by how a message names it, and their lengths."""
    if isinstance(table, Mapping):
        named = {f'"{key}"': _as_array(f'{name}, "{key}"', values, 1) for key, values in table.items()}
        return named, set(map(len, named.values()))
    array = _as_array(name, table, 2)
    return {f"variable {index}": values for index, values in enumerate(np.atleast_2d(array.T))}, {len(array)}


def _as_array(name: str, table: ArrayLike, most_axes: int) -> Array:
    expected = (
        f"Pass {'samples by variables' if most_axes == 2 else 'a flat list'}, with at least one sample."
    )
    try:
        array = np.asarray(table)
    except ValueError:
        raise InputError(f"{name}: the rows differ in length. {expected}") from None
    if not 1 <= array.ndim <= most_axes or len(array) == 0:
        raise InputError(f"{name}: got shape {array.shape}. {expected}")
    return array


def _encode(
    name: str, variables: Mapping[str, Array], samples: int, binarize: Binarize
) -> tuple[Array, Widths]:
    """The labels as packed bits, `[plane, sample]`, and the number of bits of each variable."""
    bits, widths = [], []
    for place, variable in variables.items():
        labels = _labels(f"{name}, {place}", np.ascontiguousarray(variable), binarize)
        widths.append(int(labels.max()).bit_length())
        bits += [(labels >> bit & 1).astype(np.uint8) for bit in range(widths[-1])]
    return pack(np.array(bits, np.uint8).reshape(len(bits), samples)), tuple(widths)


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
                    'Pass binarize="median" or "sign" (--binarize on the command line), or bin it yourself.'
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
