"""The rules of world AL, and what its agents learn and inherit."""

import numpy as np
import pytest

from animat import ecology
from animat.ecology import ERL, INPUTS, THINGS, E, F, L, World, genome_of, weights_of
from animat.ecology._creatures import arrive
from animat.kernels.records import from_bytes, to_bytes

WAYS = "north", "east", "west", "south"
SIGNS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
STILL = {
    "walls": 0,
    "trees": 0,
    "tree_turnover": 0,
    "decay": 0,
    "carnivores": {"founders": 0, "arrive_every": 0},
}
BARREN = STILL | {"size": 11, "plants": 0, "fewest_plants": 0, "plant_growth": 0, "sprouting": 0}
LETTERS = dict(zip("#T*CAx.", range(7), strict=True))


def weights(**liking):
    """An action network with next to no preferences, and an evaluation network with these."""
    values = np.tile([0.1, -0.1], (3, 14))
    for thing, weight in liking.items():
        values[0, [name.startswith(thing) for name in INPUTS]] = weight
    return values


def heading(way):
    values = weights()
    values[1:, [INPUTS.index("constant"), INPUTS.index("health")]] = 1.5 * SIGNS[:, [WAYS.index(way)]]
    return genome_of(values)


def scene(row, strategy=F, genomes=None, seed=1, **settings):
    """A world that is empty but for its middle row. Agents head east, unless they are given genomes."""
    world = World(
        strategy(**BARREN | settings | {"agents": {"founders": 1, **settings.get("agents", {})}}), seed
    )
    land, genomes = world._land, iter(genomes or [heading("east")] * 9)
    land.things[land.creatures["cell"][0]], land.occupants[:], land.tally[:] = LETTERS["."], -1, 0
    for cell, letter in enumerate(row, start=56):
        land.things[cell], land.bites[cell] = LETTERS[letter], 3
        if letter in "AC":
            land.heredity[land.tally["creatures"][0], 0] = next(genomes)
            arrive(land, LETTERS[letter], cell, world._bodies[letter == "C"])
    return world


def middle(world):
    return "".join("#T*CAx."[thing] for thing in world.grid[5, 1:-1]).rstrip(".")


@pytest.mark.parametrize(
    ("before", "steps", "after", "energy", "health"),
    [
        ("A", 2, "..A", 10 - 0.3, 10),
        ("A*", 1, ".A", 12 - 0.15, 10),
        ("AT", 2, ".TA", 10 - 0.3, 10),
        ("A#", 1, "A#", 10 - 0.15, 5.05),
        ("Ax", 2, "Ax", 14 - 0.3, 10),
        ("Ax", 3, "A", 16 - 0.45, 10),
    ],
)
def test_the_target_cell_decides_what_a_move_does(before, steps, after, energy, health):
    world = scene(before)
    world.advance(steps)
    assert middle(world) == after
    assert world._land.creatures[["energy", "health"]][0].item() == pytest.approx((energy, health))


@pytest.mark.parametrize(("way", "cell"), list(zip(WAYS, [(4, 2), (5, 3), (5, 1), (6, 2)], strict=True)))
def test_the_two_bits_say_which_way(way, cell):
    world = scene(".A", genomes=[heading(way)])
    world.advance(1)
    assert THINGS[world.grid[cell]] == "agent"


@pytest.mark.parametrize(
    ("row", "settings", "steps", "cause", "after"),
    [("A#", {}, 3, "killed", "x#"), ("A", {"agents": {"step_cost": 4}}, 3, "starved", "...x")],
)
def test_an_agent_dies_of_wounds_or_hunger_and_the_world_ends_with_the_last(
    row, settings, steps, cause, after
):
    world = scene(row, **settings)
    world.advance(50)
    assert (world.counts["step"], world.counts[cause], middle(world)) == (steps, 1, after)


