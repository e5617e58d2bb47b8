"""An ecology in the runner, with its analyses and its report."""

import json
import re

import numpy as np
import polars as pl
import pytest
from helpers import page_of, run
from polars.testing import assert_frame_equal
from scipy import stats
from typer.testing import CliRunner

import animat
from animat import analysis
from animat.cli import app
from animat.errors import FolderError, InputError, SettingsError
from animat.experiments._running import _evolving

SMALL = {
    "size": 30,
    "walls": 5,
    "trees": 3,
    "plants": 200,
    "sprouting": 0.01,
    "agents.founders": 40,
    "flip_rate": 0.02,
    "wall_damage": 1,
    "carnivores.step_cost": 0.5,
}
CONDITIONS = {
    "ERL": {},
    "E": {"ecology.kind": "E"},
    "<b>hungry": {"ecology": {"kind": "B", "plant_energy": 0.01}},
}


def live(folder, steps=1_030, replicates=5, **settings):
    return run(
        folder,
        replicates=replicates,
        ecology=SMALL | {"steps": steps},
        record={"every": 50, "genes_every": 100},
        conditions=CONDITIONS,
        report={"sections": ["survival", "world"]},
        **settings,
    )


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return live(tmp_path_factory.mktemp("ecology"))


def test_extended_and_interrupted_runs_equal_unbroken_ones(results, tmp_path, monkeypatch):
    live(tmp_path, steps=130, replicates=1)
    save = _evolving.Writer.save

    def interrupt(writer, batch, segment):
        save(writer, batch, segment)
        if not segment.finished and segment.generation >= 300:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(_evolving, "SEGMENT_SECONDS", 0)
        patch.setattr(_evolving.Writer, "save", interrupt)
        live(tmp_path)
    resumed = live(tmp_path)
    assert_frame_equal(resumed.runs.drop("cpu_seconds"), results.runs.drop("cpu_seconds"))
    assert_frame_equal(resumed.census, results.census)
    assert_frame_equal(resumed.genes, results.genes, check_exact=True)
    with pytest.raises(FolderError, match=r"ecology\.steps: 1030 in the folder, 500 now"):
        live(tmp_path, steps=500)
    with pytest.raises(FolderError, match=r"it has \[ecology\], and this one has \[task\]"):
        run(tmp_path)


def test_the_tables_tell_what_the_worlds_hold(results):
    assert set(results.runs["extinct"]) == {True, False}
    for row in results.runs.filter(replicate=1).iter_rows(named=True):
        census, world = results.census.filter(seed=row["seed"]), results.world(row["condition"], 1)
        assert census["step"].to_list() == [*range(0, row["steps"], 50), row["steps"]]
        assert world.counts.items() <= census.row(-1, named=True).items()
        assert results.world(row["condition"], 1, step=50).counts.items() <= census.row(1, named=True).items()
        assert row["extinct"] == (row["agents"] == 0) == (row["steps"] < 1_030)
    survivor = results.runs.filter(condition="ERL", extinct=False)[0]
    world, genes = (
        results.world("ERL", survivor["replicate"].item()),
        results.genes.filter(seed=survivor["seed"], step=1_030),
    )
    plants = [place for place, name in enumerate(animat.ecology.INPUTS) if name.startswith("plant")]
    born_as = np.mean([animat.ecology.weights_of(genome) for genome in world.genomes], axis=0)[:, plants]
    flips = world.heredity[:, 1, :336].reshape(-1, 3, 28, 4)[:, :, plants]
    assert genes.filter(about="plant")["network", "substitutions", "weight"].rows() == [
        ("evaluation", pytest.approx(flips[:, 0].mean()), pytest.approx(born_as[0].mean(), abs=1e-6)),
        (
            "action",
            pytest.approx(flips[:, 1:].mean()),
            pytest.approx((born_as[1:] * [[-1, -1, 1, 1], [-1, 1, -1, 1]]).mean(), abs=1e-6),
        ),
    ]


