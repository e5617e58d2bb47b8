import circuits
import numpy as np
import pytest
from families import founders, keys
from scipy.special import expit, logit

import animat
from animat.brains import CTRNN, Circuit, CiTRuS
from animat.genomes import Bits, Genomes, Graph
from animat.tasks import VisualCategorization, Walker


def plain(brain, circuit, inputs, actions):
    """The actions and the hidden states, `[step, channel]`, from the equations in double floats."""
    states, seen = np.zeros(len(circuit.biases)), []
    states[0] = 0.1 * (brain.wiring == "legs")
    rates = np.nan_to_num(brain.dt / circuit.time_constants)
    for sensed in inputs:
        carried = np.concatenate(
            [sensed, expit(circuit.gains * (states + circuit.biases)) - 0.5 * brain.is_centred]
        )
        drive, rate = carried @ circuit.weights, rates
        if brain.gated:
            drive += np.einsum("j,k,jki", carried, carried, circuit.products)
            rate = expit(logit(rates) + carried @ circuit.gates)
        states = states + rate * (drive - states)
        outputs = expit(circuit.gains * (states + circuit.biases))
        seen.append([*(2 * outputs[:actions] - 1), *states[actions:][: brain.hidden]])
    return np.array(seen)


def ours(brain, genomes, inputs, actions):
    """From `[step, sensor, agent, case]` to `[step, channel, agent, case]`."""
    activity = brain.decode(genomes, inputs.shape[1], actions).start(inputs.shape[3], keys(len(genomes)))
    everyone = np.arange(len(genomes))
    return np.array([np.vstack([activity.step(sensed, everyone), activity.memory]) for sensed in inputs])


def signal(steps, *shape):
    return np.random.default_rng(0).uniform(-1, 1, (steps, *shape)).astype(np.float32)


def circuit_of(brain, sensors, actions, seed=1):
    return brain.circuit(founders(brain, sensors, actions, 1, seed)[0], sensors, actions)


GROWN = Graph(rates={"abrupt_link": 30, "abrupt_node": 3})


@pytest.mark.parametrize("cases", [1, 7, 40])
@pytest.mark.parametrize(
    "brain",
    [
        CTRNN(hidden=3, max_weight=3, max_bias=3),
        CTRNN(wiring="layered", mirrored=True, max_weight=3, max_bias=3, genome=Bits()),
        CTRNN(wiring="legs", hidden=6, max_weight=3, max_bias=3, centred=True),
        CiTRuS(hidden=2, max_weight=1, max_bias=3, time_constants=(0.1, 1)),
        CiTRuS(genome=GROWN, max_weight=3, max_bias=3),
    ],
    ids=["full", "layered", "legs", "citrus", "grown"],
)
def test_networks_follow_their_equations(brain, cases):
    genomes = brain.encoding(6, 6).mutate(founders(brain, 6, 6, 19), np.arange(19), keys(19, 2))
    inputs = signal(25, 6, 19, cases)
    done = ours(brain, genomes, inputs, 6)
    for agent in range(0, 19, 3):
        expected = plain(brain, brain.circuit(genomes[agent], 6, 6), inputs[..., agent, -1], 6)
        assert done[..., agent, -1] == pytest.approx(expected, abs=2e-5)


def published(circuit, task, **settings):
    """The agent of a circuit, whose sensory neurons come first and whose motor neurons are named."""
    sensory, neurons = list(range(task.sensors)), len(circuit.taus)
    order = [*circuit.motors, *(n for n in range(task.sensors, neurons) if n not in circuit.motors), *sensory]
    brain = CTRNN(hidden=neurons - task.sensors - task.actions, dt=task.dt, **settings)
    weights = np.vstack([circuit.inputs, circuit.weights[order]])[:, order]
    ours = Circuit(weights, circuit.biases[order], circuit.taus[order], circuit.gains[order])
    return animat.Agent(brain, brain.genome_of(ours, task.sensors, task.actions), task)


def test_beers_walker_walks_as_far_as_in_his_program():
    for time, score in circuits.FIVE_NEURON_SCORES.items():
        agent = published(circuits.FIVE_NEURON_WALKER, Walker(time=time))
        assert animat.evaluate(agent).score == pytest.approx(score, abs=2e-6)


@pytest.mark.parametrize(("velocity", "circuit"), circuits.TWO_NEURON_WALKERS.items())
def test_two_neurons_walk_as_listed(velocity, circuit):
    def walk(steps):
        return animat.evaluate(published(circuit, Walker(drive="one-neuron", dt=0.01, time=steps / 100)))

    down = walk(33_000).trace.actions[0, :, 0] > 0
    lifts = 22_002 + np.flatnonzero(down[22_000:-1] > down[22_001:])[:2]
    assert np.diff([walk(step).score * step for step in lifts]) / np.diff(lifts) == pytest.approx(
        velocity, abs=0.001
    )


def test_beers_visual_agent_ends_where_it_does_in_his_program():
    task = VisualCategorization(avoid="line", offsets=circuits.VISUAL_OFFSETS)
    scores = animat.evaluate(
        published(circuits.VISUAL_AGENT, task, wiring="layered", mirrored=True)
    ).case_scores
    gaps = -45 * np.concatenate([1 - scores[:5], scores[5:]])
    errors = np.sort(abs(gaps - np.ravel(list(circuits.VISUAL_GAPS.values()))))
    # In some trials a ray grazes an edge, and even in doubles a change of 1e-8 moves the end by up to 3.
    assert errors[5] < 0.002
    assert errors[-1] < 4


