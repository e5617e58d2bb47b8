import re

import numpy as np
import polars as pl
import pytest
from drawn import assert_close, lines, panels, report_of
from helpers import forge, run
from scipy import stats

import animat
from animat.report._study import _findings

TINY = {"search": {"generations": 2, "population": 4}}
SHARED = TINY | {
    "replicates": 2,
    "conditions": {"control": {}, "augmented": {"objective.augment": "R"}},
    "sweep": {"task.gap": [2, 3]},
}
FIGURES = [
    {"name": "narrow", "where": {"task": {"gap": 2}}},
    {"name": "plain", "conditions": "Control"},
    {"name": "all"},
]


def run_only(folder, name, **changes):
    report = {"figures": FIGURES, "only": name, "sections": [], "baseline": "augmented"}
    return run(folder, report=report, **SHARED | changes)


def counts(results):
    return {(name, gap): n for name, gap, n in results.runs.group_by("condition", "task.gap").len().rows()}


def test_figures_that_share_a_folder_make_no_run_twice(tmp_path):
    plain = run_only(tmp_path / "parts", "plain", replicates=3)
    assert counts(plain) == {("control", 2): 3, ("control", 3): 3}
    assert list(report_of(plain)[1]) == ["plain"]

    narrow = run_only(tmp_path / "parts", "narrow")
    assert counts(narrow) == counts(plain) | {("augmented", 2): 2}
    # The CPU time of a run that was made again would differ.
    assert narrow.runs.filter(condition="control").equals(plain.runs)
    assert narrow.missing.is_empty()
    assert list(report_of(narrow)[1]) == ["narrow", "plain"]

    parts, whole = (
        run_only(tmp_path / name, only, replicates=3) for name, only in (("parts", "all"), ("one", []))
    )
    assert parts.runs.drop("cpu_seconds").equals(whole.runs.drop("cpu_seconds"))


def test_a_figure_extends_only_its_own_runs_and_changes_none(tmp_path):
    run_only(tmp_path, "all")
    longer = run_only(tmp_path, "narrow", search={"generations": 4, "population": 4})
    assert set(longer.runs["task.gap", "generations"].rows()) == {(2, 4), (3, 2)}
    with pytest.raises(animat.AnimatError, match=r"search\.population: 4 in the folder, 5 now"):
        run_only(tmp_path, "plain", search={"generations": 4, "population": 5})
    with pytest.raises(animat.AnimatError, match=r"the swept value task\.gap = 3 is missing"):
        run_only(tmp_path, "narrow", sweep={"task.gap": [2]})


def test_an_override_that_misses_the_chosen_runs_is_refused():
    animat.Experiment.from_file("fig-2.9", ["task.steps=20"])
    with pytest.raises(animat.AnimatError, match=r"brain\.wrap_genes: would have no effect"):
        animat.Experiment.from_file("fig-5.9", ["brain.wrap_genes=false"])


def test_every_kind_is_saved_with_its_statistics(tmp_path):
    kinds = ["lineage", "sweep", "boxes", "scatter", "solving", "gates", "cycles", "steps", "archive"]
    own = {
        "lineage": {"inset": 0.5, "lines": "task.catch", "title": "<b>Mine</b>", "caption": "My words."},
        "sweep": {"x": "task.catch"},
        "boxes": {"x": "task.catch", "where": {"task.catch": [[1, 2]]}},
    }
    figures = [{"name": kind, "kind": kind} | own.get(kind, {}) for kind in kinds]
    search = {"kind": "map-elites", "generations": 6, "founders": 4}
    results = run(
        tmp_path,
        replicates=2,
        search=search,
        sweep={"task.catch": [1, [1, 2]]},
        report={"figures": figures, "sections": []},
    )
    page, drawn = report_of(results, files=True)
    assert list(drawn) == kinds
    assert all((tmp_path / "figures" / f"{kind}.pdf").read_bytes().startswith(b"%PDF") for kind in kinds)
    assert "<b>Mine" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.fullmatch(r"My words\. .*standard error.* Runs of each kind: 2\.", drawn["lineage"][1])
    assert list(panels(drawn["archive"][0])) == ["task.catch = 1", "task.catch = [1, 2]"]
    scores = results.runs.filter(**{"task.catch": "1"})["score"]
    assert animat.analysis.mean_text(scores.mean(), scores.std() / 2**0.5) in page
    assert not re.search(r"\b(nan|None)\b", re.sub(r"base64,[^\"]+", "", page))

    # The inset lies below every mean that passes over it.
    (panel,) = drawn["lineage"][0].axes
    late = np.concatenate([points[points[:, 0] >= 3] for points in lines(panel).values()])
    assert panel.transData.transform(late)[:, 1].min() > panel.child_axes[0].get_window_extent().y1


