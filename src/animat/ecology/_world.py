"""One world, which can be stepped, looked at and saved."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from animat.ecology._creatures import arrive
from animat.ecology._layout import (
    AGENT,
    BIT,
    CARNIVORE,
    CREATURE,
    NOBODY,
    NOTHING,
    PLANT,
    SITES,
    TALLIES,
    TALLY,
    TREE,
    WALL,
    Land,
)
from animat.ecology._settings import ERL, Carnivores, Ecology
from animat.ecology._steps import run_until
from animat.errors import InputError
from animat.kernels import Array
from animat.kernels.records import Record
from animat.kernels.streams import Purpose, random_bytes, stream_keys, uniforms
from animat.settings import Settings


class World:
    """World AL at its start. All that happens in it follows from the seed.

    Args:
        genomes: One or more for the founders, who take them in turn. By default they are random.
    """

    def __init__(
        self, ecology: Ecology | None = None, seed: int = 1, genomes: ArrayLike | None = None
    ) -> None:
        self.ecology = ecology = ERL() if ecology is None else ecology
        if not (isinstance(ecology, Ecology) and isinstance(seed, int | np.integer) and 0 <= seed < 2**63):
            raise InputError("World takes a strategy and a seed of at least 0, as in World(ERL(), seed=1).")
        seeds, cells = np.array([seed]), ecology.size**2
        placing, self._key = stream_keys(seeds, Purpose.WORLD, np.arange(2))
        self._rules = _constants(ecology, ERL)
        self._bodies = _constants(ecology.agents, Carnivores), _constants(ecology.carnivores, Carnivores)
        # Those who die in a step keep their places until it ends. Memory is taken only as it is touched.
        self._land = Land(
            np.pad(np.full((ecology.size - 2,) * 2, NOTHING, np.uint8), 1, constant_values=WALL).ravel(),
            np.full(cells, NOBODY, np.int32),
            np.zeros(cells, np.uint8),
            np.zeros(2 * cells, CREATURE),
            np.zeros((2 * cells, 3, SITES), np.int32),
            np.zeros(1, TALLY),
        )
        keys = stream_keys(seeds, Purpose.BIRTH, np.arange(ecology.agents.founders))
        self._populate(placing, random_bytes(keys, SITES).T & 1 if genomes is None else _checked(genomes))

    def advance(self, steps: int) -> None:
        """Go on for this many steps, or until the last agent dies."""
        if not isinstance(steps, int | np.integer) or not 0 <= steps < 2**62:
            raise InputError(f"steps: got {steps!r}. Pass a whole number of at least 0.")
        run_until(self._land, self._rules, *self._bodies, self._key, self.counts["step"] + int(steps))

    @property
    def counts(self) -> dict[str, int]:
        """The columns of the table `census`."""
        counts = dict(zip(TALLIES, self._land.tally[0].item(), strict=True))
        counts["carnivores"] = counts.pop("creatures") - counts["agents"]
        return counts

    @property
    def grid(self) -> Array:
        """What is in each cell, `[row, column]`, as a position in `THINGS`. An agent in a tree shows."""
        things = self._land.things.copy()
        things[self._land.creatures["cell"][self._agents]] = AGENT
        return things.reshape(self.ecology.size, -1)

    @property
    def heredity(self) -> Array:
        """`[agent, row, site]`: the bit, and then the flips and the births on the line that it came down."""
        return np.asarray(self._land.heredity[self._agents])

    @property
    def genomes(self) -> Array:
        """Those of the living agents, `[agent, site]`."""
        return self.heredity[:, BIT].astype(np.uint8)

    @property
    def weights(self) -> Array:
        """Theirs as they are now, after learning: `[agent, evaluation or high bit or low bit, input]`."""
        return np.asarray(self._land.creatures["weights"][self._agents])

    def save(self) -> Record:
        count = self._land.tally["creatures"][0]
        return self._land._replace(creatures=self._land.creatures[:count], heredity=self.heredity)._asdict()

    def restore(self, saved: Mapping[str, Array]) -> Self:
        """Go on from where a world with the same settings and seed was saved."""
        for name in (name for name in Land._fields if name != "heredity"):
            getattr(self._land, name)[: len(saved[name])] = saved[name]
        self._land.heredity[self._agents] = saved["heredity"]
        return self

    @property
    def _agents(self) -> Array:
        return np.flatnonzero(self._land.creatures["species"][: self._land.tally["creatures"][0]] == AGENT)

    def _populate(self, key: np.uint64, genomes: Array) -> None:
        ecology, land = self.ecology, self._land
        free = np.flatnonzero(land.things == NOTHING)
        counts = (
            ecology.walls,
            ecology.trees,
            ecology.plants,
            ecology.agents.founders,
            ecology.carnivores.founders,
        )
        shuffled = free[uniforms(np.array([key]), len(free))[0].argsort(kind="stable")]
        walls, trees, plants, agents, carnivores, _ = np.split(shuffled, np.cumsum(counts))
        land.things[walls], land.things[trees], land.things[plants] = WALL, TREE, PLANT
        land.tally["plants"] = len(plants)
        land.heredity[: len(agents), BIT] = genomes[np.arange(len(agents)) % len(genomes)]
        for species, cells, body in zip((AGENT, CARNIVORE), (agents, carnivores), self._bodies, strict=True):
            for cell in cells:
                arrive(land, species, cell, body)


def _constants(settings: Settings, fullest: type[Settings]) -> Any:
    """One record for the kernels. What a strategy or a species lacks is 0, which turns it off."""
    numbers = {
        name: field.annotation
        for name, field in fullest.model_fields.items()
        if field.annotation in (int, float)
    }
    return np.array([tuple(getattr(settings, name, 0) for name in numbers)], list(numbers.items()))[0]


def _checked(genomes: ArrayLike) -> Array:
    bits = np.atleast_2d(genomes)
    if bits.shape[1:] != (SITES,) or not len(bits) or not np.isin(bits, (0, 1)).all():
        raise InputError(f"genomes: got shape {bits.shape}. Pass rows of {SITES} bits, as genome_of gives.")
    return bits