def test_citrus_without_gates_and_products_is_the_ctrnn():
    settings, inputs = {"hidden": 3, "max_weight": 5, "time_constants": (0.1, 10)}, signal(300, 2, 1, 4)
    for seed in range(8):
        circuit = circuit_of(CTRNN(**settings), 2, 2, seed)
        circuit.time_constants[0] = 0.1
        first, second = (
            ours(brain, Genomes.of([brain.genome_of(circuit, 2, 2)]), inputs, 2)
            for brain in (CTRNN(**settings), CiTRuS(**settings))
        )
        assert first == pytest.approx(second, abs=2e-5)


def test_centre_crossing_gives_beers_example_and_rests_with_every_neuron_half_on():
    brain = CTRNN(hidden=0, start="centre-crossing")
    encoding, example = brain.encoding(0, 2), brain.genome_of(Circuit([[4.5, -1], [1, 4.5]], 0, 1), 0, 2)
    assert brain.circuit(encoding.start(example[None])[0], 0, 2).biases == pytest.approx([-2.75, -1.75])
    for brain in (
        CiTRuS(hidden=2, start="centre-crossing", max_weight=2),
        CTRNN(wiring="layered", mirrored=True, start="centre-crossing", max_weight=2),
        CTRNN(genome=Graph(), hidden=0, start="centre-crossing"),
    ):
        circuit = circuit_of(brain, 6, 6)
        carried = np.append(np.zeros(6), np.full(len(circuit.biases), 0.5 * (not brain.is_centred)))
        products = np.einsum("j,k,jki", carried, carried, circuit.products) if brain.gated else 0
        assert carried @ circuit.weights + products + circuit.biases == pytest.approx(0, abs=1e-9)


def test_the_hexapod_controller_has_fifty_parameters_in_the_notes_pattern():
    brain = CTRNN(wiring="legs", hidden=12, genome=Bits())
    assert len(founders(brain, 6, 18, 1)[0]) == 200
    circuit = circuit_of(CTRNN(wiring="legs", hidden=12), 6, 18)
    legs = [[3 * leg, 3 * leg + 1, 3 * leg + 2, 18 + 2 * leg, 19 + 2 * leg] for leg in range(6)]
    blocks = {(a, b): circuit.weights[6:][np.ix_(legs[a], legs[b])] for a in range(6) for b in range(6)}
    for (a, b), block in blocks.items():
        like = (
            (0, 0)
            if a == b
            else (0, 3)
            if abs(a - b) == 3
            else (0, 1)
            if abs(a - b) == 1 and a // 3 == b // 3
            else None
        )
        assert (block == (blocks[like] if like else 0)).all()
        assert (circuit.weights[a, legs[b]] == circuit.weights[0, legs[0]] * (a == b)).all()
    assert [np.count_nonzero(blocks[pair]) for pair in ((0, 0), (0, 3), (0, 1))] == [25, 5, 5]
    assert np.diag(blocks[0, 3]).all()
    assert (
        len(set(np.concatenate([circuit.weights.ravel(), circuit.biases, circuit.time_constants])) - {0})
        == 50
    )


@pytest.mark.parametrize(
    "brain",
    [
        CTRNN(wiring="layered", mirrored=True, hidden=5, max_weight=5, max_bias=2),
        CiTRuS(mirrored=True, hidden=3, max_weight=2),
    ],
)
def test_a_mirrored_network_answers_the_mirrored_world_in_mirror_image(brain):
    genomes, inputs = founders(brain, 7, 2, 5), signal(15, 7, 5, 3)
    actions, mirrored = (ours(brain, genomes, given, 2)[:, :2] for given in (inputs, inputs[:, ::-1].copy()))
    assert actions == pytest.approx(mirrored[:, ::-1], abs=1e-4)
    assert abs(actions - mirrored).max() > 1e-3
    assert brain.gated or len(genomes[0]) == 47


@pytest.mark.parametrize("kind", [CTRNN, CiTRuS])
def test_no_state_exceeds_its_inputs_at_the_fastest_time_constant(kind):
    brain = kind(hidden=3, time_constants=(0.1, 0.1))
    states = ours(brain, founders(brain, 2, 2, 50), signal(500, 2, 50, 1), 2)[:, 2:]
    assert 10 < abs(states).max() <= 16 * (7 + 15 * brain.gated)


@pytest.mark.parametrize(
    ("brain", "message"),
    [
        ({"time_constants": [0.05, 1]}, "brain.time_constants: .*faster than a step is unstable"),
        ({"wiring": "legs"}, "brain.wiring: 4 sensors, 2 actions and 8 hidden nodes cannot all be shared"),
        ({"genome": {"kind": "graph"}, "mirrored": True}, "brain.mirrored: a graph genome has no symmetry"),
        ({"genome": {"kind": "grpah"}}, 'brain.genome.kind: "grpah" is not known. Did you mean "graph"'),
        (
            {"genome": {"kind": "graph", "rates": {"creeep": 1}}},
            'brain.genome.rates.creeep: .*Did you mean "creep"',
        ),
        ({"hidden": 600}, "brain.hidden: .*606 nodes, and the limit is 512"),
        ({"kind": "citrus", "hidden": 400}, "brain.hidden: this makes over 1,000,000 parameters"),
    ],
)
def test_a_brain_that_cannot_work_is_refused(brain, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.Experiment(brain={"kind": "ctrnn"} | brain)


def test_a_circuit_that_does_not_fit_is_refused():
    for brain, circuit in (
        (CTRNN(hidden=0, mirrored=True), Circuit([[1, 2], [3, 4]], 0, 1)),
        (CTRNN(hidden=0), Circuit(20, 0, 1)),
        (CTRNN(hidden=0), Circuit(1, 0, 1, gates=1)),
        (CTRNN(hidden=0), Circuit([1, 2, 3], 0, 1)),
    ):
        with pytest.raises(animat.AnimatError, match="circuit: "):
            brain.genome_of(circuit, 0, 2)
