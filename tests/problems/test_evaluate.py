import dataclasses

import numpy as np
import pytest
import reference
from families import keys
from hypothesis import example, given, settings, strategies as st

import animat
from animat import measures
from animat.brains import Markov
from animat.genomes import Genomes
from animat.problems import Evaluator, _evaluator, _register
from animat.tasks import BlockCatching, Trials


def mabe_outcome(line, position="over"):
    world = line["world"]
    sizes = {name: world[name] for name in ("catch", "avoid", "width", "steps")}
    task = BlockCatching(gap=world["paddle"].count("0"), position=position, **sizes)
    brain = Markov(
        hidden=line["brain"]["hidden"], outputs_readable=line["brain"]["outputs_readable"], wrap_genes=False
    )
    return animat.evaluate(animat.Agent(brain, bytes.fromhex(line["genome_hex"])), task)


def as_samples(*channels):
    return [values.reshape(values.shape[0] * values.shape[1], -1) for values in channels]


def in_mabe_order(figures):
    return pytest.approx([figures["R"], figures["smear_concepts"], figures["smear_nodes"]], abs=1e-9)


def test_every_case_and_measure_is_as_in_mabe(golden):
    for line in golden:
        outcome = mabe_outcome(line)
        caught = outcome.case_scores == np.repeat([1, 0], 32)
        assert "".join(str(int(hit)) for hit in caught) == line["hits"], line["id"]
        assert outcome.score * 64 == line["correct"]
        assert [outcome.R, outcome.Sn, outcome.Sc] == in_mabe_order(line["over3"])


def test_our_traces_give_mabe_measures_under_its_other_concepts(golden):
    for line in golden:
        trace = mabe_outcome(line).trace
        catch, left = trace.concepts[..., 0] == 1, trace.concepts[..., 1] == 1
        moves = np.where(left, -1, 1) - (trace.actions[..., 1].astype(int) - trace.actions[..., 0])
        offset = (np.arange(64)[:, None] + moves.cumsum(axis=1) - moves) % 16
        size = np.where(catch, line["world"]["catch"], line["world"]["avoid"])
        side = np.dstack([catch, left, offset >= 8])
        native = np.dstack(
            [
                catch,
                left,
                *(size == z for z in (1, 2, 3, 4)),
                catch & left,
                ~catch & left,
                catch & ~left,
                ~catch & ~left,
            ]
        )
        before = np.pad(trace.memory, ((0, 0), (1, 0), (0, 0)))[:, :-1]
        for name, world, memory in (
            ("side3", side, trace.memory),
            ("native10", native, trace.memory),
            ("side3_before", side, before),
        ):
            tables = as_samples(world, memory, trace.sensors)
            assert [measures.representation(*tables), *measures.smearedness(*tables)] == in_mabe_order(
                line[name]
            )
        matrix = measures.node_concept_matrix(*as_samples(side, trace.memory, trace.sensors))
        assert pytest.approx(np.array(line["side3"]["atomic_R"]), abs=1e-9) == matrix.T
        raw = measures.representation(*as_samples(native, trace.memory))
        assert raw == pytest.approx(line["native10"]["raw_R"], abs=1e-9)
        if "trace" in line:
            ours = as_samples(trace.sensors, trace.memory, trace.actions)
            for values, name in zip(ours, ("sensors", "hidden", "outputs"), strict=True):
                assert (values == (np.array(line["trace"][name]) > 0)).all()


@st.composite
def worlds(draw):
    width = draw(st.integers(4, 23))
    sizes = draw(st.lists(st.integers(1, width), min_size=2, max_size=4, unique=True))
    split = draw(st.integers(1, len(sizes) - 1))
    return BlockCatching(
        width=width,
        catch=sizes[:split],
        avoid=sizes[split:],
        gap=draw(st.integers(0, width - 4)),
        steps=draw(st.integers(1, 12)),
        position=draw(st.sampled_from(["side", "over"])),
    )


