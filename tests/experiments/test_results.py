import pytest
from helpers import run

import animat
from animat.experiments._columns import COLUMNS, is_column


@pytest.mark.parametrize("table", COLUMNS)
def test_tables_have_their_declared_columns_and_the_swept_keys(study, table):
    frame = getattr(study, table)
    assert frame.columns[:4] == ["condition", "replicate", "seed", "task.gap"]
    assert dict(frame.drop("task.gap").schema) == {
        name: column.dtype for name, column in COLUMNS[table].items()
    }
    assert len(frame) == study.scan(table).collect().height == 24 * (1 if table == "runs" else 61)


def test_no_sweep_can_take_the_name_of_a_derived_column(study):
    tables = study.tests, animat.analysis.summarise(study), animat.analysis.compare(study)
    assert {name for table in tables for name in table.columns if not is_column(name)} == {"task.gap"}


def test_a_stored_agent_scores_what_its_row_says(study):
    where = {"task.gap": 3}
    outcome = animat.evaluate(
        study.agent("augmented", replicate=3, where=where), study.task("augmented", where=where)
    )
    row = study.runs.filter(condition="augmented", replicate=3, **where).row(0, named=True)
    assert all(getattr(outcome, name) == row[name] for name in ("score", "R", "R_floor", "Sn", "Sc"))
    assert study.tests.filter(seed=row["seed"]).select("test", "score").rows() == [("trained", outcome.score)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"condition": None}, "several conditions"),
        ({"condition": "augmentd"}, 'Did you mean "augmented"'),
        ({"where": None}, "task.gap is swept over 2, 3"),
        ({"where": {"gap": 2}}, "not a swept key. Choose from: task.gap"),
        ({"where": {"task.gap": 9}}, "Choose from: 2, 3"),
        ({"replicate": None}, "from 0 to 5"),
        ({"replicate": -1}, "from 0 to 5"),
        ({"generation": 61}, "no genome was kept at 61"),
        ({"generation": 3, "best": True}, "not both"),
    ],
)
def test_an_unclear_choice_of_agent_is_refused(study, arguments, message):
    with pytest.raises(animat.AnimatError, match=message):
        study.agent(**{"condition": "control", "replicate": 0, "where": {"task.gap": 2}} | arguments)


def test_lists_can_be_swept(tmp_path):
    results = run(tmp_path, replicates=1, search={"generations": 1}, sweep={"task.catch": [1, [1, 2]]})
    assert results.runs["task.catch"].to_list() == ["1", "[1, 2]"]
    for value in ([1, 2], (1, 2), "[1, 2]"):
        assert results.task(where={"task.catch": value}).catch == (1, 2)
