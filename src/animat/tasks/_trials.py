"""Which cases each agent of a batch meets, and with what luck."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np

from animat.kernels import Array
from animat.kernels.streams import branch, draws


class Stream(IntEnum):
    """The streams of a world's key. Changing a number changes every result that involves chance."""

    TASK = 0
    SENSOR_NOISE = 1
    SUBSET = 2
    BRAIN = 3


class Trials(NamedTuple):
    """Agents in one *world* meet the same cases and the same random events, as a population does.

    Attributes:
        cases: The case numbers of each world, `[world, case]`.
        keys: The random key of each world.
        worlds: The world of each agent, in rising order.
    """

    cases: Array
    keys: Array
    worlds: Array

    @classmethod
    def alike(cls, cases: Array, agents: int, key: int = 0) -> Self:
        """One world for all the agents."""
        return cls(cases[None], np.array([key], np.uint64), np.zeros(agents, np.int64))

    @classmethod
    def join(cls, batches: Sequence[Self]) -> Self:
        """The agents of one or more batches, in order, each in its own world."""
        cases, keys, worlds = zip(*batches, strict=True)
        firsts = np.cumsum([0, *map(len, keys[:-1])])
        return cls(
            np.concatenate(cases), np.concatenate(keys), np.concatenate([*map(np.add, worlds, firsts)])
        )

    def take(self, agents: Array) -> Self:
        """The trials of some of the agents, given in rising order."""
        worlds = self.worlds[agents]
        used = slice(worlds[0], worlds[-1] + 1)
        return type(self)(self.cases[used], self.keys[used], worlds - worlds[0])

    def spread(self, values: Array) -> Array:
        """From `[..., world, case]` to `[..., agent, case]`."""
        return values.take(self.worlds, axis=-2)

    def case_keys(self, stream: Stream = Stream.TASK) -> Array:
        """A random key for each case, `[world, case]`, that does not depend on the other cases."""
        return draws(branch(self.keys, stream.value), self.cases)
