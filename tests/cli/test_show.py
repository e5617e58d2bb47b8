from pathlib import Path

import pytest
from built import delay_line
from helpers import command
from typer.testing import CliRunner

import animat
from animat.cli import app
from animat.cli._choosing import choose_agent
from animat.errors import AnimatError


def test_the_top_run_among_those_that_fit_is_chosen(study):
    runs = study.runs
    for options, fitting in (
        ({}, runs),
        (
            {"condition": "control", "where": ["task.gap = 3"]},
            runs.filter(condition="control", **{"task.gap": 3}),
        ),
        ({"replicate": 4}, runs.filter(replicate=4)),
    ):
        chosen, top = choose_agent(study.path, **options), fitting.row(fitting["score"].arg_max(), named=True)
        assert animat.evaluate(chosen.agent).score == top["score"]
        assert chosen.title == (
            f"The final agent of {top['condition']} at task.gap = {top['task.gap']}, "
            f"replicate {top['replicate']} (the top of {len(fitting)} runs)"
        )
        assert chosen.stem == study.path / f"agent-{top['condition']}-{top['task.gap']}-{top['replicate']}"
    assert animat.evaluate(choose_agent(study.path, best=True).agent).score == runs["best_score"].max()
    founder = choose_agent(study.path, "control", 1, ["task.gap=2"], generation=0)
    assert (
        founder.agent.genome == study.agent("control", 1, where={"task.gap": 2}, generation=0).genome
    ).all()
    assert founder.title == "The ancestor in generation 0 of control at task.gap = 2, replicate 1"


def test_a_page_is_written_and_the_agent_saved(study, tmp_path):
    page, saved = tmp_path / "page.html", tmp_path / "agent.json"
    arguments = ["show", study.path, "--case", 7, "--out", page, "--save", saved]
    shown = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout
    assert f"Score {study.runs['score'].max():.3f} on all 64 cases" in shown
    assert shown.endswith(f"Page: {page}\n")
    assert "Case 7: score" in page.read_text()
    assert animat.evaluate(animat.Agent.load(saved)).score == study.runs["score"].max()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--condition", "contrl"], '--condition: "contrl" is not known. Did you mean "control"'),
        (["--where", "task.gap"], "Write KEY=VALUE"),
        (["--where", "gap=2"], '"gap" is not a swept key'),
        (["--where", "task.gap=5"], "never 5. Choose from: 2, 3"),
        (["--where", "task.gap=2", "--where", "task.gap=3"], "task.gap is given two values"),
        (["--replicate", "6"], "from 0 to 5"),
        (["--generation", "61"], "no genome was kept at 61"),
        (["--case", "64"], "from 0 to 63"),
        (["--code", "missing.py"], "missing.py is not a Python file"),
    ],
)
def test_mistakes_are_named(study, options, message):
    with pytest.raises(AnimatError, match=message):
        CliRunner().invoke(app, ["show", str(study.path), *options], catch_exceptions=False)


def test_an_agents_file_takes_no_choices_and_is_never_written_over(tmp_path):
    saved = str(delay_line().save(tmp_path / "agent.json"))
    for options, message in ((["--best"], "no run to choose"), (["--out", saved], "would replace")):
        with pytest.raises(AnimatError, match=message):
            CliRunner().invoke(app, ["show", saved, *options], catch_exceptions=False)


def test_own_code_is_run_only_when_it_is_named(tmp_path):
    source = Path(__file__).parents[1].joinpath("own.py").read_text()
    (tmp_path / "mine.py").write_text(f"{source}\nopen('ran', 'w').close()\n")
    saved = animat.Agent(animat.brains.Markov(hidden=0), b"no gates", animat.tasks.NBack()).save(
        tmp_path / "a.json"
    )
    before, _, after = saved.read_text().partition('"task": ')
    saved.write_text(before + '"task": {"kind": "mine:Corridor"}' + after[after.index("}") + 1 :])
    refused = command("show", "a.json", cwd=tmp_path)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "add --code mine.py" in refused.stderr
    assert not (tmp_path / "ran").exists()
    assert command("show", "a.json", "--code", "mine.py", cwd=tmp_path).stdout.endswith("Page: a.html\n")
    assert (tmp_path / "ran").exists()
