"""What holds for every brain."""

import numpy as np
import pytest
from families import BRAINS, behaviour, founders, keys
from reference_brains import genome_with

from animat import brains
from animat.genomes import CircularBytes, Genomes, Reals
from animat.kernels import convert, pack

SENSORS, ACTIONS, AGENTS, CASES = 5, 3, 12, 70
INPUTS = np.random.default_rng(0).integers(0, 2, (10, SENSORS, AGENTS, CASES))


@pytest.fixture(params=BRAINS.values(), ids=BRAINS)
def brain(request):
    return request.param


@pytest.fixture
def genomes(brain):
    first = founders(brain, SENSORS, ACTIONS, AGENTS)
    return brain.encoding(SENSORS, ACTIONS).mutate(first, np.arange(AGENTS), keys(AGENTS, seed=2))


def test_a_restarted_network_equals_a_newly_decoded_one(brain, genomes):
    used = brain.decode(genomes, SENSORS, ACTIONS)
    first = behaviour(brain, used, ACTIONS, INPUTS)
    assert np.ptp(first) > 0
    assert (behaviour(brain, used, ACTIONS, INPUTS) == first).all()
    assert (behaviour(brain, brain.decode(genomes, SENSORS, ACTIONS), ACTIONS, INPUTS) == first).all()


def test_a_brain_involves_chance_if_its_luck_matters(brain, genomes):
    networks = brain.decode(genomes, SENSORS, ACTIONS)
    first, second = (behaviour(brain, networks, ACTIONS, INPUTS, keys(AGENTS, seed=n)) for n in (3, 4))
    assert brain.involves_chance == (first != second).any()


def test_an_agent_does_the_same_alone_and_in_a_batch(brain, genomes):
    networks = brain.decode(genomes, SENSORS, ACTIONS)
    together = behaviour(brain, networks, ACTIONS, INPUTS)
    for agent in range(AGENTS):
        chosen = np.array([agent])
        for alone in (networks.take(chosen), brain.decode(genomes.take(chosen), SENSORS, ACTIONS)):
            done = behaviour(brain, alone, ACTIONS, INPUTS[:, :, chosen], keys(AGENTS)[chosen])
            assert (done == together[:, :, chosen]).all()


def test_only_running_agents_are_updated(brain, genomes):
    networks, running = brain.decode(genomes, SENSORS, ACTIONS), np.array([1, 4, 5, 11])
    activity = networks.start(CASES, keys(AGENTS))
    for sensed in INPUTS:
        activity.step(convert(pack(sensed), SENSORS, brain.real), running)
    memory = convert(activity.memory, brain.hidden, True)
    assert (memory[:, running] == behaviour(brain, networks, ACTIONS, INPUTS)[-1, ACTIONS:][:, running]).all()
    assert not memory[:, 7:10].any()  # Neighbours may share a tile of cases.


def test_equal_signatures_mean_equal_behaviour_and_only_chance_uses_the_key(brain, genomes):
    mutants = brain.encoding(SENSORS, ACTIONS).mutate(genomes, np.arange(600) % AGENTS, keys(600, seed=3))
    networks, inputs = brain.decode(mutants, SENSORS, ACTIONS), INPUTS[:, :, :1].repeat(600, axis=2)
    done = behaviour(brain, networks, ACTIONS, inputs, np.zeros(600, np.uint64))
    first_with = {}
    for agent in range(600):
        twin = first_with.setdefault(networks.signatures[agent].tobytes(), agent)
        assert (done[:, :, agent] == done[:, :, twin]).all()
    assert len(first_with) < 600 or isinstance(brain.genome, Reals | brains.Weights)  # Every mutation counts.
    changed = (behaviour(brain, networks, ACTIONS, inputs) != done).any(axis=(0, 1, 3))
    chance = np.zeros(600, bool) if networks.chance is None else networks.chance
    assert not changed[~chance].any()
    assert changed.sum() >= 0.8 * chance.sum()  # Another gate may hold a node on, whatever is drawn.


