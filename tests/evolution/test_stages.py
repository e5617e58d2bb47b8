"""Runs that change on the way, stop early or start from others."""

import polars as pl
import pytest
from helpers import assert_same_results, run
from polars.testing import assert_frame_equal

import animat
from animat.experiments._running import _evolving
from animat.tasks import BlockCatching

SMALL = {"width": 8, "gap": 0, "catch": 1, "avoid": 3, "steps": 12}
SEARCHES = {"ga": {"population": 10}, "map-elites": {"kind": "map-elites", "founders": 7, "batch": 4}}


@pytest.fixture(params=SEARCHES.values(), ids=SEARCHES)
def search(request):
    return lambda generations, **more: {"generations": generations, **request.param, **more}


def test_a_stage_keeps_the_population_and_the_line_and_changes_the_task(tmp_path, search):
    settings = {"replicates": 3, "task": SMALL, "record": {"snapshots_every": 1}}
    stages = [
        {"generation": 12, "task": {"catch": 3, "avoid": 1}},
        {"generation": 16, "objective.augment": "R"},
    ]
    staged = run(
        tmp_path / "staged", search=search(20), stages=stages, tests={"same": {"task.noise": 0}}, **settings
    )
    plain = run(tmp_path / "later", search=search(11), **settings)
    assert_frame_equal(staged.snapshots.filter(pl.col("generation") < 12), plain.snapshots)

    swapped = BlockCatching(**SMALL | {"catch": 3, "avoid": 1})
    assert staged.task() == swapped
    lineage = staged.lineage.filter(replicate=0)
    assert ((lineage["parent"] == lineage["id"].shift()) | (lineage["id"] == lineage["id"].shift()))[1:].all()
    for generation, score in lineage["generation", "score"].rows():
        ancestor = staged.agent(replicate=0, generation=generation)
        assert ancestor.task == (swapped if generation >= 12 else BlockCatching(**SMALL))
        assert animat.evaluate(ancestor).score == score
    seen = staged.snapshots.group_by("seed", "generation", maintain_order=True).agg(pl.mean("score"))
    assert staged.generations["mean_score"].to_list() == pytest.approx(seen["score"].to_list())
    for replicate, best in enumerate(staged.runs["best_score"]):
        assert animat.evaluate(staged.agent(replicate=replicate, best=True)).score == best
    assert staged.tests.filter(test="same")["score"].equals(staged.runs["score"])

    extended = run(
        tmp_path / "later", search=search(20), stages=stages, tests={"same": {"task.noise": 0}}, **settings
    )
    assert_same_results(extended, staged)
    with pytest.raises(animat.AnimatError, match="holds a different experiment:\n    stages"):
        run(tmp_path / "later", search=search(30), stages=stages[:1], **settings)


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ({"generation": 5}, r"stages: this is a list of tables. Begin each with \[\[stages\]\]"),
        ([{"task.gap": 3}], r"stages\[1\]: it does not say when it starts"),
        ([{"generation": 0, "task.gap": 3}], r"stages\[1\].generation: 0 does not fit"),
        (
            [{"generation": 5, "task.gap": 3}, {"generation": 5, "task.gap": 1}],
            r"stages\[2\]: .*List them in order",
        ),
        ([{"generation": 5, "task.gpa": 3}], r'stages\[1\].task.gpa: .*Did you mean "gap"'),
        (
            [{"generation": 5, "brain.hidden": 3}],
            r"stages\[1\].brain.hidden: .*changes only task, cases or objective",
        ),
        ([{"generation": 5, "task.gap": 2}], "it changes nothing"),
        ([{"generation": 2_001, "task.gap": 3}], "runs end at generation 2000"),
        ([{"generation": 5, "task.kind": "n-back"}], "its task has 1 sensors and 5 actions"),
    ],
)
def test_a_stage_that_cannot_work_is_refused(stages, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.Experiment(stages=stages)


def test_a_run_stops_with_its_first_solver_and_is_otherwise_the_same(tmp_path, monkeypatch, search):
    monkeypatch.setattr(animat.tasks.Task, "solved", lambda self, scores: scores >= 0.55)
    settings = {
        "replicates": 30,
        "task": SMALL,
        "objective": {"augment": "R"},
        "tests": {"t": {"task.steps": 9}},
    }
    whole = run(tmp_path / "whole", search=search(20), **settings)
    stopped = run(tmp_path / "stopped", search=search(20, stop_when_solved=True), **settings)
    assert stopped.runs["solved_at"].equals(whole.runs["solved_at"])
    assert stopped.runs["generations"].n_unique() > 2
    assert stopped.runs["solved_at"].has_nulls()
    cell = stopped.plan.cells[0]
    for row in stopped.runs.drop_nulls("solved_at").iter_rows(named=True):
        last, own = row["generations"], {"seed": row["seed"]}
        assert cell.evaluations(last - 1) < row["solved_at"] <= cell.evaluations(last) == row["evaluations"]
        assert stopped.lineage.filter(**own)["id"][-1] + 1 == row["solved_at"]
        assert row["score"] >= 0.55
        assert_frame_equal(stopped.generations.filter(**own), whole.generations.filter(**own)[: last + 1])
    curve = animat.analysis.curves(stopped, "lineage", ["score"])
    assert curve["score"][-1] == pytest.approx(stopped.runs["score"].mean())

    monkeypatch.setattr(_evolving, "SEGMENT_SECONDS", 0)
    run(tmp_path / "broken", search=search(6, stop_when_solved=True), **settings)
    assert_same_results(
        run(tmp_path / "broken", search=search(20, stop_when_solved=True), **settings), stopped
    )


def test_only_the_last_task_stops_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr(animat.tasks.Task, "solved", lambda self, scores: scores >= 0)
    search = {"generations": 9, "population": 5, "stop_when_solved": True}
    runs = run(tmp_path, replicates=1, search=search, stages=[{"generation": 4, "task.gap": 3}]).runs
    assert runs["generations", "solved_at"].row(0) == (4, 21)


def genomes(agents):
    return [agent.genome.tobytes() for agent in agents]


def test_each_replicate_starts_from_its_own_last_population(tmp_path, study):
    settings = {
        "replicates": 3,
        "sweep": {"task.gap": [3]},
        "conditions": {"augmented": {}, "other": {"search.start_condition": "control"}},
    }
    search = {"generations": 2, "population": 20, "start_from": study.path}
    results = run(tmp_path, workers=2, search=search, record={"snapshots_every": 9}, **settings)
    assert set(results.lineage.filter(generation=0)["operator"]) == {"seeded"}
    for condition, source in (("augmented", "augmented"), ("other", "control")):
        for replicate in range(3):
            founders = genomes(results.population(condition, replicate, generation=0))
            assert sorted(founders) == sorted(
                genomes(study.population(source, replicate, where={"task.gap": 3}))
            )
            assert founders[0] == study.agent(source, replicate, where={"task.gap": 3}).genome.tobytes()
            assert results.agent(condition, replicate, generation=0).genome.tobytes() in founders


def test_saved_agents_found_every_replicate_and_a_change_to_them_is_noticed(tmp_path, study):
    first, second, third = (study.agent("control", n, where={"task.gap": 2}) for n in range(3))
    first.save(tmp_path / "a.json"), second.save(tmp_path / "b.json")
    loaded = animat.Agent.load(tmp_path / "a.json")
    assert (loaded.brain, loaded.task, animat.evaluate(loaded).R) == (
        first.brain,
        first.task,
        study.runs["R"][0],
    )
    file = tmp_path / "study.toml"
    file.write_text(
        'replicates = 2\nsearch = { generations = 0, population = 3, start_from = ["a.json", "b.json"] }'
    )
    results = animat.run(file, tmp_path / "out", workers=1, progress=False)
    assert genomes(results.population(replicate=1)) == genomes([first, second, first])
    third.save(tmp_path / "b.json")
    with pytest.raises(
        animat.AnimatError, match=r"other versions of your own code or data:\s+search.start_from"
    ):
        animat.run(file, tmp_path / "out", workers=1, progress=False)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"replicates": 7}, "no finished replicate 6 of control at task.gap = 2"),
        ({"brain.hidden": 4}, "has brain.hidden = 8, and here it is 4"),
        ({"task.colour": True}, "is for 4 sensors and 2 actions, and this task has 5 and 2"),
        ({"sweep": {}}, "sweeps task.gap. Sweep it here too"),
        ({"sweep": {"task.gap": [1]}}, "task.gap was never 1"),
        ({"conditions": {"new": {}}}, "Set search.start_condition to one of: control, augmented"),
        ({"search.start_from": "nowhere"}, "there is no .*nowhere"),
        ({"search.start_from": __file__}, "this is not an agent's file"),
    ],
)
def test_founders_that_do_not_fit_are_refused(study, change, message):
    settings = {
        "replicates": 2,
        "search.start_from": study.path,
        "sweep": {"task.gap": [2]},
        "conditions": {"control": {}},
    }
    with pytest.raises(animat.AnimatError, match=f"search.start_from: .*{message}"):
        animat.Experiment(**settings | change)
