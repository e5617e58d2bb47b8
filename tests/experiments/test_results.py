import polars as pl
import pytest
from helpers import run

import animat
from animat.experiments._plans._columns import COLUMNS, is_column


@pytest.mark.parametrize("table", COLUMNS)
def test_tables_have_their_declared_columns_and_the_swept_keys(study, table):
    frame = getattr(study, table)
    assert frame.columns[:4] == ["condition", "replicate", "seed", "task.gap"]
    assert dict(frame.drop("task.gap").schema) == {
        name: column.dtype for name, column in COLUMNS[table].items()
    } | ({"gates.deterministic": pl.Int64} if table in ("runs", "lineage") else {})
    assert (
        len(frame)
        == study.scan(table).collect().height
        == 24 * {"runs": 1, "snapshots": 0, "operators": 0, "schemas": 0}.get(table, 61)
    )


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


@pytest.mark.parametrize("workers", [1, 2])
def test_map_gives_a_row_for_each_final_agent(study, workers):
    def analysis(agent, task):
        return {"again": animat.evaluate(agent, task).R, "gap": task.gap}

    table = study.map(analysis, workers=workers)
    assert table.columns == ["condition", "replicate", "seed", "task.gap", "again", "gap"]
    assert table["seed", "again", "gap"].rows() == study.runs["seed", "R", "task.gap"].rows()


def test_map_takes_numbers_and_tables_and_explains_the_rest(study):
    assert study.map(lambda agent: len(agent.genome), workers=1)["value"].equals(study.runs["genome_length"])
    sites = study.map(lambda agent: pl.DataFrame({"site": agent.genome[:3]}), workers=1)
    assert sites["seed"].to_list() == [seed for seed in study.runs["seed"] for _ in range(3)]
    for function, message in (
        (lambda agent: 1 / 0, "(?s)Your code raised.*ZeroDivisionError"),
        (lambda agent: agent, "Return a number, a dict"),
        (lambda agent: {"seed": 1}, '"seed" already labels the runs'),
        (lambda: 0, "pass a function that takes an agent"),
    ):
        with pytest.raises(animat.AnimatError, match=message):
            study.map(function, workers=1)
