"""Backpropagation, and Montana and Davis's operators, against a plain network in double precision."""

import numpy as np
import pytest
from families import keys
from helpers import assert_same_results, run

import animat
from animat.brains import Feedforward, Wiring
from animat.errors import SettingsError
from animat.genomes import Genomes
from animat.problems import Cases, encoding_for
from animat.tasks import Classification

TASK = Classification(rows=40)
WIRING, ROWS = Feedforward().wiring(4, 1), np.arange(40)[None]
CHILDREN = 400


def outputs_of(wiring, weights, inputs):
    units = {-1: 1.0, **dict(enumerate(inputs.T.astype(float)))}
    for unit in range(wiring.inputs, wiring.units):
        net = sum(weights[own] * units[wiring.sources[own]] for own in np.flatnonzero(wiring.targets == unit))
        units[unit] = 1 / (1 + np.exp(-net))
    return np.array([units[unit] for unit in range(wiring.units - wiring.outputs, wiring.units)]).T


def error_of(weights, examples=TASK.examples, wiring=WIRING):
    inputs, targets = np.split(examples, [wiring.inputs], axis=1)
    return np.square(outputs_of(wiring, weights.astype(float), inputs) - targets).sum()


def slope_of(weights, *arguments):
    steps = 1e-6 * np.eye(len(weights))
    return (
        np.array(
            [error_of(weights + step, *arguments) - error_of(weights - step, *arguments) for step in steps]
        )
        / 2e-6
    )


def operators(children=CHILDREN, cases=None, **settings):
    encoding = encoding_for(Feedforward(genome=settings), TASK, cases or Cases())
    return encoding.in_runs(np.ones(children, int)) if hasattr(encoding, "in_runs") else encoding


def mutants(children=CHILDREN, **settings):
    """A parent and its children."""
    encoding = operators(children, **settings)
    parent = encoding.random(keys(1, seed=5))
    return parent[0], encoding.mutate(parent, np.zeros(children, int), keys(children)).values.reshape(
        children, -1
    )


def test_the_default_network_is_that_of_the_paper():
    assert len(WIRING) == 126
    (weights,) = Feedforward().encoding(4, 1).random(keys(1)).values.reshape(1, -1)
    values = TASK.examples[:, :4]
    for layer in np.split(weights, [35, 115]):
        layer = layer.reshape(-1, values.shape[1] + 1)
        values = 1 / (1 + np.exp(-layer[:, 0] - values @ layer[:, 1:].T))
    trace = animat.evaluate(animat.Agent(Feedforward(), weights), TASK).trace
    assert trace.actions[:, 0] == pytest.approx(2 * values - 1, abs=1e-5)


@pytest.mark.parametrize(
    "wiring", [Wiring.layered([3, 4, 2, 2]), Wiring.complete(3, 3, 2)], ids=["layers", "complete"]
)
def test_gradients_agree_with_finite_differences(wiring):
    rng = np.random.default_rng(0)
    weights, examples, rows = (
        rng.normal(size=(18, len(wiring))),
        rng.random((9, 5)),
        rng.integers(0, 9, (18, 6)),
    )
    gradients, errors = wiring.gradient(weights, examples, rows), wiring.errors(weights, examples, rows)
    for network in (0, 15, 17):
        own = weights[network], examples[rows[network]], wiring
        assert errors[network] == pytest.approx(error_of(*own), abs=1e-5)
        assert gradients[network] == pytest.approx(slope_of(*own), abs=1e-5)


@pytest.mark.parametrize("batch", [1, 4])
def test_training_follows_the_rule_with_momentum(batch):
    rng, wiring = np.random.default_rng(1), Wiring.complete(2, 1, 1)
    weights, examples, change = rng.normal(size=len(wiring)), rng.random((4, 3)), 0
    trained = wiring.train(weights[None], examples, ROWS[:, :4], 2, batch=batch, epochs=3, momentum=0.5)
    for some in np.tile(examples, (3, 1)).reshape(-1, batch, 3):
        change = 0.5 * change - 2 * slope_of(weights, some, wiring) / 2 / batch
        weights = weights + change
    assert trained[0] == pytest.approx(weights, abs=1e-4)


@pytest.mark.parametrize(("draws", "size", "square"), [("uniform", 1 / 2, 1 / 3), ("laplace", 1, 2)])
def test_founders_have_their_distribution(draws, size, square):
    weights = operators(draws=draws).random(keys(CHILDREN)).values
    assert [weights.mean(), abs(weights).mean(), np.square(weights).mean()] == pytest.approx(
        [0, size, square], 0.03, 0.02
    )


def test_node_mutation_changes_all_the_weights_into_two_units():
    parent, children = mutants()
    changed = children != parent
    assert changed.any(axis=0).all()
    assert abs(children - parent).max() <= 1
    for own in changed:
        units = np.unique(WIRING.targets[own])
        assert len(units) == 2
        assert (own == np.isin(WIRING.targets, units)).all()


@pytest.mark.parametrize(("mutation", "kept"), [("biased", 1), ("unbiased", 0)])
def test_weight_mutations_add_or_replace_at_their_rate(mutation, kept):
    parent, children = mutants(mutation=mutation, rate=0.3)
    changed = children != parent
    assert changed.mean(axis=0) == pytest.approx(0.3, abs=0.1)
    assert (
        abs(children - kept * parent)[changed].max() <= 1 < abs(children - (1 - kept) * parent)[changed].max()
    )


