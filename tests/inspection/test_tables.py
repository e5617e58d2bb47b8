import itertools
from collections import Counter

import numpy as np
import own
import polars as pl
import pytest
import reference
from built import agent_of, delay_line, logic_gene, mabe_agent
from families import founders

import animat
from animat import brains, inspection, tasks
from animat.errors import InputError
from animat.measures.subsets import Predictions, subset_bound


def founder(brain, task):
    return animat.Agent(brain, founders(brain, task.sensors, task.actions, 1)[0], task)


def test_the_fragmentation_matrix_is_mabes(golden):
    (line,) = (line for line in golden if "fragmentation" in line)
    agent, theirs = mabe_agent(line), np.array(line["fragmentation"]["matrix"])
    table = inspection.fragmentation_matrix(agent)
    for row, concept in enumerate(("to catch", "moving left")):
        ours = table.filter(concept=concept)
        assert ours["nodes"].to_list() == [
            [f"H{n}" for n in subset] for subset in line["fragmentation"]["subsets"]
        ]
        assert ours["of_entropy"].to_numpy() == pytest.approx(theirs[row, :-2], abs=1e-6)
        assert ours["of_memory"].to_numpy() == pytest.approx(theirs[row, :-2] / theirs[row, -1], abs=1e-5)
    # MABE's other eight features, and the entropies of the subsets.
    trace = animat.evaluate(agent).trace
    catch, left = (trace.concepts[..., concept].ravel() == 1 for concept in (0, 1))
    features = [catch, left, catch & ~catch, catch, catch & ~catch, ~catch]
    features += [catch & left, ~catch & left, catch & ~left, ~catch & ~left, np.arange(len(catch))]
    found = Predictions(np.column_stack(features), trace.memory.reshape(-1, 8))
    shared = found.shared(list(map(tuple, line["fragmentation"]["subsets"]))).T
    assert shared[:-1] == pytest.approx(theirs[:-1, :-2] * theirs[:-1, -2:-1], abs=2e-6)
    assert shared[-1] == pytest.approx(theirs[-1, :-2], abs=1e-5)
    assert np.transpose([found.entropy, found.known])[:-1] == pytest.approx(theirs[:-1, -2:], abs=1e-6)
    sizes = np.array(list(map(len, line["fragmentation"]["subsets"])))
    expected = [sizes[row[:-2] >= 0.9 * row[-1]].min() for row in theirs[:2]]
    assert inspection.fragmentation(agent)["fragmentation"][:2].to_list() == expected
    assert inspection.fragmentation(agent, of="entropy")["fragmentation"][:2].to_list() == [None, None]


def test_states_too_wide_for_one_word_are_counted():
    bits = np.random.default_rng(0).integers(0, 2, (70_000, 17), np.uint8)
    found = Predictions(np.arange(len(bits))[:, None], bits)
    assert found.shared([tuple(range(16))])[0, 0] == pytest.approx(animat.measures.entropy(bits[:, :16]))


def test_gates_and_wiring_are_mabes_less_the_dead_ends(golden):
    line = next(line for line in golden if line["id"] == "deterministic-45")
    agent = mabe_agent(line)
    names = inspection.nodes(agent).all
    unread = set() if agent.brain.outputs_readable else {4, 5}
    gates = [
        (
            [names[n] for n in sorted(set(gate["inputs"]) - unread)],
            [names[n] for n in sorted(set(gate["outputs"])) if n > 3],
        )
        for gate in line["gates"]
    ]
    assert inspection.gates(agent).select("inputs", "outputs").rows() == gates
    assert set(inspection.wiring(agent).rows()) == {
        link for gate in gates for link in itertools.product(*gate)
    }


@pytest.mark.parametrize(
    ("brain", "task"),
    [
        (brains.RNN(hidden=3), own.Corridor()),
        (brains.RNN(hidden=3, binarize="sign"), own.Corridor()),
        (brains.LSTM(hidden=20), own.Follow(noise=0.1)),
    ],
)
def test_real_memory_is_cut_as_for_r_and_only_living_steps_count(brain, task):
    agent = founder(brain, task)
    outcome = animat.evaluate(agent, seed=3)
    trace, alive = outcome.trace, outcome.trace.alive
    assert alive.all() != isinstance(task, own.Corridor)
    memory, sensors = (
        np.array(reference.bits(values[alive], brain.binarize)) for values in (trace.memory, trace.sensors)
    )
    world, nothing = trace.concepts[alive], [()] * alive.sum()
    assert reference.information(world, memory, sensors) == pytest.approx(outcome.R)
    table = inspection.fragmentation_matrix(agent, largest_subset=2, seed=3)
    assert set(table["size"]) == {1, 2, brain.hidden}
    for concept, nodes, bits in table.select("concept", "nodes", "bits").rows():
        column, columns = list(task.concept_values).index(concept), [int(node[1:]) for node in nodes]
        assert bits == pytest.approx(
            reference.information(world[:, [column]], memory[:, columns], nothing), abs=1e-8
        )
    matrix = inspection.node_concept_matrix(agent, seed=3)
    assert matrix["bits"].to_numpy() == pytest.approx(
        np.ravel(reference.node_concept_matrix(world, memory, sensors)), abs=1e-9
    )
    seen = inspection.state_transitions(agent, seed=3)
    assert dict(seen.group_by("after").agg(pl.sum("count")).rows()) == Counter(
        "".join(map(str, row)) for row in memory
    )
    assert seen["starts"].sum() == task.cases


