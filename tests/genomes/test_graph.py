"""GISMO's operators, on random networks."""

import numpy as np
import pytest
from families import keys
from helpers import page_of, run

import animat
from animat.brains import CTRNN, Circuit, CiTRuS
from animat.genomes import OPERATORS, Genomes, Graph, Rates
from animat.genomes.rows import BIAS, COLUMNS, FLAG, KIND, TARGET, VALUE, WEIGHT

SENSORS, ACTIONS, HIDDEN, NETWORKS, STEPS = 2, 2, 7, 60, 150
EVERY = np.arange(NETWORKS)
SIGNAL = np.sin(np.arange(STEPS)[:, None] * [0.02, 0.013]).astype(np.float32)


def brain_with(kind=CTRNN, size=0.002, **rates):
    genome = Graph(rates=dict.fromkeys(Rates.model_fields, 0) | rates, creep=size)
    return kind(genome=genome, hidden=HIDDEN, time_constants=(0.1, 3))


def networks(kind=CTRNN, scale=3.0):
    """Five neurons, of which the actions' are linked to all."""
    rng, made, nodes = np.random.default_rng(1), [], SENSORS + ACTIONS + HIDDEN
    present = np.arange(nodes) < SENSORS + 5

    def links(share, *sources):
        values = rng.uniform(-scale, scale, (*sources, nodes)) * (rng.random((*sources, nodes)) < share)
        return (values * present * present[:, None])[..., SENSORS:]

    for _ in EVERY:
        weights, extras = links(0.5, nodes), {}
        weights[:, :ACTIONS] = links(1, nodes)[:, :ACTIONS]
        if kind is CiTRuS:
            ordered = np.triu(np.outer(present, present))[..., None]
            extras = {"gates": links(0.2, nodes), "products": links(0.1, nodes, nodes) * ordered}
        times = np.where(present[SENSORS:], rng.uniform(0.3, 3, nodes - SENSORS), np.nan)
        circuit = Circuit(weights, rng.uniform(-0.1, 0.1, nodes - SENSORS) * scale, times, **extras)
        made.append(brain_with(kind, large=1).genome_of(circuit, SENSORS, ACTIONS))
    return Genomes.of(made)


def applying(operator, genomes, kind=CTRNN, seed=1):
    """Each genome after one try, and where that did something."""
    encoding = brain_with(kind, **{operator: 1}).encoding(SENSORS, ACTIONS)
    children = encoding.mutate(
        genomes, np.arange(len(genomes)), keys(len(genomes), seed), np.ones(len(genomes), int)
    )
    return children, encoding.applied(children)[:, OPERATORS.index(operator)] == 1


def change(before, after, kind=CTRNN):
    """For each network, the largest difference that any action shows."""
    both = Genomes.join([before, after])
    activity = brain_with(kind, large=1).decode(both, SENSORS, ACTIONS).start(1, keys(len(both)))
    sensed, everyone = SIGNAL[:, :, None, None].repeat(len(both), axis=2), np.arange(len(both))
    actions = np.array([activity.step(sensors, everyone).copy() for sensors in sensed])
    return abs(np.subtract(*np.split(actions, 2, axis=2))).max(axis=(0, 1, 3))


def sizes(genomes):
    return brain_with(CiTRuS, large=1).describe(genomes, SENSORS, ACTIONS)


def rows(genome):
    return genome.reshape(-1, COLUMNS)


def nudged(before, after):
    """With 0.01 added to the first new parameter that is a weight into a new neuron, or else a link."""
    made = []
    for old, new in ((rows(before[n]), rows(after[n]).copy()) for n in range(len(before))):
        known = {tuple(row[:VALUE]) for row in old}
        fresh = [
            n
            for n, row in enumerate(new)
            if tuple(row[:VALUE]) not in known and WEIGHT <= row[KIND] <= WEIGHT + 2
        ]
        if fresh:
            new[max(fresh, key=lambda n, new=new: (new[n, TARGET], -n)), VALUE] += 0.01
        made.append(new.ravel())
    return Genomes.of(made)


@pytest.mark.parametrize("kind", [CTRNN, CiTRuS])
@pytest.mark.parametrize(
    ("operator", "reverse"),
    [("add_link", None), ("add_parameter", "remove_parameter"), ("duplicate", "merge")],
)
def test_neutral_additions_change_nothing_are_poised_and_can_be_undone(kind, operator, reverse):
    before = networks(kind)
    after, done = applying(operator, before, kind)
    assert done.mean() > 0.25
    assert (sizes(after)["neurons"] - 5 == done * bool(reverse)).all()
    assert (sizes(after)["weights"] > sizes(before)["weights"])[done].all()
    assert change(before, after, kind).max() < 2e-5
    effects = change(after, nudged(before, after), kind)[done]
    assert 1e-5 < np.median(effects) < 0.01
    assert np.mean(effects > 0) > 0.9
    assert effects.max() < 0.1
    if reverse:
        back, undone = applying(reverse, after, kind, seed=2)
        assert undone[done].all()
        assert np.median(change(before, back, kind)) < 2e-5
        assert np.median(sizes(back)["weights"] - sizes(before)["weights"]) == 0


