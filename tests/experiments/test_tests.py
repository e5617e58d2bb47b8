"""The `[tests.*]` of an experiment."""

import polars as pl
import pytest
from helpers import assert_same_results, page_of, run, snapshot

import animat
from animat.experiments._running import _evolving, _scoring_tests
from animat.tasks import BlockCatching

STUDY = {
    "replicates": 5,
    "task": {"gap": 3},
    "search": {"generations": 60, "population": 30},
    "conditions": {"control": {}, "augmented": {"objective.augment": "R"}},
    "sweep": {"task.noise": [0, 0.05]},
}
TESTS = {
    "other sizes <b>": {"task": {"catch": 1, "avoid": 5, "noise": 0}},
    "noise": {"sweep": {"task.noise": [0, 0.1, 1]}},
    "sizes": {"sweep.task.catch": [1, [1, 3]]},
}


@pytest.fixture(scope="module")
def tested(tmp_path_factory):
    return run(tmp_path_factory.mktemp("tested"), workers=2, tests=TESTS, **STUDY)


def test_a_test_has_the_runs_settings_and_then_its_own(tested):
    assert len(tested.tests) == 20 * 7
    assert tested.tests.columns[:7] == [
        "condition",
        "replicate",
        "seed",
        "task.noise",
        "test",
        "test.task.noise",
        "test.task.catch",
    ]
    quiet = pl.col("test.task.noise") == 0
    for rows, task in (
        (tested.tests.filter(test="other sizes <b>"), BlockCatching(gap=3, catch=1, avoid=5)),
        (tested.tests.filter(quiet), BlockCatching(gap=3)),
    ):
        assert len(rows) == 20
        for row in rows.iter_rows(named=True):
            agent = tested.agent(row["condition"], row["replicate"], where={"task.noise": row["task.noise"]})
            outcome = animat.evaluate(agent, task)
            assert (row["score"], row["R"], row["Sc"]) == (outcome.score, outcome.R, outcome.Sc)


def test_blind_agents_score_by_chance(tested):
    means = (
        animat.analysis.summarise_tests(tested)
        .filter(test="noise")
        .group_by("test.task.noise")
        .agg(pl.mean("score"))
    )
    clear, _, blind = means.sort("test.task.noise")["score"]
    # A paddle of 7 meets a block of 2 in 8 of its 16 places, and misses one of 4 in 6.
    assert blind == pytest.approx((8 + 6) / 32, abs=0.04)
    assert clear > blind + 0.05


def test_tests_are_added_changed_and_dropped_without_evolving(tested, tmp_path, monkeypatch):
    run(tmp_path, **STUDY)
    parts = snapshot(tmp_path / "parts")
    monkeypatch.setattr(_evolving, "advance", None)
    monkeypatch.setattr(_scoring_tests, "_RUNS_PER_JOB", 2)
    assert (
        len(run(tmp_path, tests={"noise": {"task.noise": 0.5}, "gone": {"task.steps": 5}}, **STUDY).tests)
        == 60
    )
    assert_same_results(run(tmp_path, tests=TESTS, **STUDY), tested)
    monkeypatch.setattr(_scoring_tests, "score_tests", None)
    assert_same_results(run(tmp_path, tests=TESTS, **STUDY), tested)
    assert snapshot(tmp_path / "parts") == parts


def test_the_report_shows_and_compares_each_test(tested):
    page = page_of(tested)
    assert "Final score in the test “other sizes &lt;b&gt;”" in page
    assert "not scored yet" not in page
    assert {file.stem for file in tested.path.glob("figures/test-*.pdf")} == {
        "test-other-sizes-b",
        "test-noise",
        "test-sizes",
    }
    compared = animat.analysis.compare(tested, test="noise")
    assert compared["task.noise", "test.task.noise"].rows() == [
        (a, b) for a in (0, 0.05) for b in (0, 0.1, 1)
    ]


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ({"a": {"brain.hidden": 3}}, "tests.a.brain.hidden: a test changes only the task"),
        ({"a": {"task.noise": [0, 0.1]}}, "tests.a.task.noise: .* list them under sweep"),
        ({"a": {"sweep.task.noise": [0, 2]}}, "tests.a.sweep.task.noise: 2 is no chance"),
        ({"a": {"sweep.task.noise": [0, 0.0]}}, "tests.a.sweep: 0.0 is listed twice"),
        ({"a": {"sweep": {"task.noise": [0], "task.gap": [1]}}}, "a test sweeps one setting"),
        ({"a": {"task.kind": "n-back"}}, "tests.a: its task has 1 sensors and 5 actions"),
        ({"a": {"task.cach": 1}}, 'tests.a.task.cach: .*Did you mean "catch"'),
        ({"Withheld": {}}, "tests.Withheld: this test is made for you"),
        ({"task.noise": 0.1}, r"Write a table of settings"),
    ],
)
def test_mistakes_are_explained(tests, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.Experiment(tests=tests)
