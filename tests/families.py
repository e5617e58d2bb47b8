"""Every brain and every task, for the tests that all of a family must pass. Registering a kind enrols it."""

import numpy as np
import own

from animat import brains, genomes, tasks
from animat.kernels import convert, pack
from animat.kernels.streams import Purpose, stream_keys

GATES = "deterministic", "probabilistic", "gp", "ann", "neat", "feedback"

BRAINS = {
    **{name: kind() for name, kind in brains.KINDS.items()},
    **{f"{gate} gates": brains.Markov(gates=gate) for gate in GATES[1:]},
    "both logic gates": brains.Markov(gates=GATES[:2], hidden=13, outputs_readable=True),
    "buffet": brains.Markov(gates=GATES[:5]),
    "sparse discrete rnn": brains.RNN(sparse=True, discrete=True, layers=[]),
    "rnn by sign": brains.RNN(binarize="sign", layers=[3, 5]),
    "ctrnn of bits": brains.CTRNN(
        genome=genomes.Bits(), wiring="layered", mirrored=True, start="centre-crossing"
    ),
    "growing citrus": brains.CiTRuS(
        genome=genomes.Graph(rates={"abrupt_node": 1, "abrupt_link": 0.5, "creep": 0.5})
    ),
    "own": own.Leaky(),
}

TASKS = {
    **{name: kind() for name, kind in tasks.KINDS.items()},
    "walker": tasks.Walker(time=12, dt=1, sensor=True),
    "hexapod": tasks.Hexapod(time=12, dt=1, generator="mixed"),
    "visual-categorization": tasks.VisualCategorization(speed=20, dt=1, offsets=[-20, 5, 30]),
    "double-pole": tasks.DoublePole(steps=14, velocities=False, with_concepts=True),
    "classification": tasks.Classification(rows=60, steps=2),
    "gymnasium": tasks.Gymnasium(episodes=3, steps=25, hide=[1, 3], concepts="observation[1]"),
    "pendulum": tasks.Gymnasium(
        env="Pendulum-v1", episodes=2, steps=8, cuts=[-0.5, 0.5], concepts="observation[2]"
    ),
    "noisy": tasks.BlockCatching(noise=0.2, steps=9, width=7, gap=1),
    "coloured": tasks.BlockCatching(colour=True, steps=9, width=7, gap=1),
    "own": own.Corridor(),
    "own reals": own.Follow(noise=0.1),
}


def keys(count, seed=1):
    return stream_keys(np.array([seed]), Purpose.BIRTH, np.arange(count))


def founders(brain, sensors, actions, count, seed=1):
    return brain.encoding(sensors, actions).random(keys(count, seed))


def behaviour(brain, networks, actions, inputs, own_keys=None):
    """For sensors of 0 and 1, the actions and then the memory, as reals `[step, channel, agent, case]`."""
    _, sensors, agents, cases = inputs.shape
    activity, seen = networks.start(cases, keys(agents) if own_keys is None else own_keys), []
    for sensed in inputs:
        acted = activity.step(convert(pack(sensed), sensors, brain.real), np.arange(agents))
        seen.append(
            np.concatenate([convert(acted, actions, True), convert(activity.memory, brain.hidden, True)])
        )
    return np.array(seen)