def test_any_genome_gives_finite_values(brain):
    rng = np.random.default_rng(0)
    crowded = [genome_with(rng, 3_000, [42, 43, 46, 56, 57, 58] * 60) for _ in range(AGENTS - 5)]
    odd = [
        np.array(sites, np.uint8) for sites in ([42], [0] * 99, [255] * 99, [46, 209] * 200, [42, 213] * 200)
    ]
    genomes = Genomes.of(crowded + odd)
    if not isinstance(brain.genome, CircularBytes):
        first, counts = founders(brain, SENSORS, ACTIONS, AGENTS), np.full(AGENTS, 150)
        genomes = brain.encoding(SENSORS, ACTIONS).mutate(first, np.arange(AGENTS), keys(AGENTS), counts)
    networks = brain.decode(genomes, SENSORS, ACTIONS)
    assert np.isfinite(behaviour(brain, networks, ACTIONS, np.tile(INPUTS[..., :3], (15, 1, 1, 1)))).all()


def test_a_network_goes_on_from_the_memory_that_it_is_given(brain, genomes):
    if not brain.hidden:
        pytest.skip("It has no memory.")
    networks, everyone = brain.decode(genomes, SENSORS, ACTIONS), np.arange(AGENTS)
    first, second = (convert(pack(sensed), SENSORS, brain.real) for sensed in INPUTS[:2])
    given = convert(pack(INPUTS[2, np.arange(brain.hidden) % SENSORS]), brain.hidden, brain.real)
    after = []
    for replace in (False, True, None):
        activity = networks.start(CASES, keys(AGENTS))
        activity.step(first, everyone)
        if replace is not None:
            activity.set_memory(given if replace else activity.memory.copy())
        assert (activity.memory == given).all() == bool(replace)
        activity.step(second, everyone)
        after.append(activity.memory)
    assert (after[0] == after[2]).all()
    assert (after[0] != after[1]).any()


def test_a_node_sways_only_those_that_it_is_linked_to(brain, genomes):
    networks, nodes = brain.decode(genomes, SENSORS, ACTIONS), SENSORS + ACTIONS + brain.hidden
    state = np.random.default_rng(1).integers(0, 2, (nodes, AGENTS, CASES))

    def update(bits):
        activity = networks.start(CASES, keys(AGENTS))
        activity.set_memory(convert(pack(bits[SENSORS + ACTIONS :]), brain.hidden, brain.real))
        acted = activity.step(convert(pack(bits[:SENSORS]), SENSORS, brain.real), np.arange(AGENTS))
        return np.concatenate([convert(acted, ACTIONS, True), convert(activity.memory, brain.hidden, True)])

    flipped = state ^ np.eye(nodes, dtype=int)[:, :, None, None]
    swayed = np.array([(update(bits) != update(state)).any(axis=2) for bits in flipped]).transpose(2, 0, 1)
    links = brain.links(genomes, SENSORS, ACTIONS)
    if isinstance(brain, brains.CTRNN):  # A neuron's state lingers without a link.
        links |= np.diag(np.arange(nodes) >= SENSORS + ACTIONS)
    assert swayed.any()
    assert not (swayed & ~links[:, :, SENSORS:]).any()
    assert not links[:, :, :SENSORS].any()


def test_the_gates_that_are_counted_can_be_listed_and_knocked_out(brain, genomes):
    counts, changed = brain.describe(genomes, SENSORS, ACTIONS).get("gates", np.zeros(AGENTS, int)), False
    for agent in range(3):
        genome, inputs = genomes.take(np.array([agent])), INPUTS[:3, :, :1]
        assert len(brain.list_gates(genome, SENSORS, ACTIONS)) == counts[agent]
        whole = behaviour(brain, brain.decode(genome, SENSORS, ACTIONS), ACTIONS, inputs)
        for gate in range(counts[agent]):
            network = brain.without_gate(genome, gate, SENSORS, ACTIONS)
            changed |= (behaviour(brain, network, ACTIONS, inputs) != whole).any()
        with pytest.raises(IndexError):
            brain.without_gate(genome, counts[agent], SENSORS, ACTIONS)
    assert changed == counts.any()


def test_settings_survive_being_stored(brain):
    assert brains.FAMILY.build(brain.model_dump(mode="json")).model_dump() == brain.model_dump()