def test_agents_hurt_each_other_but_not_in_a_tree():
    open_ground, sheltered = (scene(row, wall_damage=0, agents={"healing": 0}) for row in ("A.A#", "A.AT#"))
    for world in (open_ground, sheltered):
        world.advance(5)
    assert open_ground._land.creatures["health"][:2].tolist() == [10, 10 - 4 * 1.5]
    assert sheltered._land.creatures["health"][:2].tolist() == [10, 10]


def test_a_carnivore_sees_over_plants_and_kills_in_two_blows():
    world = scene("C*.**.A#", wall_damage=0)
    world.advance(50)
    assert (world.counts["step"], world.counts["killed"], middle(world)[3:]) == (7, 1, "..Cx#")


def test_a_falling_tree_kills_the_agent_in_it():
    world = scene("AT#", wall_damage=0, tree_turnover=0.1, seed=2)
    world.advance(60)
    assert (world.counts["killed"], middle(world)) == (1, ".x#")


def test_only_the_nearest_thing_in_each_direction_is_sensed():
    world = scene("*x.A...T*")
    world.advance(1)
    agent, sensed = world._land.creatures[0], np.zeros(28)
    np.add.at(sensed, agent["inputs"], agent["values"])
    expected = {"corpse west": 5 / 6, "tree east": 0.5, "health": 1, "energy": 1 / 3, "constant": 1}
    assert {name: value for name, value in zip(INPUTS, sensed, strict=True) if value} == pytest.approx(
        expected
    )


@pytest.mark.parametrize(("liking", "rate", "target"), [(1.5, 0.5, [0, 1]), (-1.5, 0.1, [1, 0])])
def test_crbp_trains_towards_a_rewarded_move_and_away_from_a_punished_one(liking, rate, target):
    """The move is certain, so a reward is rehearsed once, and a punishment up to the limit."""
    inherited = weights_of(heading("east")).astype(float)
    inherited[0] = weights(plant=liking)[0]
    world = scene("..A...*", L, [genome_of(inherited)], rehearsals=7)
    world.advance(2)
    before = {"wall west": 2 / 3, "plant east": 0.5, "health": 1, "energy": 1 / 3, "constant": 1}
    inputs, expected = np.array([before.get(name, 0) for name in INPUTS]), inherited.copy()
    for _ in range(1 if liking > 0 else 7):
        outputs = 1 / (1 + np.exp(-expected[1:] @ inputs))
        expected[1:] += rate * np.outer((target - outputs) * outputs * (1 - outputs), inputs)
    assert abs(expected - inherited).max() > 1e-4
    assert world.weights[0] == pytest.approx(expected, abs=5e-6)


def lifetime(liking, **rates):
    """For agents who neither die nor breed: walls hit in a step when young and when old, and the world."""
    body = {"step_cost": 0, "damage": 0, "breeding_energy": 99, "most_health": 1e5, "healing": 0}
    settings = L(**BARREN | {"size": 100, "walls": 1_000}, wall_damage=1, agents=body, **rates)
    world, health = World(settings, 1, genome_of(weights(health=liking, wall=-liking))), []
    for steps in (0, 200, 2_800, 1_000):
        world.advance(steps)
        health.append(world._land.creatures["health"][:100].mean())
    assert (world.counts["agents"], world.counts["births"]) == (100, 0)
    return (health[0] - health[1]) / 200, (health[2] - health[3]) / 1_000, world


def test_crbp_learns_within_one_lifetime_and_not_with_its_rates_at_zero():
    """The evaluation network likes health and dislikes walls. Nobody is born knowing how to avoid them."""
    young, old, world = lifetime(1.5)
    idle_young, idle_old, idle = lifetime(1.5, reward_rate=0, punishment_rate=0)
    assert old < 0.7 * min(young, idle_old)
    assert (world.weights[:, 1:, [INPUTS.index(f"wall {way}") for way in WAYS]] * SIGNS).mean() < -0.5
    assert idle_old >= idle_young
    assert (idle.weights == weights_of(idle.genomes[0])).all()
    assert lifetime(-1.5)[1] > 0.9  # What is learned follows the evaluation, however foolish.


