"""Runs with subsets, withheld cases and chance."""

import numpy as np
import own
import pytest
from families import BRAINS
from helpers import assert_same_results, run

import animat
from animat.evolution import Setup
from animat.evolution._setups import _search as _search_setup
from animat.experiments._running import _evolving
from animat.problems import Cases, Training
from animat.search import Verdict
from animat.tasks import BlockCatching, NBack, NumberComparison

SMALL = BlockCatching(width=8, gap=0, catch=1, avoid=3, steps=12)


def test_selection_sees_the_subset_and_results_all_the_training_cases(tmp_path, monkeypatch):
    monkeypatch.setattr(animat.tasks.Task, "solved", lambda self, scores: scores >= 0.6)
    cases = Cases(subset=5, withhold="random")
    results = run(
        tmp_path,
        replicates=8,
        task=SMALL,
        cases=cases,
        search={"generations": 25, "population": 8},
        objective={"augment": "R"},
    )
    setup = Setup(**results.plan.cells[0].settings)
    assert results.runs["solved_at"].count() > 0
    for row in results.runs.iter_rows(named=True):
        seeds, replicate = np.array([row["seed"]]), row["replicate"]
        (trained,), (withheld,) = cases.split(SMALL, seeds)
        populations, means, solved_at = (
            setup.search.populations(setup.brain.encoding(4, 2), seeds, []),
            [],
            [],
        )
        for generation in range(26):
            brood, subset = (
                populations.ask(generation),
                Training(SMALL, cases, seeds).selecting(generation, None).cases[0],
            )
            agents = [animat.Agent(setup.brain, brood.genomes[index]) for index in range(8)]
            seen = [animat.evaluate(agent, SMALL, cases=subset) for agent in agents]
            whole = [animat.evaluate(agent, SMALL, cases=trained).score for agent in agents]
            populations.tell(
                Verdict(None, np.log([[1.1 ** (10 * o.score - 5) * (1 + o.R / 3) for o in seen]]), None, None)
            )
            means.append(np.mean([outcome.score for outcome in seen]))
            looked_at = [
                i for i in range(8) if seen[i].score >= 0.6 or i == np.argmax([o.score for o in seen])
            ]
            solved_at += [brood.ids[i] + 1 for i in looked_at if whole[i] >= 0.6]
        assert results.generations.filter(replicate=replicate)["mean_score"].to_list() == pytest.approx(means)
        assert (row["solved_at"], row["final_best_score"]) == (min(solved_at, default=None), max(whole))
        for generation, score in results.lineage.filter(replicate=replicate)["generation", "score"].rows():
            ancestor = results.agent(replicate=replicate, generation=generation)
            assert animat.evaluate(ancestor, SMALL, cases=trained).score == score
        best, final = (results.agent(replicate=replicate, best=best) for best in (True, False))
        assert animat.evaluate(best, SMALL, cases=trained).score == row["best_score"]
        expected = [animat.evaluate(final, SMALL, cases=chosen).score for chosen in (trained, withheld)]
        assert results.tests.filter(replicate=replicate)["test", "score"].rows() == list(
            zip(("trained", "withheld"), expected, strict=True)
        )


def test_the_final_agent_does_not_keep_its_luck(tmp_path):
    task, brain = NBack(sequences=2, steps=5), BRAINS["probabilistic gates"]
    runs = run(tmp_path, replicates=60, task=task, brain=brain, search={"generations": 0}).runs
    assert runs["final_best_score"].mean() > 0.62
    assert runs["score"].mean() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    "settings",
    [
        {
            "brain": BRAINS["buffet"],
            "task": NumberComparison(inputs=3, noise=0.1),
            "cases": Cases(subset=9, withhold="random"),
        },
        {"brain": BRAINS["feedback gates"], "task": SMALL, "cases": Cases(withhold="spaced")},
        {"brain": BRAINS["lstm"], "task": own.Corridor(), "cases": Cases(subset=7)},
        {"brain": BRAINS["own"], "task": own.Follow(noise=0.1)},
        {
            "brain": BRAINS["gp-forest"],
            "task": NBack(lags=[1, 2], sequences=5),
            "objective.fitness": own.squared,
        },
        {"task": SMALL, "search.selection": "lexicase", "cases": Cases(subset=11)},
        {"task": own.Follow(), "brain": BRAINS["rnn"], "search.selection": "lexicase"},
        {"task": SMALL, "search.crossover": 0.7, "search.elites": 1, "record.snapshots_every": 4},
        {
            "task": own.Corridor(),
            "search.kind": "map-elites",
            "search.axes": [{"measure": "steps", "high": 9}, {"measure": own.busyness, "high": 2}, "R"],
            "search.crossover": 0.3,
            "cases": Cases(subset=7),
            "stages": [
                {"generation": 4, "task.length": 2},
                {"generation": 6, "objective.augment": "phi_atomic"},
            ],
        },
    ],
    ids=["buffet", "feedback", "lstm", "own", "forest", "lexicase", "epsilon", "crossover", "staged archive"],
)
def test_a_run_does_not_depend_on_batches_pauses_or_extension(tmp_path, monkeypatch, settings):
    settings = {
        **settings,
        "objective.augment": "R",
        "search.founders" if "search.kind" in settings else "search.population": 9,
        "tests": {"noisy": {"task.noise": 0.3}},
    }
    unbroken = run(tmp_path / "unbroken", replicates=3, search={"generations": 14}, **settings)
    monkeypatch.setattr(_evolving, "SEGMENT_SECONDS", 0)
    monkeypatch.setattr(_search_setup, "_AGENTS_PER_BATCH", 1)
    run(tmp_path / "broken", replicates=2, search={"generations": 6}, **settings)
    assert_same_results(
        run(tmp_path / "broken", replicates=3, search={"generations": 14}, **settings), unbroken
    )