def test_listed_operators_share_the_births():
    parent, children = mutants(mutation=["nodes", "unbiased"], rate=1)
    assert (children != parent).all(axis=1).mean() == pytest.approx(0.5, abs=0.08)


def test_the_weakest_node_is_the_one_whose_loss_hurts_least():
    parent, children = mutants(3, mutation="weakest-node")
    errors = {unit: error_of(parent * (WIRING.sources != unit)) for unit in range(4, 21)}
    weakest = min(errors, key=errors.get)
    assert ((children != parent) == ((WIRING.sources == weakest) | (WIRING.targets == weakest))).all()
    assert errors[weakest] < error_of(parent)
    assert abs(children).max() <= 1  # So its weights were replaced.


def test_hill_climbing_steps_down_the_gradient_and_adapts_its_step():
    encoding, (parent, _) = operators(2, mutation="hillclimb"), mutants(1)
    slope, sites = slope_of(parent), np.array([[*parent, step] for step in (0.01, 500)], np.float32)
    short, long = encoding.mutate(Genomes.of_rows(sites), np.arange(2), keys(2)).values.reshape(2, -1)
    assert short[:-1] == pytest.approx(parent - 0.01 * slope / np.linalg.norm(slope), abs=1e-6)
    assert error_of(short) < error_of(parent) < error_of(long)
    assert [short[-1], long[-1]] == pytest.approx([0.014, 200])


def test_backprop_shows_each_training_case_once_an_epoch_and_never_a_withheld_one():
    cases = Cases(withhold="random", share=0.5)
    parent, (child,) = mutants(1, cases=cases, mutation="backprop", epochs=2, learning_rate=1e-4)
    (training,), _ = cases.split(TASK, np.ones(1, int))
    assert child - parent == pytest.approx(-1e-4 * slope_of(parent, TASK.examples[training]), abs=2e-6)


@pytest.mark.parametrize(("crossover", "is_whole"), [("nodes", True), ("weights", False)])
def test_crossover_takes_nodes_whole_or_weights_singly(crossover, is_whole):
    sides, first = Genomes.of([np.zeros(126), np.ones(126)]), np.zeros(CHILDREN, int)
    children = (
        operators(crossover=crossover).cross(sides, first, first + 1, keys(CHILDREN)).values.reshape(-1, 126)
    )
    assert children.mean(axis=0) == pytest.approx(0.5, abs=0.1)
    assert (
        not any(np.ptp(children[:, WIRING.targets == unit], axis=1).any() for unit in range(4, 22))
    ) == is_whole


def test_feature_crossover_undoes_a_reordering_that_leaves_the_outputs_unchanged():
    parent, rng = mutants(1)[0], np.random.default_rng(0)
    first, second = rng.permutation(7), rng.permutation(10)
    one, two, three = (
        part.reshape(units, -1) for part, units in zip(np.split(parent, [35, 115]), (7, 10, 1), strict=True)
    )
    twin = np.concatenate(
        [one[first], two[second][:, [0, *first + 1]], three[:, [0, *second + 1]]], axis=None
    )
    assert error_of(twin) == pytest.approx(error_of(parent))
    arguments = Genomes.of([parent, twin]), np.zeros(5, int), np.ones(5, int), keys(5)
    assert (operators(5, crossover="features").cross(*arguments).values.reshape(5, -1) == parent).all()
    assert (operators(5).cross(*arguments).values.reshape(5, -1) != parent).any(axis=1).all()


def test_runs_with_informed_operators_do_not_depend_on_their_batch_or_on_pauses(tmp_path):
    def evolve(folder, replicates, generations):
        return run(
            tmp_path / folder,
            replicates=replicates,
            task=TASK,
            cases={"withhold": "random"},
            brain=Feedforward(
                layers=3,
                genome={"mutation": ["backprop", "hillclimb", "weakest-node"], "crossover": "features"},
            ),
            search={"population": 6, "offspring": 2, "crossover": 0.5, "generations": generations},
        )

    evolve("broken", 1, 4)
    results = evolve("broken", 3, 12)
    assert_same_results(results, evolve("whole", 3, 12))
    assert "informed" in results.lineage["operator"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"brain.genome.mutation": "backprop"}, "brain.genome: some of these operators need right answers"),
        ({"brain.hidden": 3}, "brain.hidden: this brain has no memory"),
        ({"brain.genome.learning_rate": 2}, 'add "backprop" to mutation'),
        ({"brain.genome.crossover": "weights"}, "set search.crossover above 0"),
        ({"brain.layers": [1_000] * 3}, "the limit is 1,000,000"),
        ({"brain.layers": [], "brain.genome.mutation": "weakest-node"}, "Add a layer"),
        (
            {
                "task": TASK,
                "brain.genome.mutation": "backprop",
                "stages": [{"generation": 5, "task.rows": 50}],
            },
            "learn from one set of cases",
        ),
    ],
)
def test_mistakes_are_explained(settings, message):
    with pytest.raises(SettingsError, match=message):
        animat.Experiment(**{"brain.kind": "feedforward"} | settings)


def test_a_run_can_start_from_one_with_other_operators(tmp_path):
    def evolve(mutation, **search):
        brain, search = (
            Feedforward(genome={"mutation": mutation}),
            search | {"generations": 1, "population": 4},
        )
        return run(tmp_path / mutation, replicates=1, task=TASK, brain=brain, search=search)

    first, second = evolve("hillclimb"), evolve("nodes", start_from=tmp_path / "hillclimb")
    assert second.agent(generation=0).genome.tolist() in [
        agent.genome[:-1].tolist() for agent in first.population()
    ]
