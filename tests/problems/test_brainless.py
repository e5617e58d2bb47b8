"""The problems that need no brain, through the runner and in one call."""

import numpy as np
import pytest
from families import keys
from helpers import assert_same_results, page_of, run
from scipy import stats

import animat
from animat import problems
from animat.errors import InputError, OwnCodeError, SettingsError
from animat.genomes import Genomes


def alternation(bits):
    return np.abs(np.diff(bits)).sum(axis=-1)


def closeness(point):
    return -np.square(point - [1, 12]).sum(axis=-1)


PROBLEMS = {
    **{name: kind() for name, kind in problems.KINDS.items()},
    "onemax": problems.OneMax(length=70, schemas=["1*0"]),
    "bits": problems.OfBits(function=alternation, length=20),
    "reals": problems.OfReals(function=closeness, bounds=[(-5, 5), (10, 20)], vectorized=True),
    "architecture": problems.Architecture(epochs=30),
}


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_a_genome_scores_the_same_alone_and_in_a_batch(problem):
    genomes = problem.genomes().random(keys(20))
    together = problem.judge(genomes, keys(20))
    assert set(together) == {"score", *problem.reports}
    assert together["score"].std() > 0
    for place in (0, 15, 19):
        alone = problem.judge(genomes.take(np.array([place])), keys(20)[place, None])
        assert {name: values[0] for name, values in alone.items()} == {
            name: together[name][place] for name in alone
        }


def test_an_extended_experiment_equals_an_unbroken_one(tmp_path):
    def evolve(folder, replicates, generations):
        search = {"population": 8, "generations": generations, "crossover": 0.5}
        conditions = {name: {"problem": problem} for name, problem in PROBLEMS.items()}
        return run(tmp_path / folder, replicates=replicates, search=search, conditions=conditions)

    evolve("broken", 1, 3)
    results = evolve("broken", 2, 6)
    assert_same_results(results, evolve("whole", 2, 6))
    scores = dict(results.runs.filter(replicate=1)["condition", "score"].iter_rows())
    assert scores["onemax"] == results.solution("onemax", 1).sum()
    assert scores["bits"] == alternation(results.solution("bits", 1))
    assert scores["reals"] == closeness(results.solution("reals", 1))
    last = results.stored("onemax", 1).population(None).values.reshape(8, -1)
    assert results.generations.filter(condition="onemax")["distinct_networks"][-1] == len(
        np.unique(last, axis=0)
    )
    with pytest.raises(InputError, match=r"these have \[problem\].*results\.solution"):
        results.agent("onemax", 1)


def test_one_call_finds_the_best_bits_or_reals():
    best = animat.maximize(alternation, bits=12, goal=11, stop_when_solved=True, mixing="two-point")
    assert best.score == alternation(best.solution) == best.history["best_score"][-1] == 11
    assert len(best.history) < 200
    found = [
        animat.maximize(closeness, bounds=[(-5, 5), (10, 20)], generations=30, vectorized=vectorized).solution
        for vectorized in (False, True)
    ]
    assert found[0].tolist() == found[1].tolist() == pytest.approx([1, 12], abs=0.05)


def test_a_function_may_do_as_it_likes_with_its_argument():
    def spoiling(bits):
        bits[:] = 2 * bits - 1
        return bits.sum()

    best = animat.maximize(spoiling, bits=8, generations=10)
    assert (best.solution.tolist(), best.score) == ([1] * 8, 8)


@pytest.mark.parametrize(
    ("function", "settings", "message"),
    [
        (sum, {}, "either bits"),
        (sum, {"bounds": [(1, 0)]}, "problem.bounds: write a pair"),
        (sum, {"bits": 5, "populaton": 9}, 'Did you mean "population"'),
        (sum, {"bits": 5, "selection": "lexicase"}, "no cases"),
        (sum, {"bits": 5, "stop_when_solved": True}, "Give the problem a goal"),
        (sum, {"bits": 5, "schemas": "1x"}, '"1x" is no schema'),
        (sum, {"bits": 5, "augment": "R"}, '"R" is no measure of this problem'),
        (sum, {"bits": 5, "crossover": 0, "mixing": "uniform"}, "problem.crossover: would have no effect"),
        (sum, {"bits": 5, "vectorized": True}, "Return a number for each of the"),
        (lambda bits: "high", {"bits": 5}, "Return one number"),
        (lambda bits: None, {"bits": 5}, "not a finite number"),
    ],
)
def test_mistakes_are_explained(function, settings, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.maximize(function, **settings)


def test_an_exception_shows_the_users_line():
    with pytest.raises(OwnCodeError, match=r"(?s)bits\[99\].*IndexError"):
        animat.maximize(lambda bits: bits[99], bits=5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"problem": {}, "brain.hidden": 3}, r"brain: would have no effect in runs with \[problem\]"),
        ({"problem.kind": "bits"}, "problem.function: it is missing"),
        ({"problem": {}, "tests": {"noisy": {"task.noise": 0.1}}}, "these runs have none"),
        ({"problem": {}, "stages": [{"generation": 2}]}, "stages: would have no effect"),
        ({"conditions": {"a": {}, "b": {"problem.length": 9}}}, r"a has \[task\] and b has \[problem\]"),
        ({"problem": {"kind": "architecture", "group_size": 3}}, "group_size: would have no effect"),
        ({"search.parent_scalar": 0.9}, 'set selection = "rank"'),
        ({"search.offspring": 100}, "replaces everyone"),
    ],
)
def test_settings_that_do_not_belong_are_refused(settings, message):
    with pytest.raises(SettingsError, match=message):
        animat.Experiment(**settings)