def most_change(input_change, scale):
    """In a network whose gain round any loop is below 1, a change of input is passed on only so far."""
    gain = 5 * scale / 4
    return input_change / (1 - gain) / 2


def test_a_node_as_a_function_stays_within_its_bound_and_its_reverse_gives_the_link_back():
    before = networks(scale=0.5)
    after, done = applying("add_function", before)
    assert done.all()
    assert (sizes(after)["neurons"] == 6).all()
    bend, lag = 0.25**2 / 12, 0.05  # No source changes by more in a step.
    smooth, abrupt = change(before, after), change(before, applying("abrupt_node", before)[0])
    assert smooth.max() < most_change(0.5 * (bend + lag), scale=0.5)
    assert 0 < 20 * np.median(smooth) < np.median(abrupt)
    assert 1e-5 < np.median(change(after, nudged(before, after))) < 0.01
    back, undone = applying("remove_function", after)
    assert undone.all()
    assert change(before, back).max() < 1e-6


@pytest.mark.parametrize(
    ("addition", "removal"), [("add_parameter", "remove_parameter"), ("duplicate", "merge")]
)
def test_a_smooth_removal_stays_within_the_tolerance(addition, removal):
    drifted = applying(addition, networks(scale=0.3))[0]
    for seed in range(30):
        drifted = applying("creep", drifted, seed=seed)[0]
    after, done = applying(removal, drifted, seed=99)
    assert done.mean() > 0.5
    assert 1e-3 < change(drifted, after).max() < most_change(0.25, scale=0.5)
    assert not applying(removal, networks(scale=12))[1].any()


def test_a_flagged_weight_only_shrinks_and_goes_at_zero_and_then_a_silent_node_can_go():
    weights, times = np.zeros((11, 9)), [1, 1, 1, *[np.nan] * 6]
    weights[0, 2], weights[4, 0] = 5, -3
    brain = brain_with(size=0.03, creep=3)
    genome = brain.genome_of(Circuit(weights, 0, times), SENSORS, ACTIONS)
    outward = rows(genome)[:, VALUE] == -3
    assert not applying("remove_silent", Genomes.of([genome]))[1].any()
    encoding, lines = brain.encoding(SENSORS, ACTIONS), {}
    for flag in (0, 1):
        rows(genome)[outward, FLAG] = flag
        genomes, lines[flag], faded = Genomes.of([genome] * NETWORKS), [], 0
        for seed in range(80):
            genomes = encoding.mutate(genomes, EVERY, keys(NETWORKS, seed))
            faded += encoding.applied(genomes)[:, OPERATORS.index("fade")]
            table = brain.links(genomes, SENSORS, ACTIONS)[:, 4, 2]
            lines[flag].append(table * [rows(genomes[n])[2, VALUE] for n in EVERY])
        assert (faded == flag).all()
    assert (np.diff(lines[1], axis=0) >= 0).all()
    assert np.all(lines[0])
    assert np.max(lines[0]) > 0
    pruned, done = applying("remove_silent", genomes)
    assert done.all()
    assert (sizes(pruned)["neurons"] == 2).all()
    assert not change(genomes, pruned).any()


@pytest.mark.parametrize(
    ("operator", "neurons"),
    [("abrupt_link", 0), ("abrupt_node", 1), ("abrupt_unlink", 0), ("abrupt_removal", -1)],
)
def test_abrupt_operators_do_change_behaviour(operator, neurons):
    before = networks()
    after, done = applying(operator, before)
    assert (sizes(after)["neurons"] - 5 == neurons * done).all()
    assert (sizes(after)["weights"] != sizes(before)["weights"])[done].all()
    assert np.median(change(before, after)[done]) > 0.01


def test_each_operator_is_tried_at_its_own_rate():
    encoding = brain_with(creep=2, large=0.5, flag=0.1).encoding(SENSORS, ACTIONS)
    children = encoding.mutate(encoding.random(keys(1)), np.zeros(20_000, int), keys(20_000))
    counts = encoding.applied(children).mean(axis=0)
    assert counts[:4] == pytest.approx([2, 0.5, 0, 0.1], rel=0.07)


