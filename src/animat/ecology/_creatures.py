"""The births and deaths of agents and carnivores."""

from typing import Any

from animat.ecology._genes import express, inherit
from animat.ecology._layout import (
    AGENT,
    BIT,
    CORPSE,
    NO_MOVE,
    NOBODY,
    NOTHING,
    NOWHERE,
    SITES,
    TREE,
    Land,
)
from animat.kernels import Array, apart, inline, jit
from animat.kernels.streams import Key, below, draw

_TRIES = 1_000


@inline
def offset(direction: int, size: int) -> int:
    """From a cell to the next, in one of `DIRECTIONS`."""
    return (-size, 1, -1, size)[direction]


@apart
def random_free_cell(things: Array, key: Key) -> int:
    """`NOWHERE` if the world is all but full."""
    for turn in range(_TRIES):
        cell = below(draw(key, turn), len(things))
        if things[cell] == NOTHING:
            return cell
    return NOWHERE


@jit
def arrive(land: Land, species: int, cell: int, body: Any) -> None:
    """Add a creature after the last. An agent's heredity must be in place, and is all that it starts with."""
    tally = land.tally[0]
    creature = land.creatures[tally.creatures]
    creature.cell, creature.species, creature.move = cell, species, NO_MOVE
    creature.energy, creature.health = body.birth_energy, body.most_health
    land.things[cell], land.occupants[cell] = species, tally.creatures
    if species == AGENT:
        express(land.heredity[tally.creatures, BIT], creature.weights)
        tally.agents += 1
    tally.creatures += 1


@apart
def breed(land: Land, parent: int, body: Any, rules: Any, key: Key) -> None:
    """If a cell beside the parent is free."""
    creature, tally = land.creatures[parent], land.tally[0]
    for turn in range(4):
        cell = creature.cell + offset((below(key, 4) + turn) % 4, rules.size)
        if land.things[cell] == NOTHING:
            if creature.species == AGENT:
                mate = _nearest_mate(land, parent, rules, draw(key, 0))
                inherit(land.heredity, tally.creatures, parent, mate, rules.flip_rate, draw(key, 1))
                tally.births += 1
            creature.energy -= body.birth_energy
            arrive(land, creature.species, cell, body)
            return


@apart
def _nearest_mate(land: Land, parent: int, rules: Any, key: Key) -> int:
    """The parent itself if there is none. Chance decides a tie."""
    size, reach = rules.size, rules.mating_distance
    row, column = divmod(land.creatures[parent].cell, size)
    mate, least = parent, 2.0**62
    for down in range(max(row - reach, 0), min(row + reach + 1, size)):
        for across in range(max(column - reach, 0), min(column + reach + 1, size)):
            other = land.occupants[down * size + across]
            if other != NOBODY and other != parent and land.creatures[other].species == AGENT:
                distance = (down - row) ** 2 + (across - column) ** 2 + below(draw(key, other), 1024) / 1024
                if distance < least:
                    mate, least = other, distance
    return mate


@apart
def die(land: Land, creature: Any, rules: Any) -> None:
    """It leaves a corpse, unless it is in a tree."""
    cell, tally = creature.cell, land.tally[0]
    land.occupants[cell], creature.cell = NOBODY, NOWHERE
    if land.things[cell] != TREE:
        land.things[cell], land.bites[cell] = CORPSE, rules.bites
    if creature.species == AGENT:
        tally.agents -= 1
        tally.starved += creature.energy <= 0
        tally.killed += creature.energy > 0


@apart
def forget_the_dead(land: Land) -> None:
    """The last creature takes the place of each."""
    creatures, tally = land.creatures, land.tally[0]
    for place in range(tally.creatures - 1, -1, -1):
        if creatures[place].cell == NOWHERE:
            tally.creatures -= 1
            if place < tally.creatures:
                creatures[place] = creatures[tally.creatures]
                land.occupants[creatures[place].cell] = place
                for row in range(3):
                    for site in range(SITES):
                        land.heredity[place, row, site] = land.heredity[tally.creatures, row, site]
