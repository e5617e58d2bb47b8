import networkx
import numpy as np
import pytest
import reference
from built import agent_of, chance_gene, delay_line, logic_gene, mabe_agent, wires
from families import keys

from animat import interop
from animat.errors import AnimatError, InputError
from animat.genomes import Genomes
from animat.kernels import pack, unpack
from animat.tasks import NBack

ONE_BACK, BOTH = NBack(lags=1), ["deterministic", "probabilistic"]


def test_graphml_holds_every_node_and_link(tmp_path):
    graph = networkx.read_graphml(interop.write_graphml(delay_line(), tmp_path / "agent.graphml"))
    assert graph.is_directed()
    assert dict(graph.nodes(data="role")) == {"S0": "sensor", "A0": "action"} | {
        f"H{n}": "hidden" for n in range(4)
    }
    assert set(graph.edges(data="gates")) == {
        ("S0", "H0", "0"),
        ("H0", "H1", "1"),
        ("H1", "A0", "2"),
        ("S0", "H2", "3"),
    }
    with pytest.raises(AnimatError, match="No such file"):
        interop.write_graphml(delay_line(), tmp_path / "missing" / "agent.graphml")


def test_deterministic_transitions_are_the_plain_brains(golden):
    states = np.random.default_rng(0).integers(0, 1 << 14, 40)
    for line in golden[::2]:
        agent = mabe_agent(line)
        plain, tpm = (
            reference.Markov(agent.brain, list(agent.genome), 4, 2),
            interop.transition_matrix(agent).tpm,
        )
        for state in states:
            plain.nodes = [state >> node & 1 for node in range(14)]
            actions, memory = plain.step(plain.nodes[:4])
            assert tpm[state].tolist() == [0.5] * 4 + actions + memory


def test_chances_are_exact_and_survive_the_file(tmp_path):
    """Two gates can each turn H0 on: one with a chance of 1/4 or 2/3, by S0, and one with 1/5 if H0 is on."""
    genes = [chance_gene([0], [2], [[3, 1], [1, 2]]), chance_gene([2], [2], [[9, 0], [4, 1]])]
    path = interop.write_transition_matrix(
        agent_of(genes, ONE_BACK, gates=BOTH, hidden=1), tmp_path / "agent.npz"
    )
    with np.load(path, allow_pickle=False) as stored:
        assert stored["tpm"][:, 2] == pytest.approx([1 / 4, 2 / 3] * 2 + [2 / 5, 11 / 15] * 2)
        assert stored["cm"].tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 1]]
        assert stored["node_labels"].tolist() == ["S0", "A0", "H0"]


def test_chances_are_the_frequencies_of_the_running_brain():
    genome = reference.markov_genome(np.random.default_rng(2), 3_000, 2)
    genome[100:2_900:400], genome[101:2_901:400] = 42, 213
    agent = agent_of([genome], ONE_BACK, gates=BOTH, hidden=4)
    tpm = interop.transition_matrix(agent, assume_independent=True).tpm
    bits = (np.arange(64) >> np.arange(6)[:, None] & 1)[:, None].repeat(4_000, axis=2)
    activity = agent.brain.decode(Genomes.of([agent.genome]), 1, 1).start(bits.shape[2], keys(1))
    activity.set_memory(pack(bits[2:]))
    acted = activity.step(pack(bits[:1]), np.arange(1))
    after = np.vstack([unpack(acted, 1), unpack(activity.memory, 4)]).reshape(5, 64, -1).mean(axis=2)
    assert ((tpm[:, 1:] > 0.1) & (tpm[:, 1:] < 0.9)).any()
    assert tpm[:, 1:] == pytest.approx(after.T, abs=0.035)


def test_nodes_that_are_drawn_together_are_refused_unless_nothing_is_lost():
    def matrix(*genes):
        return interop.transition_matrix(agent_of(genes, ONE_BACK, gates=BOTH, hidden=3)).tpm

    alike = chance_gene([0], [2, 3], [[1, 0, 0, 1]] * 2)
    with pytest.raises(InputError, match=r"gate 0 draws H0 and H1 together.*assume_independent"):
        matrix(alike)
    with pytest.raises(InputError, match="H0 and H1 and H2"):
        matrix(chance_gene([0], [2, 3, 4], [[1, 0, 0, 1, 0, 1, 1, 0]] * 2))
    assert matrix(alike, logic_gene([0], [3], lambda _: 1))[0, 2:4].tolist() == [0.5, 1]
    assert matrix(chance_gene([0], [2, 3], [[1, 2, 3, 6]] * 2))[0, 2:4] == pytest.approx([3 / 4, 2 / 3])


@pytest.mark.parametrize(
    ("brain", "message"),
    [
        ({"gates": "ann"}, "hold real values"),
        ({"gates": "feedback"}, "gate 0 is a feedback gate"),
        ({"hidden": 19}, "21 nodes have .* fewer hidden nodes"),
    ],
)
def test_brains_without_a_matrix_are_refused(brain, message):
    with pytest.raises(InputError, match=message):
        interop.transition_matrix(agent_of([[58, 197, *wires([0], [2]), *[0] * 300]], ONE_BACK, **brain))