def test_survival_agrees_with_scipy(results):
    censored = {
        name: stats.CensoredData.right_censored(runs["steps"], ~runs["extinct"])
        for (name,), runs in results.runs.group_by("condition")
    }
    for (name,), curve in analysis.survival_curves(results).group_by("condition"):
        assert curve["surviving"].to_list() == pytest.approx(
            stats.ecdf(censored[name]).sf.evaluate(curve["step"])
        )
    times = analysis.survival_times(results).row(-1, named=True)
    assert (times["extinct"], times["median"]) == (
        5,
        results.runs.filter(condition="<b>hungry")["steps"].median(),
    )
    pairs = {
        row[:2]: row[2:]
        for row in analysis.compare_survival(results)["condition", "other", "p", "verdict"].rows()
    }
    assert len(pairs) == 3
    assert pairs["<b>hungry", "ERL"] == (
        stats.logrank(censored["<b>hungry"], censored["ERL"]).pvalue,
        "shorter",
    )


def test_genes_that_do_nothing_change_at_the_rate_of_mutation_while_others_adapt(tmp_path):
    settings = SMALL | {"kind": "E", "steps": 6_000, "flip_rate": 0.01}
    results = run(tmp_path, replicates=6, ecology=settings, record={"every": 1_000})
    rates = analysis.constraint(results, windows=2, by_run=True).filter(since=1_000, step=6_000)
    assert rates.filter(pl.col("network") != "action")["rate"].mean() == pytest.approx(1, abs=0.15)
    genes = results.genes.filter(seed=rates["seed"][-1], network="none")
    flips, births = (genes[name][6] - genes[name][1] for name in ("substitutions", "generations"))
    assert rates["rate"][-1] == pytest.approx(flips / births / 0.01)
    assert analysis.innate_weights(results).filter(network="action", about="plant")["weight"][-1] > 0.3


def test_the_report_plays_the_world_and_keeps_names_as_text(results):
    page = page_of(results)
    assert "<b>" not in page
    assert re.search("“ERL” reached the limit in . of 5 runs.* It outlasts “&lt;b&gt;hungry”", page)
    clips, _ = json.loads(f"[{re.search(r'(?m)^playWorlds.(.*).;$', page)[1]}]")
    grid, world = np.full(900, 6), results.world("ERL", int(clips[0]["title"][-1]))
    for changes in map(np.array, clips[0]["frames"]):
        grid[changes >> 3] = changes & 7
    world.advance(len(clips[0]["frames"]) - 1)
    assert (grid == world.grid.ravel()).all()


def test_it_is_exported_and_what_needs_an_agent_is_refused(results, tmp_path):
    files = animat.interop.write_tables(results, tmp_path)
    assert {file.stem: len(pl.read_csv(file)) for file in files} == {
        name: len(getattr(results, name)) for name in ("runs", "census", "genes")
    }
    for refused in (
        lambda: results.agent("E", 0),
        lambda: results.map(len),
        lambda: analysis.summarise(results),
    ):
        with pytest.raises(InputError, match=r"these have \[ecology\]"):
            refused()
    with pytest.raises(InputError, match="censored"):
        analysis.compare(results, "steps")
    assert "results.world" in str(CliRunner().invoke(app, ["show", str(results.path)]).exception)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ecology": {"kind": "E", "reward_rate": 1}}, 'It is for kind = "ERL" or "L"'),
        ({"ecology": {}, "search.generations": 5}, r"search: would have no effect in runs with \[ecology\]"),
        ({"ecology": {}, "record.measures": "R"}, "record.measures: there is no such setting"),
        ({"ecology": {}, "report.final": "score"}, "report.final: would have no effect"),
        ({"ecology.size": 20}, "ecology.size: .* need 1,335 cells, and there are 324"),
        ({"ecology.agents.birth_energy": 25}, "less than breeding_energy"),
    ],
)
def test_mistakes_are_explained(settings, message):
    with pytest.raises(SettingsError, match=message):
        animat.Experiment(**settings)