def test_what_is_learned_is_not_inherited():
    genome = genome_of(weights(plant=1.5, wall=-1.5))
    world, newborn = World(L(), 1, genome), 0
    world.advance(300)
    for _ in range(400):
        world.advance(1)
        has_moved = world._land.creatures["move"][world._agents] >= 0
        assert (world.weights[~has_moved] == weights_of(genome)).all()
        newborn += (~has_moved).sum()
    assert newborn > 10
    assert (world.genomes == genome).all()
    assert (world.weights[:, 0] == weights_of(genome)[0]).all()
    assert (world.weights[:, 1:] != weights_of(genome)[1:]).any()


def children(row, seeds, **settings):
    """The first child of an agent of zeros, which heads north, whose neighbours are of ones."""
    for seed in range(seeds):
        world = scene(row, E, [np.zeros(384), np.ones(384)], seed, **settings)
        world._land.creatures["energy"][0] = 25
        world.advance(1)
        assert world._land.creatures["energy"][[0, 2]].tolist() == pytest.approx([25 - 0.15 - 10, 10])
        yield world.heredity[2]


def test_a_child_is_crossed_with_a_neighbour_or_else_cloned_and_then_mutated():
    crossed = np.array([bits for bits, _, _ in children("A.A", 30, flip_rate=0)])
    assert ((crossed != np.roll(crossed, 1, axis=1)).sum(axis=1) == 2).all()
    bits, flips, births = np.array(list(children("A....A", 30, flip_rate=0.2))).swapaxes(0, 1)
    assert (bits == flips).all()
    assert (births == 1).all()
    assert bits.mean() == pytest.approx(0.2, abs=0.015)
    assert bits[:, [0, -1]].any(axis=0).all()


def test_the_genetic_code_spans_its_range():
    assert weights_of(np.tile([0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1], 32))[0, :3] == pytest.approx(
        [-1.5, 0.1, 1.5]
    )


@pytest.mark.parametrize("strategy", ecology.KINDS.values(), ids=ecology.KINDS)
def test_a_restored_world_goes_on_as_an_unbroken_one_and_keeps_its_books(strategy):
    settings = strategy(
        size=40,
        walls=10,
        plants=400,
        sprouting=0.02,
        tree_turnover=0.01,
        wall_damage=1,
        carnivores={"step_cost": 0.4},
    )
    whole, first = World(settings, 3), World(settings, 3)
    whole.advance(600)
    first.advance(250)
    second = World(settings, 3).restore(from_bytes(to_bytes(first.save())))
    second.advance(350)
    counts = whole.counts
    assert (second.counts, counts["step"]) == (counts, 600)
    assert (second.grid == whole.grid).all()
    assert (second.weights == whole.weights).all()
    assert (second.heredity == whole.heredity).all()
    assert counts["agents"] == 100 + counts["births"] - counts["starved"] - counts["killed"]
    for thing in ("agent", "carnivore", "plant"):
        assert (whole.grid == THINGS.index(thing)).sum() == counts[f"{thing}s"]
    born_as = np.array([weights_of(genome) for genome in whole.genomes])
    assert (whole.weights != born_as).any() == (strategy in (ERL, L))
    assert whole.heredity[:, 1].any() == (strategy in (ERL, E))


def test_plants_are_topped_up_and_spread_only_where_there_is_room():
    idle = {"agents": {"founders": 1, "step_cost": 0, "breeding_energy": 99}, "wall_damage": 0, "plants": 0}
    sown, grown = (
        World(F(**STILL, **idle, plant_growth=growth, sprouting=0, crowding=1)) for growth in (0, 0.2)
    )
    for world in (sown, grown):
        world.advance(500)
    assert sown.counts["plants"] in (49, 50)
    assert 2_000 < grown.counts["plants"] < 4_000
