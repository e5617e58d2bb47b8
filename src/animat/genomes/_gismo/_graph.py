"""The genome of GISMO: a network whose topology changes by smooth mutation."""

import functools
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from animat.errors import InputError, SettingsError
from animat.genomes._creep import Creeping
from animat.genomes._encoding import BY_RATE, Coding, Genomes
from animat.genomes._gismo import _operators
from animat.genomes._gismo._editing import APPLIED, Limits
from animat.genomes.rows import (
    BIAS,
    COLUMNS,
    FLAG,
    GATE,
    KIND,
    PRODUCT,
    SOURCE,
    TARGET,
    TIME_CONSTANT,
    VALUE,
    WEIGHT,
    codes_of,
)
from animat.kernels import Array
from animat.kernels.streams import draws, uniforms
from animat.settings import Settings

_LINKS_PER_NODE = 64

_RATE: Any = Field(None, ge=0, le=1_000)


class Rates(Settings):
    """The mean number of tries at each operator in a birth. [GISMO](gismo.md#operators) has the defaults."""

    creep: float | None = _RATE
    """One parameter changes a little."""
    large: float | None = _RATE
    """One parameter is drawn anew."""
    add_link: float | None = _RATE
    """A link is added at weight zero."""
    flag: float | None = _RATE
    """A link's flag is set or cleared. A flagged weight only shrinks, and goes when it crosses zero."""
    add_function: float | None = _RATE
    """A fast node in its linear range takes the place of a link."""
    add_parameter: float | None = _RATE
    """A node is added whose output is constant, and adds nothing."""
    duplicate: float | None = _RATE
    """A node is copied, and the two share its outputs."""
    remove_function: float | None = _RATE
    """Links take the place of a fast node with one input."""
    remove_parameter: float | None = _RATE
    """A node that adds next to nothing goes."""
    merge: float | None = _RATE
    """Two nodes that are nearly alike become one."""
    remove_silent: float | None = _RATE
    """A node with no outputs goes."""
    abrupt_link: float | None = _RATE
    """A link is added at a random weight."""
    abrupt_node: float | None = _RATE
    """A node splits a link as in NEAT, with 1 as the weight in and the old weight out."""
    abrupt_unlink: float | None = _RATE
    """Any link goes."""
    abrupt_removal: float | None = _RATE
    """Any hidden node goes."""


OPERATORS = (*Rates.model_fields, "fade")
"""In the order of their numbers. `fade` is a flagged weight's going."""

_OF_PARAMETERS = {"creep": 2.0, "large": 0.1}
# Links and nodes are added as often in both.
_DEFAULT_RATES = {
    "smooth": {
        **{"add_link": 0.3, "flag": 0.1},
        **dict.fromkeys(("add_function", "add_parameter", "duplicate"), 0.02),
        **dict.fromkeys(("remove_function", "remove_parameter", "merge", "remove_silent"), 0.03),
    },
    "abrupt": {"abrupt_link": 0.3, "abrupt_node": 0.06, "abrupt_unlink": 0.1, "abrupt_removal": 0.03},
}
_NEUTRAL_BY_DESIGN = "add_link", "flag", "add_parameter", "duplicate", "remove_silent"


class Graph(Creeping, Coding):
    """Neurons and links come and go. A founder has only the actions' neurons, with every link into them."""

    kind: Literal["graph"] = "graph"
    operators: Literal["smooth", "abrupt"] = "smooth"
    """Which operators on the topology have rates by default."""
    rates: Rates = Field(default_factory=Rates)
    tolerance: float = Field(0.25, ge=0)
    """The most that a smooth removal may change the input of the other neurons."""

    @model_validator(mode="after")
    def _check_rates(self) -> Self:
        if not self.all_rates.any():
            raise SettingsError(("rates",), "they are all 0, so nothing could change. Raise one.")
        return self

    @property
    def all_rates(self) -> Array:
        given = _OF_PARAMETERS | _DEFAULT_RATES[self.operators] | self.rates.model_dump(exclude_none=True)
        return np.array([given.get(name, 0.0) for name in Rates.model_fields])

    def encoding(self, space: "Space") -> "GraphEncoding":
        nodes = space.sensors + space.actions + space.hidden
        links = min(_LINKS_PER_NODE * nodes, nodes ** (3 if space.gated else 2))
        limits = Limits(
            first_neuron=space.sensors,
            first_hidden=space.sensors + space.actions,
            nodes=nodes,
            kinds=3 if space.gated else 1,
            rows=2 * nodes + max(links, nodes * space.actions),
            weight=space.weight,
            bias=space.bias,
            fastest=space.time_constants[0],
            slowest=space.time_constants[1],
            tolerance=self.tolerance,
        )
        return GraphEncoding(limits, self.all_rates, self.creep_range, space.poised)


class Space(NamedTuple):
    """The networks that a brain allows: at most `hidden` nodes, and products and gates if it is `gated`."""

    sensors: int
    actions: int
    hidden: int
    gated: bool
    weight: float
    bias: float
    time_constants: tuple[float, float]
    poised: bool


