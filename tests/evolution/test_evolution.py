"""The tables of a run, against a loop that keeps every agent and takes no short cut."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from helpers import run
from polars.testing import assert_frame_equal

import animat
from animat.evolution import Setup, _window
from animat.search import Verdict, _pedigree

SMALL = {"width": 8, "gap": 0, "catch": 1, "avoid": 3, "steps": 12}


def plain_run(setup, seed):
    """Every agent of every generation."""
    populations = setup.search.populations(setup.brain.encoding(4, 2), np.array([seed]), [])
    agents, generations = {}, []
    for generation in range(setup.search.generations + 1):
        brood = populations.ask(generation)
        for index, (number, parent) in enumerate(zip(brood.ids, brood.parents[0], strict=True)):
            genome = brood.genomes[index].copy()
            outcome = animat.evaluate(animat.Agent(setup.brain, genome), setup.task)
            fitness = 1.1 ** (2 * outcome.case_scores.sum() - len(outcome.case_scores))
            if setup.objective.augment == "R":
                fitness *= 1 + outcome.R / 3
            agents[number] = SimpleNamespace(
                id=number, parent=agents.get(parent), genome=genome, fitness=fitness, **vars(outcome)
            )
        generations.append([agents[number] for number in brood.ids])
        populations.tell(Verdict(np.log([[agent.fitness for agent in generations[-1]]]), None))
    return generations


@pytest.mark.parametrize(("augment", "population"), [("none", 12), ("R", 12), ("R", 1)])
def test_tables_match_a_plain_run(tmp_path, monkeypatch, augment, population):
    monkeypatch.setattr(_window, "_MAX_GENERATIONS", 7)
    monkeypatch.setattr(_pedigree, "_STRETCH_BYTES", 12_000)
    results = run(
        tmp_path,
        replicates=3,
        task=SMALL,
        search={"generations": 60, "population": population},
        objective={"augment": augment},
    )
    row = results.runs.row(1, named=True)
    generations = plain_run(Setup(**results.plan.cells[0].settings), row["seed"])

    line = [max(generations[-1], key=lambda agent: agent.fitness)]
    while line[0].parent:
        line.insert(0, line[0].parent)
    lineage = results.lineage.filter(replicate=1)
    assert lineage["generation"].to_list() == list(range(61))
    assert lineage["parent"].to_list() == [None] + [agent.id for agent in line[:-1]]
    for name in ("id", "score", "R", "R_floor", "Sn", "Sc"):
        assert lineage[name].to_list() == [getattr(agent, name) for agent in line]
        assert name == "id" or row[name] == getattr(line[-1], name)
    assert lineage["genome_length"].to_list() == [len(agent.genome) for agent in line]
    for generation, agent in enumerate(line):
        assert results.agent(replicate=1, generation=generation).genome.tobytes() == agent.genome.tobytes()
    assert results.agent(replicate=1).genome.tobytes() == line[-1].genome.tobytes()

    scores = np.array([[agent.score for agent in agents] for agents in generations])
    table = results.generations.filter(replicate=1)
    assert table["best_score"].to_list() == scores.max(axis=1).tolist()
    assert table["mean_score"].to_list() == pytest.approx(scores.mean(axis=1))
    assert table["sd_score"].to_list() == pytest.approx(scores.std(axis=1))
    assert table["genome_length"].to_list() == pytest.approx(
        [np.mean([len(a.genome) for a in agents]) for agents in generations]
    )
    behaviours = [
        len({a.trace.memory.tobytes() + a.trace.actions.tobytes() for a in agents}) for agents in generations
    ]
    assert table["distinct_networks"].is_between(pl.Series(behaviours), population).all()
    assert population == 1 or table["distinct_networks"].min() < population
    assert (row["best_score"], row["final_best_score"], row["evaluations"]) == (
        scores.max(),
        scores[-1].max(),
        scores.size,
    )
    best = generations[scores.argmax() // population][scores.argmax() % population]
    assert results.agent(replicate=1, best=True).genome.tobytes() == best.genome.tobytes()


def test_solved_at_counts_evaluations_up_to_the_first_solver(tmp_path, monkeypatch):
    monkeypatch.setattr(animat.tasks.Task, "solved", lambda self, scores: scores >= 0.52)
    results = run(tmp_path, replicates=8, search={"generations": 15, "population": 10})
    expected = []
    for seed in results.runs["seed"]:
        agents = [
            agent for agents in plain_run(Setup(**results.plan.cells[0].settings), seed) for agent in agents
        ]
        expected.append(next((count for count, agent in enumerate(agents, 1) if agent.score >= 0.52), None))
    assert results.runs["solved_at"].to_list() == expected
    assert 0 < expected.count(None) < 8


def test_thinning_keeps_the_same_rows_and_the_last(tmp_path):
    settings = {"replicates": 2, "search": {"generations": 305, "population": 8}}
    whole, thin = (
        run(tmp_path / "whole", **settings),
        run(tmp_path / "thin", record={"every": 50, "genomes_every": 120}, **settings),
    )
    kept = pl.col("generation").is_in([0, 50, 100, 150, 200, 250, 300, 305])
    assert_frame_equal(thin.lineage, whole.lineage.filter(kept), check_exact=True)
    assert_frame_equal(thin.generations, whole.generations.filter(kept), check_exact=True)
    for generation in (0, 120, 240, 305):
        ours, theirs = (results.agent(replicate=0, generation=generation) for results in (thin, whole))
        assert ours.genome.tobytes() == theirs.genome.tobytes()
    with pytest.raises(animat.AnimatError, match=r"no genome was kept at 50\. Pass a multiple of 120"):
        thin.agent(replicate=0, generation=50)


def test_scores_rise_and_augmentation_raises_r(tmp_path):
    conditions = {"control": {}, "augmented": {"objective.augment": "R"}}
    results = run(
        tmp_path, replicates=80, search={"generations": 300}, record={"every": 300}, conditions=conditions
    )
    first, last = (results.lineage.filter(generation=g)["score"].mean() for g in (0, 300))
    assert first < 0.6 < 0.75 < last
    assert animat.analysis.compare(results, "R")["verdict"].to_list() == ["higher"]


def test_a_score_that_is_not_a_number_stops_the_run_and_names_the_agent(tmp_path, monkeypatch):
    monkeypatch.setattr(
        animat.tasks.Task,
        "merit",
        lambda self, scores, cases: np.where(np.arange(scores.shape[1]) == 3, np.nan, scores),
    )
    with pytest.raises(animat.AnimatError, match="Agent 3 of generation 0"):
        run(tmp_path, replicates=1)