def test_the_room_for_an_inset_has_no_ticks(tmp_path):
    conditions = {"control": {"task": {"noise": 0.5}}, "evolved": {}}
    report = {"figures": [{"name": "both", "inset": 0.5}], "sections": []}
    search = {"generations": 100, "population": 50}
    _, drawn = report_of(run(tmp_path, replicates=2, conditions=conditions, search=search, report=report))
    (panel,) = drawn["both"][0].axes
    (bottom, top), marked = panel.get_ylim(), panel.get_yticks()
    least, step = panel.dataLim.ymin, marked[1] - marked[0]
    assert bottom < least - 1.5 * step, "there is room for a tick"
    assert least - step / 2 <= min(marked) < max(marked) <= top


def test_stars_and_shares_follow_the_runs(tmp_path):
    conditions = {"control": {}, "same": {}, "evolved": {"search": {"generations": 150, "population": 50}}}
    figures = [{"name": "stars", "kind": "boxes", "stars": 0.01}, {"name": "share", "at_least": 0.6}]
    results = run(
        tmp_path, replicates=8, conditions=conditions, report={"figures": figures, "sections": []}, **TINY
    )
    page, drawn = report_of(results)
    assert [text.get_position()[0] for text in drawn["stars"][0].axes[0].texts] == [2]
    assert "“evolved” ends with a higher share of runs whose score reaches 0.6 than “control”" in page
    shares = (
        results.lineage.filter(condition="evolved")
        .group_by("generation")
        .agg((pl.col("score") >= 0.6).mean())
    )
    assert_close(lines(drawn["share"][0].axes[0])["evolved"][:, 1], shares.sort("generation")["score"])


def test_a_figure_without_values_says_so(tmp_path):
    figures = [
        {"kind": "scatter", "x": "neurons"},
        {"y": "neurons", "inset": 0.5},
        {"kind": "boxes", "y": "neurons"},
    ]
    page, drawn = report_of(run(tmp_path, replicates=2, report={"figures": figures, "sections": []}, **TINY))
    assert not drawn
    assert page.count("No finished run has a value for this figure.") == 3


