import numpy as np
import pytest
from scipy import stats

from animat.kernels.streams import Purpose, below, draw, poisson, stream_keys, uniform

KEYS = stream_keys(np.array([7]), Purpose.BIRTH, np.arange(20_000))


def test_a_stream_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [draw(np.uint64(1234567), index) for index in range(3)] == published


def test_neighbouring_seeds_and_purposes_share_no_key():
    keys = [stream_keys(np.arange(50), purpose, np.arange(1_000)) for purpose in Purpose]
    assert len(np.unique(keys)) == np.size(keys)


def test_the_extreme_bits_stay_in_range():
    lowest, highest = np.uint64(0), np.uint64(2**64 - 1)
    assert (below(lowest, 5_000), below(highest, 5_000)) == (0, 4_999)
    assert uniform(lowest) == 0
    assert 0.999 < uniform(highest) < 1


@pytest.mark.parametrize("mean", [0.1, 25.0, 1_700.0])
def test_poisson_counts_follow_their_distribution(mean):
    counts = np.sort([poisson(key, mean) for key in KEYS])
    values = np.unique(counts)
    observed = np.searchsorted(counts, values, side="right") / len(counts)
    assert np.abs(observed - stats.poisson.cdf(values, mean)).max() < 1.95 / np.sqrt(len(counts))