@pytest.mark.parametrize("kind", [CTRNN, CiTRuS])
def test_whatever_is_applied_a_genome_stays_valid_and_new_links_are_unflagged(kind):
    encoding = brain_with(
        kind, size=0.2, **dict.fromkeys(Rates.model_fields, 1) | {"abrupt_removal": 0.3}
    ).encoding(SENSORS, ACTIONS)
    genomes, applied = encoding.random(keys(30)), 0
    for seed in range(60):
        mixed = encoding.cross(genomes, np.arange(30), np.arange(30)[::-1].copy(), keys(30, seed))
        genomes = encoding.mutate(mixed, np.arange(30), keys(30, seed))
        applied += encoding.applied(genomes).sum(axis=0)
        read = Genomes.of([encoding.read(genomes[n]) for n in range(30)])
        assert (read.values == encoding.network_rows(genomes)[1].ravel()).all()
    assert applied.all()
    assert sizes(genomes)["neurons"].max() == ACTIONS + HIDDEN
    for operator in ("add_link", "add_function", "add_parameter", "duplicate"):
        assert (
            rows(applying(operator, genomes, kind)[0].values)[:, FLAG].sum()
            <= rows(genomes.values)[:, FLAG].sum()
        )


def test_crossover_takes_shared_parameters_from_either_parent():
    genomes, encoding = networks(), brain_with(large=1).encoding(SENSORS, ACTIONS)
    children = encoding.cross(genomes, np.zeros(400, int), np.ones(400, int), keys(400))
    first, second = ({tuple(row[:VALUE]): row[VALUE] for row in rows(genomes[n])} for n in range(2))
    values = children.values.reshape(400, -1, COLUMNS)[..., VALUE]
    from_mate = values == [second.get(name, np.nan) for name in first]
    assert (from_mate | (values == list(first.values()))).all()
    assert from_mate.mean(axis=0) == pytest.approx([0.5 * (name in second) for name in first], abs=0.11)


def test_a_genome_that_the_brain_cannot_have_is_refused():
    encoding = brain_with(large=1).encoding(SENSORS, ACTIONS)
    good = rows(networks()[0])
    for column, value in ((TARGET, 99), (TARGET, 0), (KIND, 5), (VALUE, 17), (2, 10), (2, 0.5)):
        bad = good.copy()
        bad[3, column] = value
        with pytest.raises(animat.AnimatError, match="row 3 is"):
            encoding.read(bad)
    for bad in (good[good[:, KIND] != BIAS], np.vstack([good, good[:1]]), good[:0], [1, 2, 3]):
        with pytest.raises(animat.AnimatError, match="genome: "):
            encoding.read(bad)


@pytest.mark.parametrize(
    "search", [{"population": 10, "elites": 1}, {"kind": "netcrawler"}], ids=["ga", "netcrawler"]
)
def test_a_run_counts_the_fates_of_its_operators(tmp_path, search):
    brain, task = CTRNN(genome=Graph(rates={"creep": 0.5}), hidden=3), animat.tasks.BlockCatching(steps=9)
    settings = {
        "replicates": 2,
        "brain": brain,
        "task": task,
        "report": {"sections": ["operators", "structure"]},
    }
    run(tmp_path, search={"generations": 20, **search}, **settings)
    results = run(tmp_path, search={"generations": 120, **search}, **settings)
    loop = animat.AskTell(brain, task, animat.search.FAMILY.build(search), seed=results.runs["seed"][0])
    encoding, born = brain.encoding(4, 2), []
    while loop.generation <= 120:
        born += (agents := loop.ask())
        loop.tell(1.1 ** (128 * animat.evaluate_all(agents, task)["score"]))
    applied = encoding.applied(Genomes.of([agent.genome for agent in born]))
    if "elites" in search:
        applied[::10] = 0
    line = results.lineage.filter(replicate=0)["id"].unique().to_numpy()
    table = results.operators.filter(replicate=0)
    assert len(table) > 3
    for name, births, alone, neutral, fixed in table[
        "operator", "births", "alone", "neutral", "fixed"
    ].rows():
        used = applied[:, OPERATORS.index(name)] > 0
        assert (births, alone, fixed) == (
            used.sum(),
            (used & (applied.sum(axis=1) == 1)).sum(),
            used[line].sum(),
        )
        assert neutral == alone if name in ("add_link", "flag", "add_parameter") else neutral <= alone
    assert (table["neutral"] < table["alone"]).any()
    page = page_of(results)
    assert all(
        name in page for name in ("operators-neutral-share", "operators-fixation-rate", "structure-neurons")
    )
