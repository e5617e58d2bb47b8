"""The arrays that a world is made of."""

from typing import NamedTuple

import numpy as np

from animat.kernels import Array

THINGS = "wall", "tree", "plant", "carnivore", "agent", "corpse", "nothing"
WALL, TREE, PLANT, CARNIVORE, AGENT, CORPSE, NOTHING = range(7)
VISIBLE = NOTHING

# In the order of their two-bit codes, so that the complement of a move is its reverse.
DIRECTIONS = "north", "east", "west", "south"

_OF_THE_BODY = "health", "energy", "in tree", "constant"
INPUTS = *(f"{thing} {way}" for way in DIRECTIONS for thing in THINGS[:VISIBLE]), *_OF_THE_BODY
FIRST_OF_THE_BODY = len(DIRECTIONS) * VISIBLE

# Only the nearest thing in each direction is seen, so at most this many inputs are not 0.
SENSES = len(DIRECTIONS) + len(_OF_THE_BODY)

# A creature's rows of weights: the evaluation, then the high and the low bit of the move.
EVALUATION, HIGH_BIT, LOW_BIT = range(3)
INPUT_COUNT, BITS_PER_WEIGHT = len(INPUTS), 4
CODING_SITES = 3 * INPUT_COUNT * BITS_PER_WEIGHT

# The rest code for nothing, and show how fast a site changes when it does not matter.
SITES = CODING_SITES + 48

# Each site travels with its own history: the flips and the births along the line that handed it down.
BIT, FLIPS, BIRTHS = range(3)

NOBODY = NOWHERE = NO_MOVE = -1

# From `evaluation` to `values`, an agent remembers its last turn.
CREATURE = np.dtype(
    [
        ("cell", "i4"),
        ("species", "i4"),
        ("energy", "f8"),
        ("health", "f8"),
        ("evaluation", "f8"),
        ("high_net", "f8"),
        ("low_net", "f8"),
        ("move", "i8"),
        ("inputs", "u1", SENSES),
        ("values", "f4", SENSES),
        ("weights", "f4", (3, INPUT_COUNT)),
    ]
)

TALLIES = "step", "creatures", "agents", "plants", "agent_steps", "births", "starved", "killed", "meals"
TALLY = np.dtype([(name, "i8") for name in TALLIES])


class Land(NamedTuple):
    """Cells are numbered row by row.

    Attributes:
        things: What is in each cell. A tree hides the agent in it.
        occupants: The position in `creatures` of whoever is in each cell.
        bites: What is left of a corpse.
        heredity: `[creature, BIT or FLIPS or BIRTHS, site]`.
        tally: One record of counts.
    """

    things: Array
    occupants: Array
    bites: Array
    creatures: Array
    heredity: Array
    tally: Array
