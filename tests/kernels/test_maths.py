import numba
import numpy as np
import pytest
from scipy.special import expit

from animat.kernels import convert, maths, pack
from animat.kernels.tiles import REALS, load, store

MAGNITUDES = np.concatenate([np.geomspace(1e-44, 3e38, 50_000), np.linspace(0, 110, 50_001)])
VALUES = np.concatenate([MAGNITUDES, -MAGNITUDES]).astype(np.float32)


def applied(function, values):
    @numba.njit
    def over(values, out):
        for first in range(0, len(values), REALS):
            store(out, first, len(values) - first, function(load(values, first, len(values) - first)))

    over(values, out := np.empty_like(values))
    return out


@pytest.mark.parametrize(
    ("ours", "exact", "values", "relative", "absolute"),
    [
        (maths.tanh, np.tanh, VALUES, 5e-7, 1e-44),
        (maths.sigmoid, expit, VALUES, 0, 2e-7),
        (maths.exp, np.exp, VALUES[VALUES < 88.7], 3e-7, 2e-45),
        (maths.log, np.log, VALUES[VALUES > 0], 4e-7, 0),
        (maths.sin, np.sin, VALUES[abs(VALUES) < 1e5], 0, 1e-6),
        (maths.cos, np.cos, VALUES[abs(VALUES) < 1e5], 0, 1e-6),
    ],
    ids=lambda argument: getattr(argument, "__name__", ""),
)
def test_accuracy(ours, exact, values, relative, absolute):
    np.testing.assert_allclose(applied(ours, values), exact(values.astype(float)), relative, absolute)


def test_doubles():
    @numba.njit
    def over(values, out):
        for first in range(0, len(values), 8):
            x = load(values, first, 8)
            for row, tile in enumerate((maths.small_sin(x), maths.small_cos(x), maths.atan2(x, x * x))):
                store(out, row * len(values) + first, 8, tile)

    values = np.concatenate([np.linspace(-1, 1, 800), np.geomspace(1, 1e6, 800)])
    over(values, out := np.empty((3, len(values))))
    for largest, error in ((np.radians(36), 3e-14), (1, 2e-11)):
        small = abs(values) <= largest
        np.testing.assert_allclose(out[:2, small], [np.sin(values[small]), np.cos(values[small])], 0, error)
    np.testing.assert_allclose(out[2], np.arctan2(values, values**2), 0, 1e-13)


def test_the_ends_of_the_range():
    assert abs(applied(maths.sin, VALUES)).max() == abs(applied(maths.tanh, VALUES)).max() == 1
    assert np.isinf(applied(maths.exp, VALUES[VALUES > 88.73])).all()
    assert applied(maths.finite, np.float32([np.nan, np.inf, -np.inf, -3])).tolist() == [0, 0, 0, -3]


@pytest.mark.parametrize("shape", [(1, 1, 1), (8, 3, 5), (9, 2, 64), (20, 3, 67), (0, 2, 2)])
def test_the_adapter_agrees_with_numpy(shape):
    reals = np.random.default_rng(0).choice(np.float32([-1, 0, 1e-30, 2]), shape)
    words = convert(reals, len(reals), real=False)
    assert np.array_equal(words, pack(reals > 0))
    assert np.array_equal(convert(words, len(reals), real=True), reals > 0)
