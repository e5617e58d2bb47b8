from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from scipy import stats

import animat
from animat import analysis
from animat.analysis._comparisons import holm


def results_of(**scores):
    runs = pl.DataFrame(
        [{"condition": name, "score": float(x)} for name, values in scores.items() for x in values]
    )
    return SimpleNamespace(
        runs=runs,
        plan=SimpleNamespace(report=SimpleNamespace(baseline=None), axes=[], conditions=list(scores)),
    )


def compared(**scores):
    return analysis.compare(results_of(**scores)).row(0, named=True)


@pytest.mark.parametrize(("n", "m"), [(4, 7), (7, 4), (40, 30)])
def test_a_comparison_agrees_with_scipy(n, m):
    rng = np.random.default_rng(n)
    sample, control = rng.integers(2, 8, n), rng.integers(0, 6, m)
    row = compared(other=sample, control=control)
    method = stats.PermutationMethod() if n < 10 else "asymptotic"
    assert row["p"] == pytest.approx(stats.mannwhitneyu(sample, control, method=method).pvalue)
    assert (row["low"], row["high"]) == pytest.approx(
        stats.ttest_ind(sample, control, equal_var=False).confidence_interval()
    )
    assert row["superiority"] == pytest.approx(
        np.mean([(a > b) + (a == b) / 2 for a in sample for b in control])
    )
    assert (row["condition"], row["difference"]) == ("other", pytest.approx(sample.mean() - control.mean()))


def test_holm_on_a_worked_example():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9])) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_verdicts():
    assert compared(control=range(4), other=range(10, 14))["verdict"] == "higher"
    assert compared(control=range(10, 14), other=range(4))["verdict"] == "lower"
    assert compared(control=range(3), other=range(10, 13))["verdict"] == "too few runs"
    assert compared(control=range(4), other=range(10, 14), third=range(4))["verdict"] == "too few runs"
    assert compared(control=range(10), other=range(1, 11))["verdict"] == "unresolved"


def test_runs_that_all_tie_or_stand_alone_give_no_interval():
    for row in (compared(control=[1] * 20, other=[1] * 20), compared(control=[0], other=[1])):
        assert (row["p"], row["low"], row["runs_needed"]) == (1, None, None)


def test_the_advised_number_of_runs_has_the_stated_power():
    quantiles = stats.norm.ppf((np.arange(20) + 0.5) / 20)
    needed = compared(control=quantiles, other=quantiles + 0.4)["runs_needed"]
    samples = np.random.default_rng(0).normal(size=(2, 2_000, needed))
    assert np.mean(stats.mannwhitneyu(samples[0] + 0.4, samples[1], axis=1).pvalue < 0.05) == pytest.approx(
        0.8, abs=0.06
    )


def test_each_sweep_point_is_compared_with_its_own_baseline(study):
    table = analysis.compare(study, "R", baseline="augmented")
    assert table.select("condition", "task.gap").rows() == [("control", 2), ("control", 3)]
    means = [
        study.runs.filter(condition=name, **{"task.gap": 3})["R"].mean() for name in ("control", "augmented")
    ]
    assert table["difference"][1] == pytest.approx(means[0] - means[1])
    assert table["p_holm"].min() == pytest.approx(min(1, 2 * table["p"].min()))


def test_censored_columns_and_unknown_names_are_refused(study):
    for arguments, message in (
        (("solved_at",), "would bias"),
        (("scor",), '"score"'),
        ((["score", "R"],), "column: got a list. Pass one name at a time"),
        (("score", "contrl"), '"control"'),
    ):
        with pytest.raises(animat.AnimatError, match=message):
            analysis.compare(study, *arguments)


def test_summaries_and_curves_are_means_with_standard_errors(study):
    cell = {"condition": "augmented", "task.gap": 3}
    final = study.runs.filter(**cell)["R"].to_numpy()
    assert analysis.summarise(study).filter(**cell).select("R", "R_se", "runs").row(0) == pytest.approx(
        (final.mean(), stats.sem(final), 6)
    )
    curve = analysis.curves(study, "lineage", ["R"], points=8).filter(**cell)
    assert curve["generation"].to_list() == [*range(0, 60, 7), 60]
    midway = study.lineage.filter(generation=28, **cell)["R"].to_numpy()
    assert curve.filter(generation=28).select("R", "R_se").row(0) == pytest.approx(
        (midway.mean(), stats.sem(midway))
    )
