"""The bodies one episode at a time, in doubles and in the world's own coordinates; and a scripted gait."""

import functools
from math import atan2, cos, pi, sin

import numpy as np
from matplotlib.path import Path
from scipy.linalg import solve_discrete_are

from animat import Agent
from animat.brains import NumpyBrain

LIMIT = pi / 6


class Leg:
    def __init__(self, angle, joint=0.0):
        self.angle, self.spin, self.joint, self.last_x = angle, 0.0, joint, 0.0
        self.foot = joint + 15 * sin(angle), 15 * cos(angle)

    def push(self, actions):
        foot, forward, backward = (np.clip(actions, -1, 1).astype(float) + 1) / 2
        self.down, self.force = foot > 0.5, 0.05 * (forward - backward)
        outwards = (self.angle < -LIMIT and self.force > 0) or (self.angle > LIMIT and self.force < 0)
        return self.force if self.down and not outwards else 0

    def move(self, x, dt):
        if self.down:
            angle = self.angle if x == self.last_x else atan2(self.foot[0] - x - self.joint, self.foot[1])
            self.angle, self.spin = angle, (angle - self.angle) / dt
        else:
            self.spin = min(max(self.spin - dt * 0.5 * self.force, -1), 1)
            self.angle += dt * self.spin
            if abs(self.angle) > LIMIT:
                self.angle, self.spin = np.sign(self.angle) * LIMIT, 0
            self.foot = x + self.joint + 15 * sin(self.angle), 15 * cos(self.angle)
        self.last_x = x


def walker(actions, dt):
    """After each step: x, the angle and whether the foot is down."""
    leg, x, v = Leg(LIMIT), 0, 0
    for own in actions:
        v = min(max(v + dt * leg.push(own), -6), 6)
        x += dt * v
        leg.move(x, dt)
        if not leg.down or x - leg.foot[0] > 20:
            v = 0
        yield x, leg.angle, leg.down


def hexapod(actions, dt, angles):
    """After each step: x and the six angles."""
    legs, x, v = list(map(Leg, angles, [12.5, 0, -12.5] * 2)), 0, 0
    for own in actions:
        v = min(max(v + dt * sum(map(Leg.push, legs, own.reshape(6, 3))), -1), 1)
        feet = []
        for number in (0, 1, 2, 5, 4, 3):
            leg = legs[number]
            leg.move(x, dt)
            if leg.down and x + leg.joint - leg.foot[0] < 20:
                feet.append((leg.foot[0], (5 + leg.foot[1]) * (1 if number < 3 else -1)))
        if len(feet) < 3 or not Path(feet).contains_point((x, 0)):
            v = 0
        x += dt * v
        yield x, *(leg.angle for leg in legs)


class Marching(NumpyBrain):
    """Its one node counts steps. Each foot is down for 12 of every 20, from its own phase on."""

    phases: tuple[float, ...]

    def shapes(self, sensors, actions):
        return {"unused": 1}

    def step(self, weights, sensors, memory):
        down = (memory - np.rint(20 * np.array(self.phases))[:, None]) % 20 < 12
        actions = np.where(down, 1, -1)[:, :, None] * np.array([[1], [1], [-1]])
        return actions.reshape(len(memory), -1, memory.shape[2]), memory + 1


def marcher(task, phases):
    return Agent(Marching(hidden=1, phases=phases), np.zeros(1, np.uint8), task)


def rays(corners):
    """The seven sensors of an agent at the origin, for a closed outline: the nearest crossing of an edge."""
    sensors, edges = [], np.roll(corners, -1, axis=0) - corners
    for angle in np.linspace(-pi / 12, pi / 12, 7):
        along, across = np.array([sin(angle), cos(angle)]), np.array([cos(angle), -sin(angle)])
        shares = -(corners @ across) / (edges @ across)
        distances = abs((corners + shares[:, None] * edges) @ along - 15)[(shares >= 0) & (shares <= 1)]
        sensors.append(10 * (220 - distances.min(initial=220)) / 220)
    return sensors


MASSES, HALF_LENGTHS = np.array([0.1, 0.01]), np.array([0.5, 0.05])


def cart(state, action, least_force, cart_friction):
    """The state after one control step."""
    force = 10 * min(max(float(action), -1), 1)
    force = max(abs(force), least_force) * (-1 if force < 0 else 1)

    def slope(state):
        angles, spins = state[2::2], state[3::2]
        pulls = 0.000002 * spins / (MASSES * HALF_LENGTHS) - 9.8 * np.sin(angles)
        forces = MASSES * (HALF_LENGTHS * spins**2 * np.sin(angles) + 0.75 * pulls * np.cos(angles))
        mass = 1 + MASSES @ (1 - 0.75 * np.cos(angles) ** 2)
        acceleration = (force - cart_friction * np.sign(state[1]) + forces.sum()) / mass
        turning = -0.75 * (acceleration * np.cos(angles) + pulls) / HALF_LENGTHS
        return np.array([state[1], acceleration, spins[0], turning[0], spins[1], turning[1]])

    for _ in range(2):
        first = slope(state)
        second = slope(state + 0.005 * first)
        third = slope(state + 0.005 * second)
        state = state + 0.01 / 6 * (first + 2 * second + 2 * third + slope(state + 0.01 * third))
    return state


@functools.cache
def pole_gains():
    """Gains on the unscaled state that balance the poles: the linear-quadratic regulator of `cart`."""
    moves = np.array([cart(1e-6 * unit, 0, 0, 0) for unit in np.eye(6)]).T / 1e-6
    pushes = cart(np.zeros(6), 1e-6, 0, 0)[:, None] / 1e-6
    cost = solve_discrete_are(moves, pushes, np.diag([1, 1, 1, 1, 1, 0.01]), 100)
    return -np.linalg.solve(100 + pushes.T @ cost @ pushes, pushes.T @ cost @ moves)[0]
