"""Each analysis against the same worked out plainly from the tables, or by SciPy."""

import itertools
import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from helpers import run
from scipy import stats

import animat
from animat import analysis
from animat.experiments import _results
from animat.experiments._plans._columns import is_column

AT = {"task.gap": 3}


def plain_steps(results, condition):
    """(seed, change in score, change in R)."""
    rows = results.lineage.filter(condition=condition, **AT)["seed", "score", "R"].rows()
    changes = [(b[0], b[1] - a[1], b[2] - a[2]) for a, b in itertools.pairwise(rows) if a[0] == b[0]]
    return [change for change in changes if any(change[1:])]


def test_roses_hold_each_step_of_the_lines(study, monkeypatch):
    monkeypatch.setattr(_results, "_ROWS_AT_ONCE", 200)
    expected = plain_steps(study, "augmented")
    assert (
        analysis.steps(study).filter(condition="augmented", **AT)["seed", "score_change", "R_change"].rows()
        == expected
    )
    sizes = {}
    for seed, score, r in expected:
        sizes.setdefault(round(math.atan2(r, score) * 8 / math.pi) % 16, {}).setdefault(seed, []).append(
            math.hypot(score, r)
        )
    rose = analysis.roses(study).filter(condition="augmented", **AT)
    assert len(sizes) > 3
    for sector, (angle, count, size) in enumerate(rose["angle", "count", "size"].rows()):
        own = sizes.get(sector, {}).values()
        assert (angle, count) == (22.5 * sector, pytest.approx(sum(map(len, own)) / 6))
        assert size == (pytest.approx(np.mean(list(map(np.mean, own)))) if own else None)


def test_steps_are_compared_as_scipy_would_and_by_whole_runs(study):
    sides = [plain_steps(study, condition) for condition in ("augmented", "control")]
    by_run = [
        [
            [round(math.degrees(math.atan2(r, s))) % 360 for own, s, r in side if own == seed]
            for seed in dict.fromkeys(row[0] for row in side)
        ]
        for side in sides
    ]
    pooled = stats.ks_2samp(*map(np.concatenate, by_run), method="asymp")
    row = analysis.compare_steps(study).filter(of="angle", **AT).row(0, named=True)
    assert (row["D"], row["p_pooled"]) == pytest.approx((pooled.statistic, pooled.pvalue))

    runs = by_run[0] + by_run[1]
    exact = stats.permutation_test(
        np.split(np.arange(len(runs)), [len(by_run[0])]),
        lambda *dealt: (
            stats.ks_2samp(*([a for n in side for a in runs[n]] for side in dealt), method="asymp").statistic
        ),
        alternative="greater",
    )
    assert row["p"] == pytest.approx(exact.pvalue, abs=0.04)


def test_unsolved_runs_are_censored(tmp_path, monkeypatch):
    monkeypatch.setattr(animat.tasks.Task, "solved", lambda self, scores: scores >= 0.56)
    conditions = {
        "control": {},
        "large": {"search.population": 40},
        "idle": {"search": {"generations": 0, "population": 1}},
    }
    results = run(
        tmp_path, replicates=25, search={"generations": 25, "population": 10}, conditions=conditions
    )
    data = {
        name: stats.CensoredData.right_censored(
            rows["solved_at"].fill_null(rows["evaluations"]), rows["solved_at"].is_null()
        )
        for (name,), rows in results.runs.group_by("condition")
    }
    curves, times = analysis.solving_curves(results), analysis.solving_times(results)
    assert 0 < data["control"].num_censored() < 25
    theirs, ours = stats.ecdf(data["control"]).cdf, curves.filter(condition="control")
    assert ours["solved"].to_list() == pytest.approx(theirs.probabilities.tolist())
    interval = theirs.confidence_interval(method="log-log")
    for name in ("low", "high"):
        assert ours[name].to_list() == pytest.approx(getattr(interval, name).probabilities.tolist(), abs=1e-6)
    control, large, idle = times.to_dicts()
    assert large["median"] == results.runs.filter(condition="large")["solved_at"].sort(nulls_last=True)[12]
    assert large["low"] < large["median"]
    assert large["p"] == stats.logrank(data["large"], data["control"]).pvalue
    assert (control["p"], idle["median"], idle["solved"]) == (None, None, 0)
    with pytest.raises(animat.AnimatError, match="solving_times"):
        analysis.summarise(results, ["solved_at"])
    tables = curves, times, analysis.steps(results), analysis.roses(results), analysis.compare_steps(results)
    names = {name for table in (*tables, analysis.gate_kinds(results)) for name in table.columns}
    assert [name for name in names if not is_column(name)] == []


def test_against_a_swept_key(study):
    table = analysis.against(study, "task.gap", "cpu_seconds").filter(condition="control", **AT)
    assert table["cpu_seconds"].item() == pytest.approx(
        study.runs.filter(condition="control", **AT)["cpu_seconds"].mean()
    )
    with pytest.raises(animat.AnimatError, match=r'Did you mean "task\.gap"'):
        analysis.against(study, "task.gapp")


def test_gates_by_kind_and_cycles(tmp_path):
    results = run(
        tmp_path,
        replicates=4,
        brain={"gates": ["gp", "deterministic"]},
        search={"generations": 9, "population": 5},
    )
    kinds = [Counter(animat.inspection.gates(results.agent(replicate=n))["kind"]) for n in range(4)]
    last = analysis.gate_kinds(results).filter(generation=9, kind="gp").row(0, named=True)
    assert last["gates"] == np.mean([own["gp"] for own in kinds])
    assert last["share"] == pytest.approx(np.mean([own["gp"] / own.total() for own in kinds]))
    links = [set(animat.inspection.wiring(results.agent(replicate=n)).rows()) for n in range(4)]
    assert analysis.cycles(results)["one_cycles"][-1] == pytest.approx(
        np.mean([np.mean([a == b for a, b in own]) for own in links])
    )


def test_the_map_is_the_mean_over_the_replicates_that_filled_a_cell(tmp_path):
    axes = [{"measure": "R", "high": 0.4, "bins": 2}, {"measure": "Sc", "low": 1, "high": 3, "bins": 1}]
    results = run(
        tmp_path, replicates=5, search={"kind": "map-elites", "axes": axes, "founders": 20, "generations": 15}
    )
    cells = {}
    for replicate in range(5):
        for agent in results.population(replicate=replicate):
            outcome = animat.evaluate(agent)
            key = min(2, outcome.R // 0.2) * 0.2, -math.inf if outcome.Sc < 1 else 1 if outcome.Sc <= 3 else 3
            cells.setdefault(key, []).append(outcome.score)
    expected = [
        (*key, pytest.approx(np.mean(scores)), len(scores) / 5) for key, scores in sorted(cells.items())
    ]
    assert analysis.elite_map(results)["low.R", "low.Sc", "score", "filled"].rows() == expected
    assert {1.0} < {row[-1] for row in expected}
    best = results.snapshots.filter(pl.col("R") < 0.2).group_by("seed").agg(pl.max("score"))["score"].mean()
    assert analysis.elite_map(results, axes=1)["score"][0] == pytest.approx(best)


def test_all_the_cells_that_tie_are_best_unless_few_runs_filled_them():
    cells = pl.DataFrame(
        {"score": [0.1 + 0.2, 0.29, 0.3, 0.9], "filled": [0.8, 1, 0.5, 0.4]}
    ).with_row_index()
    assert analysis.best_cells(cells)["index"].to_list() == [0, 2]
    assert analysis.best_cells(cells[3:]).is_empty()