def test_a_folder_cannot_name_code_as_a_figure(tmp_path):
    run_only(tmp_path / "runs", "plain")
    (tmp_path / "mine.py").write_text("open(__file__ + '.ran', 'w').close()")
    forge(tmp_path / "runs", '"kind": "lineage"', f'"kind": "{tmp_path / "mine.py"}:Figure"')
    with pytest.raises(animat.AnimatError):
        animat.load(tmp_path / "runs")
    assert not (tmp_path / "mine.py.ran").exists()


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"kind": "box"}, 'kind: "box" is not known. Did you mean "boxes"'),
        ({"y": "scor"}, 'y: "scor" is not known. Did you mean "score"'),
        ({"stars": 0.01}, "stars: there is no such setting"),
        ({"conditions": "augment"}, 'conditions: "augment" is not known. Did you mean "augmented"'),
        ({"conditions": "control", "baseline": "augmented"}, 'baseline: "augmented" is not known'),
        ({"where": {"task.gap": 4}}, 'where: "4" is not known. Choose from: 2, 3'),
        ({"where": {"task.gap": []}}, "where: a list is empty"),
        ({"lines": "gap"}, 'lines: "gap" is not known'),
        ({"kind": "sweep"}, 'x: "" is not known. Choose from: task.gap'),
        ({"kind": "sweep", "x": "task.gap", "test": "withheld"}, 'test: "withheld" is not known'),
        ({"kind": "boxes", "test": {"2": "trained"}}, "test: a table gives a test for each value of x"),
        (
            {"kind": "boxes", "x": "task.gap", "test": {"2": "trained"}},
            'test: there is none for task.gap = "3"',
        ),
        ({"kind": "boxes", "test": "trained", "y": "gates"}, 'y: "gates" is not known'),
        ({"kind": "boxes", "conditions": "control", "stars": 0.01}, "stars: would have no effect"),
        ({"kind": "boxes", "x_label": "Gap"}, "x_label: would have no effect"),
        ({"kind": "scatter", "given": "r"}, "given: what is held fixed cannot also be drawn"),
        ({"kind": "gates", "y": "share", "baseline": "control"}, "baseline: would have no effect"),
        ({"kind": "archive"}, "kind: it needs search.kind = map-elites, which control at task.gap = 2"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_refused_with_its_place(figure, message):
    with pytest.raises(animat.AnimatError, match=re.escape(f"report.figures[2].{message}")):
        animat.Experiment(report={"figures": [{}, figure]}, **SHARED)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"report": {"figures": [{"name": "narrow"}], "only": "narow"}},
            'report.only: "narow" is not known. Did you mean',
        ),
        ({"report": {"only": "all"}}, "report.only: it names figures, and there are none"),
        ({"report": {"figures": "all"}}, 'report.figures[1]: "all" does not fit here'),
        ({"report": {"figures": [{}]}, "ecology": {"steps": 5}}, "report.figures: would have no effect"),
        ({"report": {"figures": [{"kind": "steps"}]}, "record.every": 2}, "it needs record.every = 1"),
    ],
)
def test_figures_must_suit_the_experiment(settings, message):
    with pytest.raises(animat.AnimatError, match=re.escape(message)):
        animat.Experiment(**settings)


def test_correlations_agree_with_scipy(study):
    own = animat.analysis.correlate(study, "Sc", "R", pooling=["task.gap"]).row(1, named=True)
    runs = study.runs.filter(condition="augmented")
    expected = stats.spearmanr(runs["Sc"], runs["R"])
    assert (own["condition"], own["runs"]) == ("augmented", 12)
    assert_close([own["correlation"], own["p"]], expected)
    margin = 1.959964 * ((1 + expected[0] ** 2 / 2) / 9) ** 0.5
    assert np.arctanh([own["low"], own["high"]]) == pytest.approx(
        np.arctanh(expected[0]) + margin * np.array([-1, 1])
    )

    partial = animat.analysis.correlate(study, "Sc", "R", given="score", pooling=["condition", "task.gap"])
    inverse = np.linalg.inv(stats.spearmanr(study.runs["Sc", "R", "score"].to_numpy()).statistic)
    assert_close(partial["correlation"], [-inverse[0, 1] / (inverse[0, 0] * inverse[1, 1]) ** 0.5])
    assert animat.analysis.correlate(study, "evaluations", "R")["correlation"].to_list() == [None] * 4


def test_the_soonest_search_is_named():
    times = pl.DataFrame(
        {"condition": ["slow", "none", "quick"], "median": [900, None, 200], "p_holm": [None, 0.5, 0.004]}
    )
    assert _findings.soonest(times, "slow", []) == [
        "“quick” has the lowest median: 200 evaluations. “slow” needs 4.5 times as many (p = 0.004)."
    ]
