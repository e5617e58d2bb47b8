"""An agent's genome: its code, its inheritance, and how fast each part of it changes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from animat.ecology._layout import (
    BIRTHS,
    BIT,
    BITS_PER_WEIGHT,
    CODING_SITES,
    EVALUATION,
    FIRST_OF_THE_BODY,
    FLIPS,
    HIGH_BIT,
    INPUT_COUNT,
    SITES,
    THINGS,
    VISIBLE,
)
from animat.errors import InputError
from animat.genomes import gap_to_flip, mates_stretch
from animat.kernels import Array, apart, jit
from animat.kernels.records import Record
from animat.kernels.streams import Key, draw

_WEIGHT_STEP, _MIDDLE = 0.2, 7.5

_ABOUT = [*THINGS[:VISIBLE], "body"]
_GROUPS = [(network, about) for network in ("evaluation", "action") for about in _ABOUT] + [
    ("none", "nothing")
]
_GROUP_OF_INPUT = np.where(
    np.arange(INPUT_COUNT) < FIRST_OF_THE_BODY, np.arange(INPUT_COUNT) % VISIBLE, VISIBLE
)
_GROUP_OF_WEIGHT = np.concatenate([_GROUP_OF_INPUT, *[_GROUP_OF_INPUT + len(_ABOUT)] * 2])
_GROUP_OF_SITE = np.append(
    _GROUP_OF_WEIGHT.repeat(BITS_PER_WEIGHT), [len(_GROUPS) - 1] * (SITES - CODING_SITES)
)

# The sign with which each bit of a move leads in each direction.
_TOWARDS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])


def genome_of(weights: ArrayLike) -> Array:
    """The bits that code for the nearest weights to these: `[evaluation or high bit or low bit, input]`."""
    if np.shape(weights) != (3, INPUT_COUNT):
        raise InputError(f"weights: got shape {np.shape(weights)}. Pass 3 rows of {INPUT_COUNT}.")
    levels = np.rint(np.ravel(weights) / _WEIGHT_STEP + _MIDDLE).clip(0, 2 * _MIDDLE).astype(np.uint8)
    bits = np.unpackbits(levels[:, None], axis=1)[:, -BITS_PER_WEIGHT:]
    return np.pad(bits.ravel(), (0, SITES - CODING_SITES))


@jit
def weights_of(genome: Array) -> Array:
    """What `genome_of` was given, to the nearest step."""
    weights = np.empty((3, INPUT_COUNT), np.float32)
    express(genome, weights)
    return weights


@apart
def express(genome: Array, weights: Array) -> None:
    for gene in range(3 * INPUT_COUNT):
        level = 0
        for bit in range(BITS_PER_WEIGHT):
            level = 2 * level + genome[gene * BITS_PER_WEIGHT + bit]
        weights[gene // INPUT_COUNT, gene % INPUT_COUNT] = _WEIGHT_STEP * (level - _MIDDLE)


@apart
def inherit(heredity: Array, child: int, parent: int, mate: int, flip_rate: float, key: Key) -> None:
    """Two-point crossover, then mutation. A clone's mate is its parent."""
    first, stop = mates_stretch(draw(key, 0), SITES, 2)
    for site in range(SITES):
        giver = mate if first <= site < stop or site < stop - SITES else parent
        heredity[child, BIT, site] = heredity[giver, BIT, site]
        heredity[child, FLIPS, site] = heredity[giver, FLIPS, site]
        heredity[child, BIRTHS, site] = heredity[giver, BIRTHS, site] + 1
    site, turn = -1, 0
    while flip_rate:
        turn += 1
        site += gap_to_flip(draw(key, turn), flip_rate, SITES)
        if site >= SITES:
            break
        heredity[child, BIT, site] ^= 1
        heredity[child, FLIPS, site] += 1


def survey(heredity: Array) -> Record:
    """A row for each group of genes: means over its sites, and over these agents."""
    means = heredity.mean(axis=0)

    def by_group(values: Any) -> Array:
        return np.asarray(np.bincount(_GROUP_OF_SITE, values) / np.bincount(_GROUP_OF_SITE))

    levels = means[BIT, :CODING_SITES].reshape(3, INPUT_COUNT, -1) * 2 ** np.arange(BITS_PER_WEIGHT)[::-1]
    seeing = _WEIGHT_STEP * (levels.sum(axis=2)[:, :FIRST_OF_THE_BODY].reshape(3, -1, VISIBLE) - _MIDDLE)
    liking = seeing[EVALUATION].mean(axis=0)
    approach = (seeing[HIGH_BIT:] * _TOWARDS[..., None]).mean(axis=(0, 1))
    networks, about = np.array(_GROUPS, object).T
    return {
        "network": networks,
        "about": about,
        "substitutions": by_group(means[FLIPS]),
        "generations": by_group(means[BIRTHS]),
        "weight": np.concatenate([liking, [np.nan], approach, [np.nan] * 2]),
    }
