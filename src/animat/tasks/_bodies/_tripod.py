"""Telling a tripod gait from the last two landings of each of six feet."""

from typing import NamedTuple

import numpy as np

from animat.kernels import Array

# In cycles. Left front, left rear and right middle land together, and the others half a cycle later.
_PHASES, _TOLERANCE = np.array([0, 0.5, 0, 0.5, 0, 0.5]), 0.15


class Rhythm(NamedTuple):
    """The last cycle of some walks.

    Attributes:
        cycle: Its number of steps; NaN unless all six legs keep it, up to the end.
        phases: How far into the left front leg's cycle each foot lands, `[..., leg]`.
    """

    cycle: Array
    phases: Array
    tripod: Array


def rhythm_of(landings: Array, steps: int) -> Rhythm:
    """From the last two steps in which each foot came down, `[2, leg, ...]`, in walks of this many steps."""
    before, last = np.moveaxis(landings, 1, -1)
    cycle = (last - before).mean(axis=-1, keepdims=True)
    kept = (abs(last - before - cycle) <= _TOLERANCE * cycle) & (steps - last <= (1 + _TOLERANCE) * cycle)
    cycle = np.where(kept.all(axis=-1, keepdims=True), cycle, np.nan)
    phases = (last - last[..., :1]) / cycle
    errors = phases - _PHASES
    # The first error is 0, so this is the widest gap between two legs wherever that is small.
    tripod = np.ptp(errors - np.rint(errors), axis=-1) <= _TOLERANCE
    return Rhythm(cycle[..., 0], phases - np.floor(phases), tripod)
