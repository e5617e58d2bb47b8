"""R, its floor, smearedness and other information measures, for a batch of agents."""

import functools
from dataclasses import dataclass

import numpy as np

from animat.kernels import Array
from animat.measures._binary_nodes import as_lanes, node_sums
from animat.measures._counting import (
    ALL_ALIVE,
    WORD_BITS,
    Tally,
    n_log_n,
    sum_by_agent,
    tally_marginal,
    tally_samples,
)
from animat.measures._shuffles import expected_sum
from animat.measures._slots import blank_table

Widths = tuple[int, ...]


class States:
    """How often each agent was in each joint state of its sensors, its world and its memory.

    Args:
        planes: Bytes, `[step, plane, agent, case]`. Sensors, world and memory each start a new plane, and
            their variables follow each other from its lowest bit. Steps and cases are pooled.
        sensors, world, memory: The number of bits of each variable.
        alive: Which samples count, `[step, agent, case]`.
        irrelevant: The positions of the world's variables that R and smearedness leave out.
    """

    def __init__(
        self,
        planes: Array,
        sensors: Widths,
        world: Widths,
        memory: Widths,
        alive: Array = ALL_ALIVE,
        irrelevant: tuple[int, ...] = (),
    ) -> None:
        self._layout = _layout(sensors, world, memory, irrelevant)
        room = planes.shape[0] * planes.shape[3]
        self.samples, self._n_log_n = alive.sum(axis=(0, 2)) if len(alive) else room, n_log_n(room)
        self._tally = tally_samples(planes, alive, self._layout.offsets, self._layout.everything)
        self._sums = {self._layout.everything.tobytes(): self._sum(self._tally)}
        self._marginals: dict[bytes, Tally] = {}

    def memory_entropy(self) -> Array:
        """H(memory), for each agent."""
        return self._bits(self._n_log_n[self.samples] - self._marginal_sum(self._layout.memory))

    def representation(self) -> Array:
        """R = I(world; memory | sensors), for each agent (dissertation, eq. 3.3)."""
        return self._information(self._layout.world, self._layout.memory)

    def irrelevant_representation(self) -> Array:
        """R, for the variables that it otherwise leaves out."""
        return self._information(self._layout.irrelevant, self._layout.memory)

    def integration(self) -> Array:
        """Phi-atomic, where the world is a system's nodes in one step and the memory is them in the next.

        It is the sum over the nodes of H(before | after), less the same for all the nodes together.
        """
        layout, summed = self._layout, self._marginal_sum
        pairs = zip(layout.concepts, layout.nodes, strict=True)
        apart = sum(summed(after) - summed(before | after) for before, after in pairs)
        return self._bits(apart - summed(layout.memory) + summed(layout.world | layout.memory))

    def representation_floor(self) -> Array:
        """The exact mean of R over all shuffles of the world among samples with the same sensors."""
        sensors, world, memory = self._layout.sensors, self._layout.world, self._layout.memory
        shuffled = expected_sum(self._with_sensors(world), self._with_sensors(memory), sensors, self._n_log_n)
        return self._bits(shuffled - self._independent_sum(world, memory))

    def representation_above_floor(self) -> Array:
        """R less its floor, and never below zero."""
        return np.asarray(np.maximum(self.representation() - self.representation_floor(), 0.0))

    @functools.cached_property
    def node_concept_matrix(self) -> Array:
        """I(concept; node | sensors), `[agent, node, concept]`."""
        layout = self._layout
        if layout.lanes is None:
            pairs = [[self._information(own, node) for own in layout.concepts] for node in layout.nodes]
            shape = len(layout.nodes), len(layout.concepts), len(self._tally.starts) - 1
            return np.reshape(pairs, shape).transpose(2, 0, 1)
        sums = node_sums(*self._tally, layout.given, *layout.lanes, self._n_log_n, blank_table())
        return self._bits(sums[1:] - sums[0]).transpose(2, 1, 0)

    def node_smearedness(self) -> Array:
        """Sn: over nodes and pairs of concepts, the sum of the pair's smaller entry (eq. 1.3)."""
        return _sum_of_pair_minima(self.node_concept_matrix[..., self._layout.relevant])

    def concept_smearedness(self) -> Array:
        """Sc: over concepts and pairs of nodes, the sum of the pair's smaller entry (eq. 1.2)."""
        return _sum_of_pair_minima(self.node_concept_matrix[..., self._layout.relevant].transpose(0, 2, 1))

    # An entropy is log2(samples) less the sum of n log2 n over the counts, divided by the samples.
    # The first term cancels in every information, so the methods below work with the sums.

    def _information(self, first: Array, second: Array) -> Array:
        joint = self._marginal_sum(self._layout.sensors | first | second)
        return self._bits(joint - self._independent_sum(first, second))

    def _independent_sum(self, first: Array, second: Array) -> Array:
        sensors = self._layout.sensors
        with_first = self._with_sensors(first)
        alone = Tally(*tally_marginal(*with_first, sensors, blank_table()))
        total: Array = self._sum(with_first) - self._sum(alone) + self._sum(self._with_sensors(second))
        return total

    def _with_sensors(self, mask: Array) -> Tally:
        """R and its floor need the same two, so these are kept."""
        if (key := mask.tobytes()) not in self._marginals:
            self._marginals[key] = self._marginal(self._layout.sensors | mask)
        return self._marginals[key]

    def _marginal_sum(self, mask: Array) -> Array:
        if (key := mask.tobytes()) not in self._sums:
            self._sums[key] = self._sum(self._marginal(mask))
        return self._sums[key]

    def _marginal(self, mask: Array) -> Tally:
        return Tally(*tally_marginal(*self._tally, mask, blank_table()))

    def _sum(self, tally: Tally) -> Array:
        return sum_by_agent(tally.counts, tally.starts, self._n_log_n)

    def _bits(self, sums: Array) -> Array:
        bits: Array = np.maximum(sums / np.maximum(self.samples, 1), 0.0)
        return bits


