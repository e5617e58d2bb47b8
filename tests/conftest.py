import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import animat

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The reference data is not at {SHARED_DATA}")
    return SHARED_DATA


@pytest.fixture(scope="session")
def mabe(shared_data):
    """Reads one file of MABE's outputs."""
    return lambda name: list(
        map(json.loads, (shared_data / "mabe" / f"{name}.jsonl").read_text().splitlines())
    )


@pytest.fixture(scope="session")
def golden(mabe):
    """What MABE gave for 40 Markov Brains on block catching."""
    lines = mabe("deterministic")
    assert len(lines) == 40
    return lines


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """A small finished study with conditions and a sweep. Tests must not change its runs."""
    experiment = animat.Experiment(
        replicates=6,
        search={"generations": 60, "population": 20},
        conditions={"control": {}, "augmented": {"objective.augment": "R"}},
        sweep={"task.gap": [2, 3]},
    )
    return animat.run(experiment, tmp_path_factory.mktemp("study"), workers=1, progress=False)