def test_information_flows_down_a_delay_line():
    flow = inspection.information_flow(delay_line())
    for period in inspection.PERIODS:
        assert set(flow.filter(period=period).select("source", "target", "role").rows()) == {
            ("S0", "H0", "necessary"),
            ("S0", "H2", "necessary"),
            ("H0", "H1", "alternative"),
            ("H2", "H1", "alternative"),
            ("H1", "A0", "necessary"),
        }
    assert flow["bits"].to_numpy() == pytest.approx(flow["entropy"].to_numpy())
    # Of the first four steps, two come before any bit can reach the action.
    acted = animat.evaluate(delay_line()).trace.actions
    for period, steps in zip(inspection.PERIODS, (slice(None), slice(4), slice(12, None)), strict=True):
        expected = reference.entropy(acted[:, steps].reshape(-1, 1))
        assert flow.filter(period=period, target="A0")["entropy"].item() == pytest.approx(expected)


def test_sources_that_tell_only_together_are_necessary_whatever_the_bound():
    """The action is the XOR of the bit that comes in and the last one, which H0 and H1 both hold."""
    genes = [logic_gene([0], [2, 3], int), logic_gene([0, 2], [1], int.__xor__)]
    agent = agent_of(genes, tasks.NBack(lags=1, sequences=50), hidden=2)
    whole, bounded = (
        inspection.information_flow(agent, largest_subset=largest).filter(period="last quarter", target="A0")
        for largest in (None, 1)
    )
    assert whole.select("source", "role").rows() == [
        ("S0", "necessary"),
        ("H0", "alternative"),
        ("H1", "alternative"),
    ]
    assert whole["bits"].max() < 0.05 < 0.95 < whole["known"].min()
    assert bounded.row(0)[1:4] == ("S0", "A0", "necessary")
    assert "alternative" not in bounded["role"]


def test_actions_are_sources_only_where_they_are_read():
    genes = [logic_gene([0], [1], int), logic_gene([1], [2], int)]
    flow = inspection.information_flow(agent_of(genes, tasks.NBack(lags=1), hidden=1, outputs_readable=True))
    assert set(flow.select("source", "target").rows()) == {("S0", "A0"), ("A0", "H0")}


def test_knockouts_of_a_delay_line():
    agent = delay_line()
    whole = animat.evaluate(agent, seed=5)
    silent = 1 - whole.trace.sensors[:, :-2].mean()
    gates, nodes = inspection.gate_knockouts(agent, seed=5), inspection.node_knockouts(agent, seed=5)
    assert whole.score == 1
    assert gates["score"].to_list() == pytest.approx([silent, silent, silent, 1])
    assert nodes["score_change"].to_list() == pytest.approx([silent - 1, silent - 1, 0, 0])
    # What is due next is in H1, and the sensors already show what H0 and H2 hold.
    assert gates["R"].to_list() == pytest.approx([0, 0, whole.R, whole.R])
    assert nodes["R_change"].to_list() == pytest.approx([-whole.R, -whole.R, 0, 0])


def test_knockouts_match_plain_brains_without_the_part(golden):
    agent = mabe_agent(next(line for line in golden if line["id"] == "deterministic-07"))

    def score(gate=None, node=None):
        gates = reference.Markov(agent.brain, list(agent.genome), 4, 2).gates
        plain = reference.Markov(agent.brain, [0], 4, 2)
        plain.gates = [
            (inputs, [0 if target == node else target for target in outputs], table)
            for number, (inputs, outputs, table) in enumerate(gates)
            if number != gate
        ]

        def reset():
            plain.nodes = [0] * 14
            return plain

        return np.mean(reference.catch_blocks(agent.task, reset)[0])

    assert inspection.gate_knockouts(agent)["score"].to_list() == [score(gate=gate) for gate in range(3)]
    assert inspection.node_knockouts(agent)["score"].to_list() == [score(node=node) for node in range(6, 14)]


def test_the_transitions_of_a_delay_line():
    table = inspection.state_transitions(delay_line())
    assert len(table) == 8
    for before, sensed, after, acted, _, starts in table.rows():
        assert (after, acted) == (f"{sensed}{before[0]}{sensed}0", before[1])
        assert (starts > 0) == (before == "0000")
    assert table["count"].sum() == 40 * 16


def test_the_default_bound_keeps_subsets_few():
    assert [subset_bound(nodes) for nodes in (0, 8, 12, 13, 16, 64, 5_000)] == [0, 8, 12, 6, 4, 2, 1]


@pytest.mark.parametrize(
    ("analysis", "options", "message"),
    [
        ("fragmentation", {"threshold": 90}, "threshold: got 90. Pass a share"),
        ("fragmentation", {"of": "all"}, "of: 'all' is not known"),
        ("fragmentation_matrix", {"largest_subset": 0}, "largest_subset: got 0"),
        (
            "fragmentation_matrix",
            {"largest_subset": 9},
            "64 nodes have more than 300,000 subsets.* at most 3",
        ),
        ("node_knockouts", {"cases": [64]}, "from 0 to 63"),
        ("wiring", {"task": "blocks"}, "task: got a str"),
    ],
)
def test_mistakes_are_named(analysis, options, message):
    with pytest.raises(InputError, match=message):
        getattr(inspection, analysis)(founder(brains.Markov(hidden=64), tasks.BlockCatching()), **options)
