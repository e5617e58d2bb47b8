import numpy as np
import pytest
from claims import HIGHER, Runs
from dissertation import departures, rows
from scipy import stats
from verdicts import OPEN, REFUTED, REPRODUCED, Estimate, mean, near

import animat


@pytest.mark.parametrize(
    ("claimed", "low", "high", "runs", "verdict"),
    [
        (near(97, 2), 95.5, 98, 10, REPRODUCED),
        (near(97, 2), 95.5, 98, 9, OPEN),
        (near(97, 2), 94, 98, 100, OPEN),
        (near(97, 2), 90, 94.9, 100, REFUTED),
        (near(97, 2), 99.1, 100, 100, REFUTED),
        (HIGHER, 0.1, 0.2, 100, REPRODUCED),
        (HIGHER, -0.1, 1, 100, OPEN),
        (HIGHER, -0.1, 0.2, 100, REFUTED),
    ],
)
def test_the_rule(claimed, low, high, runs, verdict):
    assert claimed.verdict(Estimate((low + high) / 2, low, high, runs)) == verdict


def test_intervals_agree_with_scipy():
    first, second = np.array([1.0, 4, 2, 9, 3]), np.array([0.0, 1, 1])
    welch = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert mean([first], [second]) == pytest.approx((first.mean() - second.mean(), *welch, 3))
    assert mean([first])[1:3] == pytest.approx(tuple(stats.ttest_1samp(first, 0).confidence_interval()))


def test_a_mean_over_kinds_of_run_weighs_them_alike_and_counts_all_their_runs():
    kinds, others = [np.array([1.0, 3]), np.array([7.0, 8, 9])], [np.arange(6.0)]
    found = mean(kinds, others)
    assert (found.value, found.runs) == (5 - 2.5, 5)
    assert mean([*kinds, np.ones(1)]).high == np.inf


def test_the_table_says_what_was_not_run_and_what_was_changed(tmp_path):
    small = {"replicates": 10, "search.generations": 3, "search.population": 5}
    folder = tmp_path / "ch2-blocks"
    results = animat.run(animat.Experiment.from_file("fig-2.4", small), folder, workers=1, progress=False)
    table = list(rows(Runs(folder)))
    compared = animat.analysis.compare(results).row(0, named=True)
    value, low, high = (100 * compared[name] for name in ("difference", "low", "high"))
    assert 1 <= high - low < 10, "two digits of such a width are one decimal"
    assert table[0][4:7] == [f"{value:.1f}", f"{low:.1f} to {high:.1f}", "10"]
    assert [row[0] for row in table if row[-1] != "not run"] == [
        "Fig. 2.4",
        "Fig. 2.9",
        "Fig. 2.10",
        "Fig. 2.11",
    ]
    assert departures(Runs(folder)) == ["search.generations = 3", "search.population = 5"]
