"""A cart with two poles: the equations of Gomez, Schmidhuber and Miikkulainen (2008)."""

import math

from animat.kernels import Array, inline, jit
from animat.kernels.maths import absolute, maximum, multiply_add, narrowed, small_cos, small_sin
from animat.kernels.tiles import Tile, lanes_of, nonzero, where
from animat.tasks._bodies._lanes import read, read_action, write, write_channel

TRACK_LIMIT, TILT_LIMIT = 2.4, math.radians(36)
HALF_LENGTHS = 0.5, 0.05
CONTROL_STEP, MAX_FORCE = 0.02, 10.0

_CART_MASS, _POLE_MASSES, _GRAVITY = 1.0, (0.1, 0.01), -9.8
_SUBSTEPS = 2
_SENSOR_SCALES = 1 / 4.8, 1 / 2, 1 / 0.52, 1 / 2, 1 / 0.52, 1 / 2

# Runge and Kutta's method: each slope's share of the step, and how far along it the next one is taken.
_WEIGHTS, _REACHES = (1 / 6, 1 / 3, 1 / 3, 1 / 6), (0.5, 0.5, 1.0, 0.0)

# The rows of the state. It starts with the place and the velocity of the cart, the long and the short pole.
# Any rows from `WOBBLES` on are a ring: how much the cart and the long pole moved in the last steps.
MOTION, UP, SURVIVED, WOBBLES = 6, 6, 7, 8

_Motion = tuple[Tile, Tile, Tile, Tile, Tile, Tile]


@jit
def step_carts(
    state: Array,
    actions: Array,
    sensors: Array,
    flags: Array,
    busy: Array,
    step: int,
    least_force: float,
    cart_friction: float,
    hinge_friction: float,
) -> bool:
    """Make this step, of which the first is 1, or for 0 only sense. Says whether any episode ended in it.

    Args:
        flags: Gets whether each episode goes on, and in a second plane, if any, the signs of the velocities.
        busy: How many tiles have an episode that goes on, and then their numbers. It is brought up to date.
    """
    ended, kept, ring = False, 0, state.shape[1] - WOBBLES
    for place in range(1, busy[0] + 1):
        tile = busy[place]
        first, lane = tile * state.shape[1], tile * lanes_of(state)
        was_up, old = read(state, first + UP), _read_motion(state, first)
        up, new = was_up, old
        if step:
            force = read_action(actions, 0, lane) * MAX_FORCE
            force = where(absolute(force) < least_force, where(force < 0, -least_force, least_force), force)
            for _ in range(_SUBSTEPS):
                new = _advanced(new, force, cart_friction, hinge_friction)
            tilt = maximum(absolute(new[2]), absolute(new[4]))
            up = where(absolute(new[0]) <= TRACK_LIMIT, where(tilt <= TILT_LIMIT, was_up, 0), 0)
            write(state, first + SURVIVED, read(state, first + SURVIVED) + up)
            if ring:
                slot = first + WOBBLES + step % ring
                wobble = absolute(new[0]) + absolute(new[1]) + absolute(new[2]) + absolute(new[3])
                write(state, slot, where(up, wobble, read(state, slot)))
        for row in range(MOTION):
            value = where(was_up, new[row], old[row])
            write(state, first + row, value)
            if len(sensors) == MOTION or row % 2 == 0:
                channel = row if len(sensors) == MOTION else row // 2
                write_channel(sensors, channel, lane, narrowed(value * _SENSOR_SCALES[row]))
        if len(flags) > 1:
            write_channel(flags, 1, lane, (new[1] > 0) + where(new[3] > 0, 2, 0) + where(new[5] > 0, 4, 0))
        if nonzero(up < was_up):
            ended = True
            write(state, first + UP, up)
            write_channel(flags, 0, lane, up)
        if nonzero(up):
            kept += 1
            busy[kept] = tile
    busy[0] = kept
    return ended


@inline
def _read_motion(state: Array, first: int) -> _Motion:
    return (
        read(state, first),
        read(state, first + 1),
        read(state, first + 2),
        read(state, first + 3),
        read(state, first + 4),
        read(state, first + 5),
    )


@inline
def _advanced(start: _Motion, force: Tile, cart_friction: float, hinge_friction: float) -> _Motion:
    end = probe = start
    for stage in range(len(_WEIGHTS)):
        slope = _slope(probe, force, cart_friction, hinge_friction)
        end = _along(end, slope, _WEIGHTS[stage] * (CONTROL_STEP / _SUBSTEPS))
        probe = _along(start, slope, _REACHES[stage] * (CONTROL_STEP / _SUBSTEPS))
    return end


@inline
def _along(start: _Motion, slope: _Motion, time: float) -> _Motion:
    return (
        multiply_add(slope[0], time, start[0]),
        multiply_add(slope[1], time, start[1]),
        multiply_add(slope[2], time, start[2]),
        multiply_add(slope[3], time, start[3]),
        multiply_add(slope[4], time, start[4]),
        multiply_add(slope[5], time, start[5]),
    )


@inline
def _slope(motion: _Motion, force: Tile, cart_friction: float, hinge_friction: float) -> _Motion:
    _, velocity, long_angle, long_spin, short_angle, short_spin = motion
    long_cos, long_pull, long_force, long_mass = _pole(0, long_angle, long_spin, hinge_friction)
    short_cos, short_pull, short_force, short_mass = _pole(1, short_angle, short_spin, hinge_friction)
    friction = where(velocity > 0, cart_friction, where(velocity < 0, -cart_friction, 0))
    acceleration = (force - friction + long_force + short_force) / (_CART_MASS + long_mass + short_mass)
    return (
        velocity,
        acceleration,
        long_spin,
        multiply_add(acceleration, long_cos, long_pull) * (-0.75 / HALF_LENGTHS[0]),
        short_spin,
        multiply_add(acceleration, short_cos, short_pull) * (-0.75 / HALF_LENGTHS[1]),
    )


@inline
def _pole(pole: int, angle: Tile, spin: Tile, friction: float) -> tuple[Tile, Tile, Tile, Tile]:
    """Its cosine, the pull of gravity and friction on it, and the force and the mass that the cart feels."""
    mass, length, sine, cosine = _POLE_MASSES[pole], HALF_LENGTHS[pole], small_sin(angle), small_cos(angle)
    pull, leaning = multiply_add(sine, _GRAVITY, spin * (friction / (mass * length))), cosine * (0.75 * mass)
    force = multiply_add(leaning, pull, spin * spin * (mass * length) * sine)
    return cosine, pull, force, mass - leaning * cosine
