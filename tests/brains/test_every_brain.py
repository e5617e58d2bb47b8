"""What holds for every brain. Registering a kind enrols it."""

import numpy as np
import pytest

from animat import brains
from animat.kernels import pack, unpack
from animat.kernels.streams import Purpose, stream_keys

SENSORS, ACTIONS, AGENTS, CASES = 5, 3, 12, 70
INPUTS = np.random.default_rng(0).integers(0, 2, (10, SENSORS, AGENTS, CASES))


@pytest.fixture(params=brains.KINDS.values(), ids=brains.KINDS)
def brain(request):
    return request.param()


@pytest.fixture
def genomes(brain):
    encoding = brain.encoding(SENSORS, ACTIONS)
    keys = stream_keys(np.array([1, 2]), Purpose.BIRTH, np.arange(AGENTS)).reshape(2, -1)
    return encoding.mutate(encoding.random(keys[0]), np.arange(AGENTS), keys[1])


def behaviour(brain, networks, inputs=INPUTS):
    """`[step, channel, agent, case]`, the actions and then the memory."""
    activity = networks.start(inputs.shape[-1])
    return np.array(
        [
            [*unpack(activity.step(pack(sensors)), ACTIONS), *unpack(activity.memory, brain.memory_nodes)]
            for sensors in inputs
        ]
    )


def test_a_restarted_network_equals_a_newly_decoded_one(brain, genomes):
    used = brain.decode(genomes, SENSORS, ACTIONS)
    first = behaviour(brain, used)
    assert first.std() > 0
    assert (behaviour(brain, used) == first).all()
    assert (behaviour(brain, brain.decode(genomes, SENSORS, ACTIONS)) == first).all()


def test_an_agent_does_the_same_alone_and_in_a_batch(brain, genomes):
    networks = brain.decode(genomes, SENSORS, ACTIONS)
    together = behaviour(brain, networks)
    for agent in range(AGENTS):
        chosen, case = np.array([agent]), 6 * agent
        for alone in (networks.take(chosen), brain.decode(genomes.take(chosen), SENSORS, ACTIONS)):
            inputs = INPUTS[:, :, agent, case, None, None]
            assert (behaviour(brain, alone, inputs)[..., 0, 0] == together[..., agent, case]).all()


def test_equal_signatures_mean_equal_behaviour(brain, genomes):
    keys = stream_keys(np.array([3]), Purpose.BIRTH, np.arange(600))
    mutants = brain.encoding(SENSORS, ACTIONS).mutate(genomes, np.arange(600) % AGENTS, keys)
    networks = brain.decode(mutants, SENSORS, ACTIONS)
    done = behaviour(brain, networks, INPUTS[:, :, :1].repeat(600, axis=2))
    first_with = {}
    for agent in range(600):
        twin = first_with.setdefault(networks.signatures[agent].tobytes(), agent)
        assert (done[:, :, agent] == done[:, :, twin]).all()


def test_settings_survive_being_stored(brain):
    assert type(brain)(**brain.model_dump(mode="json")) == brain