@dataclass(frozen=True)
class GraphEncoding:
    """A genome is `rows`, flat. After the network's come those that count what its own birth applied."""

    limits: Limits
    rates: Array
    creep: tuple[float, float]
    poised: bool

    operators = OPERATORS
    neutral_by_design = np.isin(OPERATORS, _NEUTRAL_BY_DESIGN)

    @property
    def longest(self) -> int:
        return COLUMNS * self.limits.rows

    @property
    def working_bytes(self) -> int:
        return 4 * self.longest

    def random(self, keys: Array) -> Genomes:
        limits, rows = self.limits, np.tile(self._founder, (len(keys), 1, 1))
        luck, kinds = uniforms(keys, len(self._founder)), self._founder[:, KIND]
        signed = (2 * luck - 1) * np.where(kinds == BIAS, limits.bias * (not self.poised), limits.weight)
        times = limits.fastest * (limits.slowest / limits.fastest) ** luck
        rows[..., VALUE] = np.where(kinds == TIME_CONSTANT, times, signed)
        return Genomes(rows.reshape(-1), np.arange(len(keys) + 1) * self._founder.size)

    def mutate(self, genomes: Genomes, parents: Array, keys: Array, counts: Array = BY_RATE) -> Genomes:
        rows, starts = genomes.values.reshape(-1, COLUMNS), genomes.starts // COLUMNS
        return Genomes(
            *_operators.mutate(rows, starts, parents, keys, counts, self.rates, self.creep, self.limits)
        )

    def cross(self, genomes: Genomes, parents: Array, mates: Array, keys: Array) -> Genomes:
        """The first parent's network, in which each parameter that both have comes from either."""
        children, others = genomes.take(parents), genomes.take(mates)
        (owners, rows), (other_owners, other_rows) = _with_owners(children), _with_owners(others)
        codes = codes_of(rows)
        _, own, theirs = np.intersect1d(
            owners << 32 | codes, other_owners << 32 | codes_of(other_rows), return_indices=True
        )
        heads = draws(keys[owners[own]], codes[own, None])[:, 0] & np.uint64(1) == 1
        rows[own[heads], VALUE:] = other_rows[theirs[heads], VALUE:]
        return children

    def network_rows(self, genomes: Genomes) -> tuple[Array, Array]:
        """The genome that each row belongs to, and the rows."""
        owners, rows = _with_owners(genomes)
        kept = rows[:, KIND] != APPLIED
        return owners[kept], rows[kept]

    def applied(self, genomes: Genomes) -> Array:
        owners, rows = _with_owners(genomes)
        counts, noted = np.zeros((len(genomes), len(OPERATORS)), np.int64), rows[:, KIND] == APPLIED
        counts[owners[noted], rows[noted, SOURCE].astype(np.int64)] = rows[noted, VALUE]
        return counts

    def read(self, genome: Any) -> Array:
        rows, limits = np.asarray(genome), self.limits
        if rows.dtype.kind not in "iuf" or rows.size % COLUMNS or not np.isfinite(rows).all():
            raise InputError(
                f"genome: got {rows.dtype} values of shape {rows.shape}. Pass rows of {COLUMNS} numbers."
            )
        rows = rows.astype(float).reshape(-1, COLUMNS)
        rows = rows[rows[:, KIND] != APPLIED]
        target, kind, source, other, value, _ = rows.T
        neurons, is_link = target[kind == BIAS], kind >= WEIGHT
        nodes = [*range(limits.first_neuron), *neurons]
        valid = (
            np.isin(kind, [BIAS, TIME_CONSTANT, WEIGHT, PRODUCT, GATE][: 2 + limits.kinds])
            & np.isin(target, range(limits.first_neuron, limits.nodes))
            & np.isin(target, neurons)
            & np.isin(target, target[kind == TIME_CONSTANT])
            & np.where(is_link, np.isin(source, nodes), source == 0)
            & np.where(kind == PRODUCT, np.isin(other, nodes) & (source <= other), other == 0)
            & np.where(kind == TIME_CONSTANT, value == value.clip(limits.fastest, limits.slowest), True)
            & (abs(value) <= np.select([is_link, kind == BIAS], [limits.weight, limits.bias], np.inf))
            & np.isin(rows[:, FLAG], (0, 1))
        )
        if not valid.all():
            raise InputError(
                f"genome: row {valid.argmin()} is {rows[valid.argmin()].tolist()}, which this brain cannot "
                "have. Keep each value in its range, and give every neuron a bias and a time constant."
            )
        codes, order = np.unique(codes_of(rows), return_index=True)
        if not len(codes) == len(rows) <= limits.rows or set(self._founder[:, TARGET]) - set(neurons):
            raise InputError(
                "genome: give a neuron for each action, each parameter once, and at most "
                f"{limits.rows:,} rows."
            )
        return np.ravel(rows[order])

    @functools.cached_property
    def _founder(self) -> Array:
        first, stop = self.limits.first_neuron, self.limits.first_hidden
        parts = [(BIAS, 0), (TIME_CONSTANT, 0), *((WEIGHT, source) for source in range(stop))]
        return np.array([(target, *part, 0, 0, 0) for target in range(first, stop) for part in parts], float)


def _with_owners(genomes: Genomes) -> tuple[Array, Array]:
    return np.arange(len(genomes)).repeat(genomes.lengths // COLUMNS), genomes.values.reshape(-1, COLUMNS)
