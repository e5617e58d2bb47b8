"""Each measure of the catalogue against its definition, from an agent's trace or its gates."""

import networkx as nx
import numpy as np
import own
import pytest
import reference
from families import BRAINS, TASKS, founders
from helpers import run

import animat
from animat.tasks import BlockCatching


def agents_of(brain, task, count=6):
    genomes = founders(brain, task.sensors, task.actions, count)
    return [animat.Agent(brain, genomes[index]) for index in range(count)]


@pytest.mark.parametrize(
    ("brain", "task"), [("markov", "noisy"), ("both logic gates", "own"), ("rnn", "own reals")]
)
def test_measures_over_time_are_as_defined(brain, task):
    brain, task, names = BRAINS[brain], TASKS[task], ["phi_atomic", "predictive_sensors", "predictive_motors"]
    agents = agents_of(brain, task)
    found = animat.evaluate_all(agents, task, measures=[*names, own.busyness])
    assert all(found[name].max() > 0 for name in names)
    for index, agent in enumerate(agents):
        trace = animat.evaluate(agent, task).trace
        alive, sensors, actions = trace.alive, slice(task.sensors), slice(-task.actions, None)
        nodes = np.zeros((*alive.shape, task.sensors + brain.hidden + task.actions), int)
        rules = (trace.sensors, "median"), (trace.memory, "median"), (trace.actions, "sign")
        nodes[alive] = np.hstack([reference.bits(values[alive], rule) for values, rule in rules])
        before, after = nodes[:, :-1][alive[:, 1:]], nodes[:, 1:][alive[:, 1:]]

        def unknown(part, before=before, after=after):
            return reference.entropy(before[:, part], after[:, part]) - reference.entropy(after[:, part])

        expected = [
            sum(unknown([node]) for node in range(nodes.shape[2])) - unknown(slice(None)),
            reference.entropy(before[:, sensors]) - unknown(sensors),
            reference.information(nodes[alive][:, sensors], nodes[alive][:, actions], [()] * alive.sum()),
        ]
        assert [found[name][index] for name in names] == pytest.approx(expected, abs=1e-8)
        assert found["busyness"][index] == pytest.approx(own.busyness(trace), abs=1e-9)


def test_measures_of_structure_are_those_of_the_gates_graph(tmp_path):
    names = ["diameter", "connectivity", "sparseness"]
    results = run(
        tmp_path,
        replicates=12,
        brain={"seeded_gates": 9},
        search={"generations": 0},
        record={"measures": names},
    )
    for row in results.runs.iter_rows(named=True):
        gates = reference.decode_markov(results.agent(replicate=row["replicate"]).genome, 14, wrap=True)
        graph = nx.DiGraph(
            [(a, b) for ins, outs, _ in gates for a in ins for b in outs if a not in (4, 5) and b > 3]
        )
        edges, cycles = graph.number_of_edges(), list(map(len, nx.simple_cycles(graph, 2)))
        longest = max(max(lengths.values()) for _, lengths in nx.all_pairs_shortest_path_length(graph))
        assert [row[name] for name in names] == pytest.approx([longest, edges / 196, 1 - edges / 196])
        assert (row["links"], row["one_cycles"], row["two_cycles"]) == (
            edges,
            cycles.count(1),
            2 * cycles.count(2),
        )


def test_colour_is_sensed_with_the_block_and_counts_only_as_irrelevant():
    task, plain = BlockCatching(colour=True), BlockCatching()
    agents = agents_of(BRAINS["markov"], task, 12)
    found = animat.evaluate_all(agents, task, measures=["R", "Sc", "R_irrelevant"])
    assert found["R_irrelevant"].max() > 0.01
    for index, agent in enumerate(agents[:4]):
        trace = animat.evaluate(agent, task).trace
        coloured = np.arange(128)[:, None] >= 64
        assert (trace.concepts[..., 3] == coloured).all()
        assert (trace.sensors[..., 4] == coloured & trace.sensors[..., :4].any(axis=2)).all()
        sensors, world, memory = (
            values[trace.alive] for values in (trace.sensors, trace.concepts, trace.memory)
        )
        expected = [
            reference.information(world[:, :3], memory, sensors),
            reference.information(world[:, 3:], memory, sensors),
            animat.measures.smearedness(world[:, :3], memory, sensors).Sc,
        ]
        assert [found[name][index] for name in ("R", "R_irrelevant", "Sc")] == pytest.approx(
            expected, abs=1e-8
        )
    blind = animat.Agent(BRAINS["markov"], [0] * 99)
    assert (
        animat.evaluate(blind, task).case_scores.tolist()
        == 2 * animat.evaluate(blind, plain).case_scores.tolist()
    )
    assert task.merit(np.array(0.8), 128) == plain.merit(np.array(0.8), 64)


def test_a_task_reports_each_episode_as_it_ended():
    for name, task, expected in (
        ("steps", own.Corridor(), lambda outcome: outcome.trace.alive.sum(axis=1).mean()),
        ("caught", BlockCatching(), lambda outcome: outcome.case_scores[:32].mean()),
        ("avoided", BlockCatching(), lambda outcome: outcome.case_scores[32:].mean()),
    ):
        agents = agents_of(BRAINS["markov"], task, 20)
        found = animat.evaluate_all(agents, task, measures=name)[name]
        assert found == pytest.approx([expected(animat.evaluate(agent, task)) for agent in agents])
        assert np.ptp(found) > 0


def test_whatever_is_selected_on_or_recorded_is_a_column_of_its_own_runs(tmp_path):
    conditions = {
        "busy": {"objective": {"augment": own.busyness, "ceiling": 2}},
        "both": {
            "objective": {"augment": ["connectivity", "genome_length"], "aim": ["maximize", "minimize"]}
        },
        "control": {"record.measures": [own.busyness, "connectivity"]},
    }
    search = {"selection": "tournament", "generations": 40, "population": 30}
    runs = run(
        tmp_path, replicates=2, search=search, objective={"base": 1 + 1e-9}, conditions=conditions
    ).runs
    busy, both, control = runs.partition_by("condition")
    assert busy["busyness"].min() > 1.99 > control["busyness"].max()
    assert both["connectivity"].min() > control["connectivity"].max()
    assert both["genome_length"].max() < 5_000
    assert (both["busyness"].count(), busy["connectivity"].count()) == (0, 0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"objective.augment": "R_irrelevant"}, "is 0 without an irrelevant concept.*colour = true"),
        ({"objective.augment": own.busyness}, "objective.ceiling: the range of busyness is not known"),
        ({"objective.augment": ["R", "Sc"], "objective.aim": [1, 2, 3]}, "objective.aim: it has 3 values"),
        ({"record.measures": "cauhgt"}, 'record.measures: "cauhgt" is not known. Did you mean "caught"'),
        ({"record.measures": lambda trace: 0}, 'a measure cannot be named "<lambda>"'),
        ({"record.measures": np.shape}, r"shape: it returned \(\). Return one number"),
    ],
)
def test_a_measure_that_cannot_work_is_refused(tmp_path, settings, message):
    with pytest.raises(animat.AnimatError, match=message):
        run(tmp_path, replicates=1, search={"generations": 0}, **settings)
