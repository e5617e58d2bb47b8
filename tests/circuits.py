"""Published CTRNNs with what they are known to do, and a plain CTRNN in doubles to run them.

The walker of five neurons and the visual agent are `cpg.ns` and `categorize.ns` of Beer's package,
EvolutionaryAgents 1.2. The walkers of two are from Izquierdo's repository `edizquierdo/degeneracy`.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from animat.tasks import Trials


class Circuit(NamedTuple):
    """`weights` are `[source, target]`, and `inputs` `[sensor, neuron]`. `motors` give the actions."""

    taus: np.ndarray
    biases: np.ndarray
    gains: np.ndarray
    weights: np.ndarray
    inputs: np.ndarray
    motors: list[int]


def run(circuit, task):
    """Drive all the cases by Euler's method. After each step, yields the episodes and the actions."""
    episodes = task.start(Trials.alike(np.arange(task.cases), 1))
    states = np.zeros((task.cases, len(circuit.taus)))
    outputs = expit(circuit.gains * (states + circuit.biases))
    for _ in range(task.duration):
        drive = outputs @ circuit.weights + episodes.sensors[:, 0].T @ circuit.inputs
        states += task.dt * (drive - states) / circuit.taus
        outputs = expit(circuit.gains * (states + circuit.biases))
        actions = (2 * outputs.T[circuit.motors, None] - 1).astype(np.float32, order="C")
        episodes.step(actions)
        yield episodes, actions


def finish(circuit, task):
    *_, (episodes, _) = run(circuit, task)
    return episodes


FIVE_NEURON_WALKER = Circuit(
    taus=np.array([6.196245, 2.515073, 8.670990, 9.918356, 9.252712]),
    biases=np.array([14.589926, 10.762988, -3.919602, 9.767480, -2.826332]),
    gains=np.ones(5),
    weights=np.array(
        [
            [-15.800203, 15.311454, -8.851767, -10.042705, -10.913972],
            [9.944963, -6.748288, 11.783310, -9.133361, 15.878405],
            [-12.175295, -13.495099, 8.688801, 7.616306, 11.278046],
            [-0.425391, -2.001676, -14.620253, 6.691054, -11.390638],
            [-4.839062, -11.424900, 11.858115, 0.490430, -6.396606],
        ]
    ),
    inputs=np.zeros((0, 5)),
    motors=[0, 1, 2],
)
FIVE_NEURON_SCORES = {200: 0.614287, 200.1: 0.614887 * 200 / 200.1, 220: 0.618191}
"""By `time`, to 2e-6. Beer's program prints 0.614887, having taken 2,001 steps and divided by 200."""


def _two_neurons(*genes):
    taus, biases, weights = np.split(np.array(genes), [2, 4])
    return Circuit(
        5.25 + 4.75 * taus, 16 * biases, np.ones(2), 16 * weights.reshape(2, 2), np.zeros((0, 2)), [0]
    )


TWO_NEURON_WALKERS = {
    0.595499: _two_neurons(0.330949, 0.623819, -0.848287, 0.491563, 0.902775, -0.970736, 0.961966, 0.494444),
    0.604123: _two_neurons(
        -0.124252, -0.323449, -0.672046, 0.035551, 0.682853, -0.696372, 0.925805, 0.852742
    ),
    0.604841: _two_neurons(-0.454558, 0.977483, -0.674458, 0.332745, 0.811227, -0.624966, 0.667811, 0.284072),
}
"""By their velocity between the first two lift-offs after time 220, to 0.001: one-neuron drive, dt 0.01."""


def _visual_agent():
    """Seven sensory neurons, five interneurons and two motor neurons; each layer is its own mirror image."""
    weights, mirror = np.zeros((14, 14)), np.r_[6:-1:-1, 11:6:-1, 13, 12]
    weights[:4, 7:12] = [
        [4.07551, 1.433255, -3.180425, 3.989905, -0.67503],
        [3.462965, 4.042955, 4.983135, -4.60503, 2.40565],
        [-0.1797455, -2.323155, 0.541775, -3.618625, 0.951835],
        [-4.42889, -2.097125, 3.27929, -2.097125, -4.42889],
    ]
    weights[7:10, 7:] = [
        [-2.76904, 4.4725, -3.393195, 1.259065, -4.237515, -1.477475, 4.681495],
        [4.202745, 2.431275, 2.29469, -4.951765, -4.288715, -3.238425, 5],
        [0.675355, -0.306845, -1.25805, -0.306845, 0.675355, 1.658875, 1.658875],
    ]
    kinds = [0] * 7 + [1, 2, 3, 2, 1, 4, 4]
    return Circuit(
        taus=np.take([1.004028, 1.791683, 1.2167835, 1.3812675, 1.2661145], kinds),
        biases=np.take([-3.0783569, 1.007835, 2.6153, -4.49254, -3.781045], kinds),
        gains=np.take([2.98106866, 1, 1, 1, 1], kinds),
        weights=np.where(weights, weights, weights[mirror][:, mirror]),
        inputs=np.eye(7, 14),
        motors=[12, 13],
    )


VISUAL_AGENT = _visual_agent()
VISUAL_OFFSETS = 10, 20, 30, 40, 50
VISUAL_GAPS = {
    "circle": (-18.183, -22.533, -18.864, -23.012, -25.580),
    "line": (-43.301, -44.147, -43.399, -43.797, -44.696),
}
"""The agent's x less the object's at the end, for each of the offsets."""
