"""What happens to the land itself: plants spread, trees come and go, and corpses rot.

Each is a chance for every cell in every step. So that a step need not visit them all, the cells are drawn.
"""

from typing import Any

from animat.ecology._creatures import die, random_free_cell
from animat.ecology._layout import CORPSE, NOBODY, NOTHING, NOWHERE, PLANT, TREE, Land
from animat.kernels import Array, apart, inline
from animat.kernels.streams import Key, below, draw, uniform

_SEEDS, _STRAYS, _SOWING, _FALLS, _SAPLINGS, _ROT = range(6)


@apart
def change_land(land: Land, rules: Any, key: Key) -> None:
    things, tally, cells = land.things, land.tally[0], len(land.things)
    luck = draw(key, _SEEDS)
    for turn in range(_rounded(rules.plant_growth * cells, luck)):
        cell = below(draw(luck, turn), cells)
        if things[cell] == PLANT:
            _seed(land, cell + _around(below(draw(draw(luck, turn), 0), 8), rules.size), rules)
    luck = draw(key, _STRAYS)
    for turn in range(_rounded(rules.sprouting * cells, luck)):
        _seed(land, below(draw(luck, turn), cells), rules)
    tally.plants += _scatter(things, PLANT, rules.fewest_plants - tally.plants, draw(key, _SOWING))
    luck = draw(key, _FALLS)
    for turn in range(_rounded(rules.tree_turnover * cells, luck)):
        cell = below(draw(luck, turn), cells)
        if things[cell] == TREE:
            things[cell] = NOTHING
            if land.occupants[cell] != NOBODY:
                die(land, land.creatures[land.occupants[cell]], rules)
    luck = draw(key, _SAPLINGS)
    _scatter(things, TREE, _rounded(rules.tree_turnover * rules.trees, luck), luck)
    luck = draw(key, _ROT)
    for turn in range(_rounded(rules.decay * cells, luck)):
        cell = below(draw(luck, turn), cells)
        if things[cell] == CORPSE:
            things[cell] = NOTHING


@apart
def _scatter(things: Array, thing: int, count: int, key: Key) -> int:
    """How many found a place."""
    for turn in range(count):
        cell = random_free_cell(things, draw(key, turn))
        if cell == NOWHERE:
            return turn
        things[cell] = thing
    return max(count, 0)


@inline
def _rounded(mean: float, bits: Key) -> int:
    return int(mean + uniform(bits))


@inline
def _around(neighbour: int, size: int) -> int:
    """The offset of one of the eight cells around another."""
    place = neighbour + (neighbour >= 4)
    return (place // 3 - 1) * size + place % 3 - 1


@inline
def _seed(land: Land, cell: int, rules: Any) -> None:
    if land.things[cell] == NOTHING:
        crowd = 0
        for neighbour in range(8):
            crowd += land.things[cell + _around(neighbour, rules.size)] == PLANT
        if crowd <= rules.crowding:
            land.things[cell] = PLANT
            land.tally[0].plants += 1
