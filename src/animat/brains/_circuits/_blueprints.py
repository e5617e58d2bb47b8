"""Fixed topologies: which parameters a network has, and which of them share one number of the genome."""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from animat.errors import SettingsError
from animat.genomes.rows import BIAS, GAIN, GATE, PRODUCT, TIME_CONSTANT, WEIGHT
from animat.kernels import Array

Wiring = Literal["full", "layered", "legs"]

LEGS = 6
FIXED = -1

_MAX_PARAMETERS = 1_000_000

Row = tuple[int, int, int, int]


class Blueprint(NamedTuple):
    """
    Attributes:
        rows: The target, kind, source and other of each parameter, in order.
        numbers: The number of the genome that each row takes. One that is `FIXED` has the value 1.
    """

    rows: Array
    numbers: Array
    neurons: int

    @property
    def length(self) -> int:
        return int(self.numbers.max()) + 1


class _Topology(NamedTuple):
    """The nodes that feed each neuron, and a name that is equal for the rows that share a number."""

    sources: dict[int, list[int]]
    name: Callable[[Row], Hashable]


@functools.lru_cache(maxsize=32)
def blueprint(
    wiring: Wiring, mirrored: bool, gated: bool, sensors: int, actions: int, hidden: int
) -> Blueprint:
    groups = list(
        itertools.pairwise(np.cumsum([0, sensors, actions, hidden, sensors * (wiring == "layered")]))
    )
    nodes = [list(range(*group)) for group in groups]
    topology = {"full": _full, "layered": _layered, "legs": _legs}[wiring](*nodes)
    image = {node: group[-1 - place] for group in nodes for place, node in enumerate(group)}

    def name(row: Row) -> Hashable:
        target, kind, source, other = row
        if not mirrored or target in nodes[-1]:
            return topology.name(row)
        pair = (
            sorted((image[source], image[other]))
            if kind == PRODUCT
            else (image[source] * (kind >= WEIGHT), 0)
        )
        return min(row, (image[target], kind, *pair))

    rows = sorted(itertools.islice(_rows(topology, gated, sensors, nodes[-1]), _MAX_PARAMETERS + 1))
    if len(rows) > _MAX_PARAMETERS:
        problem = f'this makes over {_MAX_PARAMETERS:,} parameters. Use fewer, or genome.kind = "graph".'
        raise SettingsError(("hidden",), problem)
    numbers: dict[Hashable, int] = {}
    is_fixed = [kind == (WEIGHT if target in nodes[-1] else GAIN) for target, kind, *_ in rows]
    taken = [
        FIXED if fixed else numbers.setdefault(name(row), len(numbers))
        for row, fixed in zip(rows, is_fixed, strict=True)
    ]
    return Blueprint(np.array(rows), np.array(taken), len(topology.sources))


def _rows(topology: _Topology, gated: bool, sensors: int, sensory: list[int]) -> Iterator[Row]:
    for target, sources in topology.sources.items():
        yield from ((target, kind, 0, 0) for kind in (BIAS, TIME_CONSTANT, GAIN))
        yield from ((target, WEIGHT, source, 0) for source in sources)
        if gated and target not in sensory:
            yield from ((target, GATE, source, 0) for source in sources)
            neurons = sorted(source for source in sources if source >= sensors)
            yield from (
                (target, PRODUCT, *pair) for pair in itertools.combinations_with_replacement(neurons, 2)
            )


def _full(sensors: list[int], motor: list[int], hidden: list[int], _: list[int]) -> _Topology:
    return _Topology(dict.fromkeys(motor + hidden, sensors + motor + hidden), lambda row: row)


def _layered(sensors: list[int], motor: list[int], hidden: list[int], sensory: list[int]) -> _Topology:
    """All the sensory neurons are alike."""
    if not hidden:
        raise SettingsError(("hidden",), "with none, no layer leads to the actions. Give at least 1.")
    sources = dict.fromkeys(motor, hidden) | dict.fromkeys(hidden, hidden + sensory)
    sources |= {neuron: [sensor] for neuron, sensor in zip(sensory, sensors, strict=True)}
    return _Topology(sources, lambda row: row[1] if row[0] in sensory else row)


def _legs(sensors: list[int], motor: list[int], hidden: list[int], _: list[int]) -> _Topology:
    """The legs of one side, front to rear, and then those of the other."""
    if any(len(group) % LEGS for group in (sensors, motor, hidden)):
        raise SettingsError(
            ("wiring",),
            f"{len(sensors)} sensors, {len(motor)} actions and {len(hidden)} hidden nodes cannot all be "
            f"shared among {LEGS} legs. For the hexapod, set hidden = 12.",
        )
    leg, role = {}, {}
    for number, group in enumerate((sensors, motor, hidden)):
        for place, node in enumerate(group):
            leg[node], part = divmod(place, len(group) // LEGS)
            role[node] = number, part

    def relation(source: int, target: int) -> str:
        (side, position), (own_side, own_position) = divmod(leg[source], 3), divmod(leg[target], 3)
        named = {(True, 0): "own", (False, 0): "opposite", (True, 1): "adjacent"}
        found = named.get((side == own_side, abs(position - own_position)), "")
        return found if found == "own" or role[source] == role[target] else ""

    def name(row: Row) -> Hashable:
        target, kind, *ends = row
        used = ends[: (kind >= WEIGHT) + (kind == PRODUCT)]
        return role[target], kind, *sorted((role[node], relation(node, target)) for node in used)

    return _Topology(
        {target: [node for node in leg if relation(node, target)] for target in motor + hidden}, name
    )