def matrix_of(problem, *rows):
    bits = [int(bit) for bit in "".join(rows).replace(" ", "")]
    matrix = problem.solutions(Genomes.of([problem.genomes().read(bits)]))[0]
    return ["".join(" LFPN"[kind] for kind in row) for row in matrix]


def test_a_matrix_keeps_only_forward_links():
    rows = "111111", "111111", "101111", "011110", "101011"
    assert matrix_of(problems.Architecture(), *rows) == ["      ", "      ", "L    L", " LL   ", "L L  L"]
    assert matrix_of(problems.Architecture(direct=False), *rows)[-1] == "  L  L"
    signed = problems.Architecture(alleles=["absent", "fixed", "positive", "negative"])
    assert matrix_of(signed, "0" * 48, "01 10 11 00 11 01")[-1] == "FPN  F"


def test_groups_are_connected_whole():
    problem = problems.Architecture(encoding="groups", hidden=3)
    assert matrix_of(problem, "11111", "10001", "01000", "10100")[2:] == [
        "LL    L",
        "LL    L",
        "  LL   ",
        "LL  L  ",
    ]


def test_a_grammar_grows_its_matrix():
    """Symbol 0 becomes three of itself, and at the top right a 1 that stays absent: a Sierpinski gasket."""
    rules = "000 001 000 000 1", "001 001 001 001 0", "0" * 13 * 6
    assert matrix_of(problems.Architecture(encoding="grammar", hidden=3), *rules)[2:] == [
        "L      ",
        "LLL    ",
        "L      ",
        "LL  L  ",
    ]


def test_training_respects_each_kind_of_connection():
    trained, fresh = (
        problems.Architecture(hidden=4, **own) for own in ({}, {"epochs": 1, "learning_rate": 1e-30})
    )
    matrices = np.random.default_rng(0).integers(0, 5, (30, 7, 8))
    kinds = np.array(problems.CONNECTIONS)[matrices[:, trained.wiring.targets, trained.wiring.sources]]
    after, before = (problem.trained_weights(matrices, keys(30)) for problem in (trained, fresh))
    assert not after[kinds == "absent"].any()
    assert (after == before)[kinds == "fixed"].all()
    assert before[kinds == "fixed"].all()
    assert after[kinds == "positive"].min() == 0 == after[kinds == "negative"].max()
    assert min(abs(after[kinds == kind]).max() for kind in ("learnable", "positive", "negative")) > 2


@pytest.mark.parametrize("task", ["xor", "four-quadrant", "encoder"])
def test_the_layered_network_learns_and_one_without_hidden_units_cannot(task):
    problem = problems.Architecture(task=task)
    flat = problem.standard("complete")
    flat[:, problem.wiring.inputs : -1] = 0
    found = problem.train(np.array([problem.standard("layered")] * 12 + [flat] * 4), keys(16))
    assert found["accuracy"][:12].mean() > 0.9
    assert found["accuracy"][12:].max() <= 0.75
    assert found["score"] == pytest.approx(1 / (1 + found["error"]))


def test_evolved_architectures_are_drawn_and_compared_on_new_seeds(tmp_path):
    results = run(
        tmp_path,
        replicates=5,
        search={"population": 16, "generations": 4},
        conditions={
            "xor": {"problem": {"kind": "architecture", "epochs": 300}},
            "ones": {"problem.schemas": "1*1"},
        },
        report={"sections": ["architectures", "schemas"]},
    )
    retrained = animat.analysis.retrain(results)
    evolved, layered, complete = (
        retrained.filter(architecture=name) for name in ("evolved", "layered", "complete")
    )
    assert evolved["connections"].equals(results.runs.filter(condition="xor")["connections"])
    assert (set(layered["connections"]), set(complete["connections"])) == ({9}, {12})
    assert layered["score"].n_unique() == 5
    theirs, ours = (
        stats.ttest_rel(evolved["score"], layered["score"]),
        animat.analysis.compare_architectures(results),
    )
    assert ours["p", "low", "high"].row(1) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))
    page = page_of(results)
    assert "than the layered one in" in page
    assert "Instances of 1*1." in page
    assert f"{evolved['score'].max():.3f}" in (tmp_path / "figures" / "architectures-xor.svg").read_text()