@settings(max_examples=40)
@given(worlds(), st.sampled_from([0, 1, 5, 8, 13, 64]), st.booleans(), st.integers(0, 2**32))
@example(BlockCatching(), 8, False, 1)
@example(BlockCatching(width=255, catch=200, avoid=255, gap=100, steps=3), 2, True, 1)
@example(BlockCatching(width=255, catch=1, avoid=130, gap=251, steps=3, position="over"), 2, True, 1)
def test_the_engine_matches_the_reference(task, hidden, readable, seed):
    brain = Markov(hidden=hidden, outputs_readable=readable)
    genome = reference.markov_genome(np.random.default_rng(seed), 1_000, 6 + hidden)
    outcome = animat.evaluate(animat.Agent(brain, genome), task)
    network = reference.Markov(brain, genome, 4, 2)

    def reset():
        network.nodes = [0] * len(network.nodes)
        return network

    scores, rows = reference.catch_blocks(task, reset)
    sensors, concepts, memory, actions = map(list, zip(*rows, strict=True))
    assert outcome.case_scores.tolist() == scores
    traced = as_samples(*dataclasses.astuple(outcome.trace)[:4])
    assert [values.tolist() for values in traced] == [sensors, concepts, memory, actions]
    smeared = reference.smearedness(reference.node_concept_matrix(concepts, memory, sensors))
    expected = reference.information(concepts, memory, sensors), *smeared
    assert pytest.approx(expected, abs=1e-9) == (outcome.R, outcome.Sn, outcome.Sc)
    assert outcome.R_floor == pytest.approx(
        measures.representation_floor(traced[1], traced[2], traced[0]), abs=1e-9
    )


@pytest.mark.parametrize("hidden", [8, 64])
@pytest.mark.parametrize("cramped", [False, True])
def test_reuse_and_chunks_change_no_result(monkeypatch, hidden, cramped):
    if cramped:
        monkeypatch.setattr(_register, "_MIN_NETWORKS", 1)
        monkeypatch.setattr(_register, "_MIN_WORDS", 1)
        monkeypatch.setattr(_evaluator, "_RECORDING_BYTES", 20_000)
    rng = np.random.default_rng(0)
    brain, task = Markov(hidden=hidden), BlockCatching(width=13, steps=9)
    pool = [reference.markov_genome(rng, 400, genes) for genes in rng.integers(0, 4 + hidden, 150)]
    alone = [animat.evaluate(animat.Agent(brain, genome), task) for genome in pool]
    evaluator = Evaluator(brain, task, ("R", "R_floor", "Sn", "Sc"))
    for size in (1, 7, 7, 7, 7, 7, 7, 7, 60, 7, 200, 7):
        chosen = rng.integers(0, len(pool), size)
        found = evaluator(
            Genomes.of([pool[index] for index in chosen]), Trials.alike(np.arange(52), size), keys(size)
        )
        for name in ("score", "R", "R_floor", "Sn", "Sc"):
            assert found[name].tolist() == [getattr(alone[index], name) for index in chosen]


def test_a_known_network_is_not_run_again(monkeypatch):
    rolled, roll_out = [], _evaluator.roll_out
    monkeypatch.setattr(
        _evaluator, "roll_out", lambda *given: rolled.append(len(given[1].signatures)) or roll_out(*given)
    )
    genome = reference.markov_genome(np.random.default_rng(0), 5_000, 6)
    silent = np.append(genome[:-1], genome[-1] ^ 2)
    evaluator = Evaluator(Markov(), BlockCatching())
    evaluator(Genomes.of([genome, silent]), Trials.alike(np.arange(64), 2), keys(2))
    evaluator(Genomes.of([silent]), Trials.alike(np.arange(64), 1), keys(1))
    assert rolled == [1]
    evaluator(Genomes.of([silent]), Trials.alike(np.arange(9), 1, key=1), keys(1))
    assert rolled == [1, 1]


def test_swapped_arguments_are_explained():
    with pytest.raises(animat.AnimatError, match="takes an agent and a task"):
        animat.evaluate(BlockCatching(), animat.Agent(Markov(), b"ab"))
