"""The manual's examples run, in the order of each page, and its reference matches the code."""

import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import animat
from animat.experiments import columns_reference, settings_reference
from animat.experiments._running import _estimate

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Starting workers would cost more than these runs do.
    monkeypatch.syspath_prepend(tmp_path)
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


@pytest.fixture(scope="module")
def api():
    return runpy.run_path(str(ROOT / "docs" / "api.py"))


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs" / "settings.md").read_text() == settings_reference()
    assert (ROOT / "docs" / "results.md").read_text().endswith(columns_reference())


def test_the_api_page_is_up_to_date(api):
    assert (ROOT / "docs" / "api.md").read_text() == api["page"](), "Run: python docs/api.py"


def test_the_manual_uses_only_public_names(api):
    public = {
        f"{module.__name__}.{name}" for module, names in api["public_names"]().items() for name in names
    }
    modules = "|".join(module.__name__.removeprefix("animat.") for module in api["public_names"]())
    pages = [page for page in PAGES if page.name != "architecture.md"]
    used = {name for page in pages for name in re.findall(rf"animat\.(?:{modules})\.\w+", page.read_text())}
    assert used
    assert used - public == set()


@pytest.mark.parametrize("page", ["readings.md", "mabe.md"])
def test_the_settings_that_a_page_names_exist(page):
    tables = {}
    for title, text in re.findall(r"^## `\[(\S+)\]`(.*?)(?=^## |\Z)", settings_reference(), re.M | re.S):
        tables[title] = tables.get(title, "") + text
    named = re.findall(rf"`({'|'.join(tables)})\.(\w+)[` ]", (ROOT / "docs" / page).read_text())
    assert named
    assert [(table, name) for table, name in named if f"`{name}` " not in tables[table]] == []


def links(page):
    """The file and the heading of each link within the project."""
    for target in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', EXAMPLE.sub("", page.read_text())):
        path, _, heading = target.partition("#")
        yield (page.parent / path).resolve() if path else page, heading


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", EXAMPLE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    found = [(page.name, *link) for page in PAGES for link in links(page)]
    assert any(heading for _, _, heading in found)
    assert [
        (page, file.name, heading)
        for page, file, heading in found
        if not file.exists() or (heading and heading not in anchors(file))
    ] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "index.md"
    assert {file for file, _ in links(index)} == set(ROOT.glob("docs/*.md")) - {index}
