import numpy as np
import reference
from hypothesis import given, settings, strategies as st

from animat.kernels import unpack
from animat.measures import ALL_ALIVE, cut_at_medians

KINDS = [
    lambda rng, shape: rng.normal(size=shape),
    lambda rng, shape: np.tanh(9 * rng.normal(1, size=shape)),
    lambda rng, shape: rng.choice([-1, 0, 1], shape) * 10 ** rng.uniform(-45, 38, shape),
    lambda rng, shape: rng.choice([-3e38, -1e-45, 0, 1e-45, 1, 3e38], shape, p=rng.dirichlet([0.5] * 6)),
    lambda rng, shape: rng.random(shape) < rng.random(),
    lambda rng, shape: np.full(shape, rng.normal()),
]


@settings(max_examples=200)
@given(
    st.integers(0, 2**32),
    st.tuples(
        st.integers(1, 5), st.sampled_from([1, 8, 11]), st.integers(1, 2), st.sampled_from([1, 2, 15, 33, 64])
    ),
    st.sampled_from(KINDS),
    st.sampled_from([np.float32, np.float64]),
    st.booleans(),
)
def test_each_node_is_cut_at_its_own_median(seed, shape, kind, dtype, some_end):
    rng, (steps, nodes, agents, cases) = np.random.default_rng(seed), shape
    values, planes = kind(rng, shape).astype(dtype), np.full((steps, 3, agents, cases), 77, np.uint8)
    alive = np.arange(steps)[:, None, None] <= rng.integers(
        0 if some_end else steps - 1, steps, (agents, cases)
    )
    cut_at_medians(values, alive if some_end else ALL_ALIVE, planes, 1)
    assert (planes[:, 0] == 77).all()
    for agent in range(agents):
        samples, ours = (
            both[:, :, agent].swapaxes(1, 2)[alive[:, agent]]
            for both in (values, unpack(planes[:, 1:], nodes, axis=1))
        )
        assert ours.tolist() == reference.bits(samples, "median")
