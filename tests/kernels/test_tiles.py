import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from animat.kernels.tiles import TILE, copy_bytes, load, lowest_bit, nonzero, store, where


def mix(first, second, out, count):
    for start in range(0, count, TILE):
        a, b = load(first, start, count - start), load(second, start, count - start)
        store(out, start, count - start, where(a < b, a - b, (a + 200) & b | (a == b) & 3))


unchecked, checked = numba.njit(mix), numba.njit(mix, boundscheck=True)


@pytest.mark.parametrize("count", [1, 63, 64, 65, 200])
def test_tiles_agree_with_numpy_and_leave_other_lanes_alone(count):
    a, b = np.random.default_rng(count).choice(np.array([0, 1, 127, 128, 255], np.uint8), (2, 256))
    out = np.full(256, 99, np.uint8)
    unchecked(a, b, out, count)
    expected = np.where(a < b, a - b, (a + 200) & b | (a == b) * 3)
    assert out.tolist() == expected[:count].tolist() + [99] * (256 - count)


@pytest.mark.parametrize("size", [10, 64, 100])
def test_bounds_checking_allows_the_last_byte_and_no_more(size):
    array = np.zeros(size, np.uint8)
    checked(array, array, array, size)
    with pytest.raises(IndexError):
        checked(array, array, array, size + 1)


def test_overlapping_copies_and_lane_bits():
    @numba.njit
    def shift_and_find(array):
        copy_bytes(array, 3, array, 0, 61)
        return lowest_bit(nonzero(load(array, 0, TILE) == 40))

    assert shift_and_find(np.arange(64, dtype=np.uint8)) == 43


LOOKING_UP = """
import numba, numpy as np
from animat.kernels.lookups import look_up
from animat.kernels.tiles import load, store

@numba.njit
def translate(tables, indices):
    store(indices, 0, 64, look_up(tables, 3, load(indices, 0, 64)))

rng = np.random.default_rng(0)
tables, indices = rng.integers(0, 2**32, 8, np.uint32), rng.integers(0, 16, 64, np.uint8)
expected = tables[3:].view(np.uint8)[indices]
translate(tables, indices)
assert indices.tolist() == expected.tolist()
"""


@pytest.mark.parametrize("cpu", [{}, {"NUMBA_CPU_NAME": "generic"}], ids=["this", "any"])
def test_looking_up_is_indexing_on_every_cpu(cpu):
    subprocess.run([sys.executable, "-c", LOOKING_UP], env=os.environ | cpu, check=True)
