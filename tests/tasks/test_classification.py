"""Tables as cases."""

import numpy as np
import pytest
from helpers import run

import animat
from animat.brains import Feedforward
from animat.errors import FolderError, SettingsError
from animat.tasks import Classification, Trials

TABLE = "x,y,kind\n0.5,1,cat\n1.5,1,dog\n2.5,1,ant\n3.5,1,dog\n4.5,1,cat\n5.5,1,ant\n"
BARE = TABLE.partition("\n")[2]


@pytest.fixture
def task_of(tmp_path):
    def read(text, **settings):
        (tmp_path / "pets.csv").write_text(text)
        task = Classification(file=tmp_path / "pets.csv", **settings)
        task.check()
        return task

    return read


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        (TABLE, {}),
        ("Pets, as weighed\n\n" + TABLE.replace(",", ";").replace(".", ","), {}),
        ("".join(f"{n or ''},{row}\n" for n, row in enumerate(TABLE.split())), {}),
        ("".join(f"{row},note\n" for row in TABLE.split()), {"label": "Kind", "features": ["x", "y*"]}),
        (BARE, {"header": False}),
        ("Pets\n" + BARE.replace(",", ";").replace(".", ","), {"header": False, "label": 3}),
    ],
)
def test_a_table_is_read_however_it_was_saved(task_of, text, settings):
    task = task_of(text, **settings)
    assert (task.dataset.classes, task.dataset.labels.tolist()) == (("ant", "cat", "dog"), [1, 2, 0, 2, 1, 0])
    assert task.dataset.features.T.tolist() == [
        pytest.approx((np.arange(6) - 2.5) / np.arange(6).std()),
        [0] * 6,
    ]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (BARE, {}, "line 1: these are numbers, not names. Set header = false"),
        (TABLE, {"header": False}, 'line 2, column "1": "0.5" is unlike the "x" of line 1'),
        (BARE.replace("0.5", ""), {"header": False}, 'line 1, column "1": the value is missing'),
        (TABLE, {"label": "knd"}, 'Did you mean "kind"'),
        (TABLE, {"label": "y"}, 'column "kind": it holds words'),
        (TABLE, {"label": "x", "features": "y"}, "its 6 rows have 6 different values"),
        (TABLE, {"features": "kind"}, "at least one other as a feature"),
        (TABLE.replace("5.5", "1e200"), {}, "Scale it down"),
        (TABLE, {"rows": 9}, "rows: would have no effect"),
    ],
)
def test_a_table_that_cannot_be_used_is_explained(task_of, text, settings, message):
    with pytest.raises(SettingsError, match=message):
        task_of(text, **settings)


def test_the_highest_action_is_the_answer_and_errors_are_against_ones_and_zeros(task_of):
    episodes = task_of(TABLE).start(Trials.alike(np.array([0, 1]), 1))
    episodes.step(np.array([[[-1, 0]], [[1, 0.6]], [[-7, 0.2]]], np.float32))
    assert episodes.scores().tolist() == [[True, False]]
    assert episodes.reported()[0][0] == pytest.approx([0, (0.5**2 + 0.8**2 + 0.4**2) / 3])


@pytest.mark.parametrize(
    ("fitness_from", "column", "best"), [("squared-error", "squared_error", min), ("score", "score", max)]
)
def test_selection_follows_the_error_or_the_score(tmp_path, fitness_from, column, best):
    task, record = Classification(rows=40, fitness_from=fitness_from), {"snapshots_every": 1}
    results = run(
        tmp_path, replicates=5, task=task, brain=Feedforward(), search={"generations": 0}, record=record
    )
    assert results.runs[column].to_list() == [
        best(own[column]) for own in results.snapshots.partition_by("seed")
    ]


def test_the_file_lies_beside_the_experiment_and_a_change_to_it_is_noticed(tmp_path):
    study, table = tmp_path / "study.toml", tmp_path / "pets.csv"
    study.write_text(
        'replicates = 1\nsearch.generations = 0\ntask = { kind = "classification", file = "pets.csv" }'
    )
    table.write_text(TABLE)
    animat.run(study, tmp_path / "out", workers=1, progress=False)
    table.write_text(TABLE.replace("0.5", "0.25"))
    with pytest.raises(FolderError, match=r"pets\.csv"):
        animat.run(study, tmp_path / "out", workers=1, progress=False)
    table.unlink()
    assert len(animat.load(tmp_path / "out").runs) == 1
    with pytest.raises(SettingsError, match=r"task\.file: there is no file"):
        animat.Experiment.from_file(study)


def test_both_methods_learn_to_tell_mines_from_rocks(shared_data, tmp_path):
    task = Classification(file=shared_data / "sonar.csv", header=False)
    assert (task.sensors, task.dataset.classes, np.bincount(task.dataset.labels).tolist()) == (
        60,
        ("M", "R"),
        [111, 97],
    )
    results = run(
        tmp_path,
        replicates=4,
        task=task,
        cases={"withhold": "random"},
        brain=Feedforward(layers=6),
        search={"generations": 60},
        record={"every": 60},
        conditions={
            "backprop": {"brain.genome.mutation": "backprop", "search.population": 1},
            "ga": {"search": {"selection": "rank", "population": 50, "crossover": 0.7}},
        },
    )
    scores = {
        row[:2]: row[2]
        for row in animat.analysis.summarise_tests(results)["condition", "test", "score"].rows()
    }
    assert scores["backprop", "trained"] > 0.95
    assert scores["backprop", "withheld"] > 0.7
    assert scores["ga", "trained"] > scores["ga", "withheld"] > 0.6
