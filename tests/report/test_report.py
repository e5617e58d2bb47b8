import base64
import html
import re
from xml.etree import ElementTree

import matplotlib
import pytest
from helpers import page_of, run

import animat
from animat.experiments._folders import _folder, _writer

TINY = {
    "search": {"generations": 3, "population": 4},
    "report": {"sections": ["lineage", "final"], "lineage": "score"},
}


def svg_text(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


def test_the_page_holds_its_figures_and_its_numbers(study):
    settings = dict(matplotlib.rcParams)
    page = page_of(study, workers=2)
    assert dict(matplotlib.rcParams) == settings
    names = re.findall(r'href="figures/([\w-]+)\.svg"', page)
    assert {
        "lineage-score",
        "lineage-R",
        "final-score",
        "difference-score",
        "sweep-cpu-seconds-by-task-gap",
        "steps-count",
    } < set(names)
    embedded = [
        base64.b64decode(data) for data in re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    ]
    assert embedded == [(study.path / "figures" / f"{name}.svg").read_bytes() for name in names]
    assert not re.search(r'src="(?!data:)|<script|https?:', page)
    for name in names:
        pdf = (study.path / "figures" / f"{name}.pdf").read_bytes()
        assert pdf.startswith(b"%PDF")
        assert b"/Type3" not in pdf
    assert all(
        word in svg_text(study.path / "figures" / "lineage-R.svg")
        for word in ("R (bits)", "augmented", "task.gap = 3")
    )
    scores = study.runs.filter(condition="control", **{"task.gap": 2})["score"]
    assert f"{scores.mean():.3f} ± {scores.std() / 6**0.5:.3f}" in page


@pytest.mark.parametrize("replicates", [1, 3])
def test_it_says_when_replicates_are_too_few(tmp_path, replicates):
    page = page_of(
        run(tmp_path, replicates=replicates, conditions={"a": {}, "b": {"brain.hidden": 2}}, **TINY)
    )
    assert (
        f"too few replicates to tell whether “b” and “a” differ in score: with {replicates} and {replicates}"
        in page
    )
    assert not re.search(r"\b(nan|None)\b", re.sub(r"base64,[^\"]+", "", page))


def test_a_clear_difference_is_stated(tmp_path):
    conditions = {"evolved": {"search.generations": 150}, "control": {"search.generations": 0}}
    page = page_of(run(tmp_path, replicates=8, conditions=conditions, report={"sections": "final"}))
    assert "“evolved” ends with a higher score than “control”" in page


def test_names_stay_text(tmp_path):
    name = '_<script>&"$x^$'
    page = page_of(
        run(tmp_path, replicates=2, conditions={"a": {}, name: {}}, sweep={"b<i>": [{"name": "<u>"}]}, **TINY)
    )
    assert not re.search("<script>|<i>|<u>", page)
    assert name in html.unescape(page)
    assert name in svg_text(tmp_path / "figures" / "lineage-score.svg")


def test_a_pdf_that_cannot_be_written_is_named_from_the_other_process(tmp_path):
    results = run(tmp_path, replicates=1, **TINY)
    (tmp_path / "figures" / "lineage-score.pdf").mkdir(parents=True)
    with pytest.raises(animat.AnimatError, match=r"lineage-score\.pdf: .* Check the path"):
        page_of(results, workers=2)


def test_one_condition_and_no_generations(tmp_path):
    assert "nothing is compared" in page_of(run(tmp_path, replicates=1, search={"generations": 0}))


def test_unfinished_runs_are_named_as_left_out(tmp_path):
    run(tmp_path, replicates=2, conditions={"a": {}}, **TINY)
    with _writer.writing(
        _folder.Folder(tmp_path),
        animat.Experiment(replicates=2, conditions={"a": {}, "control": {}}, **TINY).plan,
        accept_changes=False,
    ):
        page = page_of(tmp_path)
    assert "2 of the 4 planned runs are not" in page
    assert "Too few replicates are finished to compare" in page


def test_the_file_chooses_what_is_drawn_and_may_change_its_mind(tmp_path):
    settings = {
        "replicates": 2,
        "search": {"generations": 5},
        "record": {"measures": "caught"},
        "conditions": {"a": {"brain.gates": ["deterministic", "gp"]}, "b": {"search.kind": "map-elites"}},
    }
    before = run(tmp_path, **settings).runs
    wishes = {
        "sections": ["archive", "Structure", "final", "lineage"],
        "final": "sc",
        "lineage": "caught",
        "baseline": "b",
    }
    results = run(tmp_path, report=wishes, **settings)
    assert results.runs.equals(before)
    page = page_of(results)
    assert re.findall(r'href="figures/([\w-]+)\.svg"', page) == [
        *("lineage-caught", "final-Sc", "difference-Sc", "archive-b"),
        *("structure-gates", "structure-kinds", "structure-one-cycles", "structure-two-cycles"),
    ]
    assert "Compared with “b”" in page
    assert "Evaluations" in svg_text(tmp_path / "figures" / "lineage-caught.svg")
    assert all(word in svg_text(tmp_path / "figures" / "archive-b.svg") for word in ("R (bits)", "Sc (bits)"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"report": {"final": "scor"}}, 'report.final: "scor" is not known. Did you mean "score"'),
        ({"report.lineage": "phi_atomic"}, 'report.lineage: "phi_atomic" is not known'),
        ({"report": {"baseline": "none"}}, 'report.baseline: "none" is not known. Choose from: default'),
        ({"report": {"sections": "rose"}}, 'report.sections: "rose" is not known'),
        (
            {"conditions": {"a": {"report.final": "R"}}},
            r"conditions.a.report.final: .*Move this to \[report\]",
        ),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused_before_anything_runs(settings, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.Experiment(**settings)


def test_tasks_that_score_in_other_units_get_their_own_scales(tmp_path):
    worlds = {
        "blocks": {"task.kind": "block-catching"},
        "pole": {"task": {"kind": "double-pole", "steps": 50}},
    }
    report = {"sections": "final", "final": "score"}
    page_of(run(tmp_path, replicates=2, sweep={"world": worlds}, **TINY | {"report": report}))
    assert re.search(r"\b0\.[3-6]\d*\b", svg_text(tmp_path / "figures" / "final-score.svg"))
