"""A step of the world: the land changes, then each creature in a random order senses, moves and breeds."""

from typing import Any

import numpy as np

from animat.ecology._creatures import arrive, breed, die, forget_the_dead, offset, random_free_cell
from animat.ecology._land import change_land
from animat.ecology._layout import (
    AGENT,
    CARNIVORE,
    CORPSE,
    FIRST_OF_THE_BODY,
    NO_MOVE,
    NOBODY,
    NOTHING,
    NOWHERE,
    PLANT,
    SENSES,
    TREE,
    VISIBLE,
    WALL,
    Land,
)
from animat.ecology._minds import think
from animat.kernels import Array, apart, inline, jit
from animat.kernels.streams import Key, below, draw

_LAND, _ARRIVAL, _ORDER, _MOVES, _BIRTHS = range(5)


@jit
def run_until(land: Land, rules: Any, agents: Any, carnivores: Any, key: Key, last: int) -> None:
    """Or until no agent is left. `agents` and `carnivores` are the constants of their bodies."""
    tally, creatures = land.tally[0], land.creatures
    order = np.empty(len(creatures), np.int64)
    inputs, values = np.empty(SENSES, np.uint8), np.empty(SENSES, np.float32)
    while tally.step < last and tally.agents:
        tally.step += 1
        luck = draw(key, tally.step)
        change_land(land, rules, draw(luck, _LAND))
        if carnivores.arrive_every and tally.step % carnivores.arrive_every == 0:
            cell = random_free_cell(land.things, draw(luck, _ARRIVAL))
            if cell != NOWHERE:
                arrive(land, CARNIVORE, cell, carnivores)
        count = tally.creatures  # The newborn wait for the next step.
        _shuffle(order, count, draw(luck, _ORDER))
        for turn in range(count):
            creature, own = creatures[order[turn]], draw(draw(luck, _MOVES), turn)
            if creature.cell == NOWHERE:
                continue
            body = agents if creature.species == AGENT else carnivores
            if creature.species == CARNIVORE:
                move = _hunt(land.things, creature.cell, body.sight, rules.size, own)
            elif rules.wavering:
                _sense(land.things, creature, body, rules.size, inputs, values)
                move = think(creature, inputs, values, rules, own)
            else:
                move = below(own, 4)
            tally.agent_steps += creature.species == AGENT
            if move != NO_MOVE:
                _act(land, order[turn], creature.cell + offset(move, rules.size), body, rules)
            creature.energy = min(creature.energy - body.step_cost, body.most_energy)
            if creature.energy <= 0 or creature.health <= 0:
                die(land, creature, rules)
                continue
            creature.health = min(creature.health + body.healing, body.most_health)
            if creature.energy >= body.breeding_energy:
                breed(land, order[turn], body, rules, draw(draw(luck, _BIRTHS), turn))
        forget_the_dead(land)


@inline
def _shuffle(order: Array, count: int, key: Key) -> None:
    for place in range(count):
        other = below(draw(key, place), place + 1)
        order[place] = order[other]
        order[other] = place


@inline
def _sense(things: Array, agent: Any, body: Any, size: int, inputs: Array, values: Array) -> None:
    """The nearest thing in each direction: 1 if it is next to the agent, and 0.5 at the limit of sight."""
    for direction in range(4):
        inputs[direction], values[direction] = direction * VISIBLE, 0
        for distance in range(body.sight):
            thing = things[np.uint64(agent.cell + (distance + 1) * offset(direction, size))]
            if thing != NOTHING:
                inputs[direction] += thing
                values[direction] = 1 - 0.5 * distance / (body.sight - 1)
                break
    for sense in range(4):
        inputs[4 + sense] = FIRST_OF_THE_BODY + sense
    values[4], values[5] = agent.health / body.most_health, agent.energy / body.most_energy
    values[6], values[7] = things[agent.cell] == TREE, 1


@apart
def _hunt(things: Array, cell: int, sight: int, size: int, key: Key) -> int:
    """Towards the nearest agent or corpse, or else any way that is open. Chance decides a tie."""
    move, least = NO_MOVE, np.inf
    for direction in range(4):
        distance, thing = 0, NOTHING
        while distance < sight and thing in (NOTHING, PLANT):
            distance += 1
            thing = things[cell + distance * offset(direction, size)]
        is_food = thing in (AGENT, CORPSE)
        rank = (distance if is_food else sight + 1) + below(draw(key, direction), 1024) / 1024
        if (is_food or distance > 1) and rank < least:
            move, least = direction, rank
    return move


@inline
def _act(land: Land, mover: int, target: int, body: Any, rules: Any) -> None:
    """What is in the target cell decides what a move does."""
    creature, tally, thing = land.creatures[mover], land.tally[0], land.things[target]
    if thing == WALL:
        creature.health -= rules.wall_damage
    elif thing == CORPSE:
        creature.energy += rules.bite_energy
        land.bites[target] -= 1
        if not land.bites[target]:
            land.things[target] = NOTHING
    elif land.occupants[target] == NOBODY:
        if thing == PLANT:  # A carnivore just tramples it.
            tally.plants -= 1
            tally.meals += creature.species == AGENT
            creature.energy += rules.plant_energy * (creature.species == AGENT)
        if land.things[creature.cell] != TREE:
            land.things[creature.cell] = NOTHING
        if thing != TREE:
            land.things[target] = creature.species
        land.occupants[creature.cell], land.occupants[target], creature.cell = NOBODY, mover, target
    elif thing != TREE:
        victim = land.creatures[land.occupants[target]]
        victim.health -= body.damage
        if victim.health <= 0:
            die(land, victim, rules)