def _sum_of_pair_minima(matrices: Array) -> Array:
    # In a sorted row, each entry is the smaller of as many pairs as there are entries after it.
    terms = np.sort(matrices, axis=2) * np.arange(matrices.shape[2])[::-1]
    sums: Array = np.ascontiguousarray(terms.reshape(len(matrices), -1)).sum(axis=1)
    return sums


@dataclass(frozen=True)
class _Layout:
    """Where each plane goes in a state, in bits, and the mask of each variable and group of variables.

    `given` are the sensors with all the concepts, with none, and then with each. There are no `lanes` if a
    node has more than two values.
    """

    offsets: Array
    everything: Array
    sensors: Array
    world: Array
    memory: Array
    concepts: Array
    nodes: Array
    relevant: Array
    irrelevant: Array
    given: Array
    lanes: tuple[Array, Array] | None


@functools.lru_cache(maxsize=16)
def _layout(sensors: Widths, world: Widths, memory: Widths, irrelevant: tuple[int, ...]) -> _Layout:
    offsets: list[int] = []
    places: list[int] = []
    end = 0
    for bits in map(sum, (sensors, world, memory)):
        for first in range(0, bits, 8):
            width = min(8, bits - first)
            if end % WORD_BITS + width > WORD_BITS:
                end += -end % WORD_BITS
            offsets.append(end)
            places += range(end, end + width)
            end += width
    widths = np.array(sensors + world + memory, np.int64)
    words, shifts = np.divmod(np.array(places, np.uint32), WORD_BITS)
    masks = np.zeros((len(widths), max(1, -(-end // WORD_BITS))), np.uint32)
    np.bitwise_or.at(masks, (np.repeat(np.arange(len(widths)), widths), words), 1 << shifts)
    of_sensors, concepts, nodes = np.split(masks, [len(sensors), len(sensors) + len(world)])
    relevant, union = ~np.isin(np.arange(len(world)), irrelevant), np.bitwise_or.reduce
    nothing = np.zeros_like(masks, shape=(1, masks.shape[1]))
    return _Layout(
        offsets=np.array(offsets, np.int64),
        everything=union(masks),
        sensors=union(of_sensors),
        world=union(concepts[relevant]),
        memory=union(nodes),
        concepts=concepts,
        nodes=nodes,
        relevant=relevant,
        given=np.vstack([union(concepts), nothing, concepts]) | union(of_sensors),
        lanes=as_lanes(nodes) if max(memory, default=0) <= 1 else None,
        irrelevant=union(concepts[~relevant]),
    )
