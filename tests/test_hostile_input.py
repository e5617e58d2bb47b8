"""Whatever a file holds, a reader gives a result or an `AnimatError`, and a decoder a finite score."""

import json
from contextlib import suppress

import numpy as np
import pytest
from families import BRAINS, founders
from helpers import forge, page_of, run
from hypothesis import given, settings, strategies as st

import animat
from animat import AnimatError
from animat.experiments._plans._layers import leaves

TASK = animat.tasks.BlockCatching(steps=5, width=7, gap=1)
ODD = st.sampled_from(
    [None, True, -1, 0, 2.5, 10**30, 1e308, "", "x", "a:b", [], [[]], [-1], {}, {"kind": 1}]
)
SPLICES = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4)), min_size=1, max_size=3
)


def spliced(content, splices):
    for share, cut, put in splices:
        place = int(share * len(content))
        content = content[:place] + put + content[place + cut :]
    return content


def replaced(document, key, value):
    return document | {key[0]: replaced(document[key[0]], key[1:], value)} if key else value


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("hostile")


@pytest.mark.parametrize("name", BRAINS)
@settings(max_examples=25)
@given(st.binary(min_size=8, max_size=400), st.floats(0, 1), st.booleans())
def test_any_bytes_are_a_genome_or_are_refused(name, noise, share, whole):
    genome = founders(BRAINS[name], TASK.sensors, TASK.actions, 1)[0].copy()
    raw = genome.view(np.uint8)
    part = raw if whole else raw[int(share * len(raw)) :][: len(noise)]
    part[:] = np.resize(np.frombuffer(noise, np.uint8), len(part))
    with suppress(AnimatError):
        assert 0 <= animat.evaluate(animat.Agent(BRAINS[name], genome), TASK).score <= 1


@pytest.mark.parametrize("name", ["markov", "growing citrus", "feedforward"])
@given(data=st.data())
def test_agent_files(home, name, data):
    agent = animat.Agent(BRAINS[name], founders(BRAINS[name], TASK.sensors, TASK.actions, 1)[0], TASK)
    file = agent.save(home / "agent.json")
    document = json.loads(file.read_text())
    key = data.draw(st.sampled_from([*((name,) for name in document), *dict(leaves(document))]))
    for content in (
        spliced(file.read_bytes(), data.draw(SPLICES)),
        json.dumps(replaced(document, key, data.draw(ODD))).encode(),
    ):
        file.write_bytes(content)
        with suppress(AnimatError):
            assert 0 <= animat.evaluate(animat.Agent.load(file)).score <= 1


@given(SPLICES)
def test_experiment_files(home, splices):
    text = b'[task]\ngap = 2\n[conditions.a]\nobjective.augment = "R"\n[sweep]\nbrain.hidden = [4]\n'
    (home / "study.toml").write_bytes(spliced(text, splices))
    with suppress(AnimatError):
        assert animat.Experiment.from_file(home / "study.toml").plan.run_count > 0


@given(SPLICES)
def test_tables(home, splices):
    (home / "table.csv").write_bytes(spliced(b"w,m,x\n" + b"0,1,0.5\n1,0,1.5\n1,1,2\n" * 3, splices))
    with suppress(AnimatError):
        assert animat.interop.measure_file(home / "table.csv", world="w", memory="m").R >= 0
    with suppress(AnimatError):
        assert animat.tasks.Classification(file=home / "table.csv", label="w").cases > 0


@pytest.mark.parametrize(
    ("too_much", "message"),
    [
        ({"replicates": 2_000_000}, "replicates: .*1000000"),
        ({"search.population": 10**7}, "search.population: .*1000000"),
        ({"brain.hidden": 10**6}, "brain.hidden: "),
        ({"brain.genome.length": 10**9}, "genome.length: .*1000000"),
        ({"record.every": 10**30}, "record.every: this number is too large"),
        ({"task": {"kind": "n-back", "sequences": 100_000, "steps": 10_000}}, "the limit is 1,000,000,000"),
        (
            {"search.population": 10**6, "brain.genome": {"length": 10**6, "max_length": 10**6}},
            "default: a worker needs about 4.0 TB of memory, and this machine has",
        ),
        ({"search.population": 10**6}, r"about 20\.3 GB of memory, and (the limit is 12|this machine has)"),
    ],
)
def test_too_much_is_refused_before_anything_is_made(tmp_path, too_much, message):
    with pytest.raises(AnimatError, match=message):
        run(tmp_path / "out", **too_much)
    assert not (tmp_path / "out").exists()


def test_there_are_no_more_workers_than_fit_in_memory(monkeypatch):
    monkeypatch.setattr("animat.experiments._running._memory.machine_memory", lambda: 400_000_000)
    study = animat.Experiment(search={"generations": 1, "population": 2})
    assert animat.experiments.estimate(study).workers == 1
    with pytest.raises(AnimatError, match="Use at most 1 worker"):
        animat.experiments.estimate(study, workers=2)


def test_no_name_leads_a_file_out_of_its_folder(tmp_path):
    names = {"conditions": {"../../a": {}, "C:\\b": {}}, "sweep": {"x/../../y": [{"name": "../z"}]}}
    out = tmp_path / "one" / "two" / "out"
    results = run(out, replicates=2, search={"generations": 2, "population": 2}, tests={"../t": {}}, **names)
    page_of(results)
    assert {file.parent for file in tmp_path.rglob("*.svg")} == {out / "figures"}
    forge(out, '"name": "experiment"', '"name": "../../elsewhere"')
    animat.interop.write_tables(animat.load(out), out / "csv")
    assert all(file.is_relative_to(out) for file in tmp_path.rglob("*") if file.is_file())
