"""A folder as the first release wrote it opens whole, and can be extended."""

import json
import shutil
from pathlib import Path

import pytest

import animat

FIXTURE = Path(__file__).parents[1] / "format_1"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURE / "results", tmp_path / "results")


def test_its_tables_and_agents_open(folder):
    results, expected = animat.load(folder), json.loads((FIXTURE / "expected.json").read_text())
    assert {name: len(getattr(results, name)) for name in expected["rows"]} == expected["rows"]
    assert list(map(list, results.runs["condition", "replicate", "score", "R"].rows())) == expected["runs"]
    for condition, replicate, score, bits in expected["runs"]:
        outcome = animat.evaluate(results.agent(condition, replicate))
        assert (outcome.score, outcome.R) == pytest.approx((score, bits))
    assert len(results.population("control", 0, generation=3)) == 4


def test_it_can_be_extended(folder):
    before = animat.load(folder).generations
    longer = animat.Experiment.from_file(FIXTURE / "study.toml", {"search.generations": 8})
    after = animat.run(longer, folder, workers=1, progress=False).generations
    assert after["generation"].max() == 8
    assert after.filter(after["generation"] <= 6).equals(before)
