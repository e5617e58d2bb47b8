"""The manual's examples run, in the order of each page, and its reference matches the code."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import animat
from animat.experiments import _estimate, columns_reference, settings_reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    if ".py:" not in page.read_text():  # Workers take seconds to start, and matter only to a user's code.
        monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr(_estimate, "_TRIAL_SECONDS", 0.2)
    names = {"__name__": "__main__"}
    for language, code in EXAMPLE.findall(page.read_text()):
        if file := re.match(r"# (\S+\.(toml|py))\n", code):
            Path(file[1]).write_text(code)
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "toml":
            animat.Experiment(**tomllib.loads(code))
        elif language == "sh":  # A `console` block needs a cluster.
            # Installing, and the quickstart at its full length, are left to .ci/run.
            for line in re.findall(r"^animat .*", code, re.MULTILINE):
                shortened = line.replace("run quickstart", "run quickstart --set search.generations=10")
                subprocess.run(shortened, shell=True, check=True, stdout=subprocess.DEVNULL)


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs" / "settings.md").read_text() == settings_reference()
    assert (ROOT / "docs" / "results.md").read_text().endswith(columns_reference())


def test_links_lead_somewhere():
    links = [
        page.parent / link for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
