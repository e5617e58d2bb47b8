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
    """The newborn and the members of every generation."""
    populations = setup.search.populations(setup.brain.encoding(4, 2), np.array([seed]), [])
    agents, generations = {}, []
    for generation in range(setup.search.generations + 1):
        brood = populations.ask(generation)
        for index, (number, parent) in enumerate(zip(brood.ids, brood.parents[0], strict=True)):
            genome = brood.genomes[index].copy()
            outcome = animat.evaluate(animat.Agent(setup.brain, genome), setup.task)
            fitness = 1.1 ** (2 * outcome.case_scores.sum() - len(outcome.case_scores))
            if setup.objective.measures:
                fitness *= 1 + outcome.R / 3
            agents[number] = SimpleNamespace(
                id=number,
                parent=agents.get(parent),
                born=generation,
                genome=genome,
                fitness=fitness,
                **vars(outcome),
            )
        newborn = [agents[number] for number in brood.ids]
        figures = np.array([[(a.score, np.log(a.fitness), a.R, a.Sc) for a in newborn]])
        populations.tell(Verdict(figures[..., 0], figures[..., 1], None, figures[..., 2:]))
        generations.append((newborn, [agents[number] for number in sorted(populations.living(0))]))
    return zip(*generations, strict=True)


@pytest.mark.parametrize(
    ("augment", "search"),
    [
        ("none", {"population": 12}),
        ("R", {"population": 12}),
        ("R", {"population": 1}),
        ("none", {"population": 12, "crossover": 0.5, "elites": 2}),
        ("none", {"kind": "map-elites", "founders": 9, "batch": 5}),
        ("R", {"kind": "map-elites", "founders": 3, "batch": 5, "crossover": 0.3}),
    ],
    ids=str,
)
def test_tables_match_a_plain_run(tmp_path, monkeypatch, augment, search):
    monkeypatch.setattr(_window, "_MAX_GENERATIONS", 7)
    monkeypatch.setattr(_pedigree, "_STRETCH_BYTES", 12_000)
    results = run(
        tmp_path,
        replicates=3,
        task=SMALL,
        search={"generations": 60, **search},
        objective={"augment": augment},
        record={"snapshots_every": 25},
    )
    row = results.runs.row(1, named=True)
    broods, generations = plain_run(Setup(**results.plan.cells[0].settings), row["seed"])

    line = [max(generations[-1], key=lambda agent: agent.fitness)]
    for generation in range(59, -1, -1):
        line.insert(0, line[0] if line[0].born <= generation else line[0].parent)
    lineage = results.lineage.filter(replicate=1)
    assert lineage["generation"].to_list() == list(range(61))
    assert lineage["parent"].to_list() == [agent.parent and agent.parent.id for agent in line]
    assert (lineage["mate"].is_not_null() == (lineage["operator"] == "crossover")).all()
    assert ("crossover" in lineage["operator"]) == ("crossover" in search)
    for name in ("id", "born", "score", "R", "R_floor", "Sn", "Sc"):
        assert lineage[name].to_list() == [getattr(agent, name) for agent in line]
        assert name in ("id", "born") or row[name] == getattr(line[-1], name)
    assert lineage["genome_length"].to_list() == [len(agent.genome) for agent in line]
    for generation, agent in enumerate(line):
        assert results.agent(replicate=1, generation=generation).genome.tobytes() == agent.genome.tobytes()
    assert results.agent(replicate=1).genome.tobytes() == line[-1].genome.tobytes()

    table = results.generations.filter(replicate=1)
    for name, figure in (
        ("best_score", max),
        ("mean_score", np.mean),
        ("sd_score", np.std),
        ("population", len),
    ):
        assert table[name].to_list() == pytest.approx(
            [figure([a.score for a in agents]) for agents in generations]
        )
    assert table["genome_length"].to_list() == pytest.approx(
        [np.mean([len(a.genome) for a in agents]) for agents in generations]
    )
    behaviours = [
        len({a.trace.memory.tobytes() + a.trace.actions.tobytes() for a in agents}) for agents in broods
    ]
    assert table["distinct_networks"].is_between(pl.Series(behaviours), pl.Series(map(len, broods))).all()
    assert len(broods[-1]) == 1 or table["distinct_networks"].min() < len(broods[-1])
    everyone = [agent for agents in broods for agent in agents]
    best = max(everyone, key=lambda agent: agent.score)
    assert (row["best_score"], row["final_best_score"], row["evaluations"]) == (
        best.score,
        max(agent.score for agent in generations[-1]),
        len(everyone),
    )
    assert results.agent(replicate=1, best=True).genome.tobytes() == best.genome.tobytes()

    snapshots = results.snapshots.filter(replicate=1)
    assert snapshots["generation"].unique().sort().to_list() == [0, 25, 50, 60]
    for (generation,), rows in snapshots.group_by("generation"):
        assert sorted(rows["id", "score", "R"].rows()) == [
            (a.id, a.score, a.R) for a in generations[generation]
        ]
        kept = results.population(replicate=1, generation=generation)
        assert [a.genome.tobytes() for a in kept] == [
            everyone[number].genome.tobytes() for number in rows["id"]
        ]


def test_with_elites_the_best_score_never_falls(tmp_path):
    conditions = {"control": {}, "elitist": {"search.elites": 1}}
    results = run(tmp_path, replicates=4, search={"generations": 80, "population": 6}, conditions=conditions)
    falls = results.generations.filter(pl.col("best_score").diff().over("seed") < 0)
    assert set(falls["condition"]) == {"control"}


def test_solved_at_counts_evaluations_up_to_the_first_solver(tmp_path, monkeypatch):
    monkeypatch.setattr(animat.tasks.Task, "solved", lambda self, scores: scores >= 0.52)
    results = run(tmp_path, replicates=8, search={"generations": 15, "population": 10})
    expected = []
    for seed in results.runs["seed"]:
        broods, _ = plain_run(Setup(**results.plan.cells[0].settings), seed)
        agents = [agent for agents in broods for agent in agents]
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
        tmp_path, replicates=40, search={"generations": 300}, record={"every": 300}, conditions=conditions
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


def test_a_brain_keeps_the_pace_of_its_body():
    with pytest.raises(animat.AnimatError, match=r"brain.dt: the task's is 0.05"):
        animat.Experiment(task={"kind": "walker", "dt": 0.05}, brain={"kind": "ctrnn"})


def test_a_solver_must_pass_the_proofs_too(tmp_path):
    class Easy(animat.tasks.BlockCatching):
        def solved(self, scores):
            return scores >= 0.55

    class Proved(Easy):
        @property
        def proofs(self):
            return [Easy(catch=1, avoid=6)]

    search = {"population": 20, "generations": 300, "stop_when_solved": True}
    easy, proved = (
        run(tmp_path / task.__name__, replicates=8, task=task(), search=search) for task in (Easy, Proved)
    )
    assert (proved.runs["solved_at"] >= easy.runs["solved_at"]).all()
    assert (proved.runs["solved_at"] > easy.runs["solved_at"]).any()
    for replicate in proved.runs.drop_nulls("solved_at")["replicate"]:
        for task in (Easy(), Easy(catch=1, avoid=6)):
            assert animat.evaluate(proved.agent(replicate=replicate), task).score >= 0.55
