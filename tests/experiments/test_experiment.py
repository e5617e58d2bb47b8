import re

import numpy as np
import pytest

import animat
from animat import studies
from animat.errors import InputError, SettingsError
from animat.experiments import Experiment
from animat.tasks import BlockCatching

CLEAN = """\
replicates = 4
[task]
kind = "block-catching"
catch = [1, 2]
[search]
selection = "roulette"
generations = 10000
[conditions.control]
[conditions."with R 1.0"]
objective.augment = "R"
[sweep]
"task.gap" = [2, 3]
"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, *overrides):
        (tmp_path / "study.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return Experiment.from_file("study.toml", overrides).plan

    return read


def contents(plan):
    return [(cell.condition, cell.point, cell.settings, cell.seeds) for cell in plan.cells]


def test_conditions_are_crossed_with_the_sweep(read):
    cells = [
        (c.condition, c.built.setup.task.gap, c.settings["objective"]["augment"], c.built.setup.task.catch)
        for c in read(CLEAN).cells
    ]
    assert cells == [
        (name, gap, augment, (1, 2))
        for gap in (2, 3)
        for name, augment in (("control", "none"), ("with R 1.0", "R"))
    ]


def test_an_empty_file_is_the_dissertations_setup(read):
    (cell,) = read("").cells
    assert cell.condition == "default"
    assert cell.built.setup.task == BlockCatching(
        catch=2, avoid=4, gap=2, steps=34, width=16, position="side"
    )
    assert (cell.built.setup.search.population, cell.built.setup.brain.hidden) == (100, 8)


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        CLEAN.replace("10000", "1e4").replace("[2, 3]", "[2.0, 3.0]"),
        CLEAN.replace('"roulette"', '"Roulette"')
        .replace('"R"', '"r"')
        .replace("block-catching", "Block_Catching"),
        CLEAN.replace("[task]", "[Task]")
        .replace("catch =", "CATCH =")
        .replace("[sweep]", "[Sweep]")
        .replace("task.gap", "Task.Gap"),
        CLEAN.replace('"task.gap"', "task.gap").replace("objective.augment", '"objective.augment"'),
        CLEAN.replace('[sweep]\n"task.gap"', "[sweep.task]\ngap"),
    ],
)
def test_files_as_people_type_them_mean_the_same(read, typed):
    assert contents(read(typed)) == contents(read(CLEAN))


def test_python_builds_the_same_experiment(read):
    experiment = Experiment(
        replicates=4,
        task=BlockCatching(catch=[1, 2]),
        search={"generations": 10_000},
        conditions={"control": {}, "with R 1.0": {"objective": animat.search.Objective(augment="R")}},
        sweep={"task.gap": np.arange(2, 4)},
    )
    assert contents(experiment.plan) == contents(read(CLEAN))


def test_a_component_in_a_condition_replaces_the_whole_table():
    plan = Experiment(
        task={"avoid": 5}, conditions={"a": {"task": BlockCatching(catch=1)}}, sweep={"task.gap": [3]}
    ).plan
    assert plan.cells[0].built.setup.task == BlockCatching(catch=1, gap=3)


@pytest.mark.parametrize(
    "sweep",
    [
        '[sweep]\nblocks = [{name = "2v4"}, {name = "4v6", task = {catch = 4, avoid = 6}}]',
        '[[sweep.blocks]]\nname = "2v4"\n[[sweep.blocks]]\nname = "4v6"\ntask.catch = 4\n"task.avoid" = 6',
        "[sweep.blocks.2v4]\n[sweep.blocks.4v6]\ntask = {catch = 4, avoid = 6}",
    ],
)
def test_named_groups_pair_values(read, sweep):
    cells = [
        (cell.point, cell.built.setup.task.catch, cell.built.setup.task.avoid) for cell in read(sweep).cells
    ]
    assert cells == [({"blocks": "2v4"}, (2,), (4,)), ({"blocks": "4v6"}, (4,), (6,))]


def test_axes_keep_the_order_of_the_file(read):
    plan = read('[sweep]\ntask.gap = [1]\nsizes = [{name = "a"}]\nbrain.hidden = [1]')
    assert plan.axes == ["task.gap", "sizes", "brain.hidden"]


def test_overrides_act_like_edits_to_the_file(read):
    overrides = (
        "search.generations=5",
        "task.position=over",
        "brain.gates=[deterministic]",
        "sweep.task.gap=[1]",
    )
    control, _ = read(CLEAN, *overrides, "conditions.control.brain.wrap_genes=false").cells
    assert (control.generations, control.built.setup.task.position, control.point) == (
        5,
        "over",
        {"task.gap": 1},
    )
    assert not control.built.setup.brain.wrap_genes


def test_seeds_differ_between_runs_and_do_not_move_when_the_experiment_grows(read):
    small, other_seed = read(CLEAN), read(CLEAN, "seed=2")
    grown = read(
        "[conditions.first]\n".join(CLEAN.rsplit("[conditions.control]", 1)) + "[conditions.control]",
        "replicates=9",
        "sweep.task.gap=[1,3,2]",
    )
    seeds = {cell.label: cell.seeds for cell in grown.cells}
    assert all(seeds[cell.label][:4] == cell.seeds for cell in small.cells)
    everything = [seed for plan in (grown, other_seed) for cell in plan.cells for seed in cell.seeds]
    assert len(set(everything)) == len(everything)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[search]\npopulaton = 5", 'search.populaton: there is no such setting. Did you mean "population"?'),
        ("[serach]", 'serach: there is no such setting. Did you mean "search"?'),
        ("[condition.a]", 'condition: there is no such setting. Did you mean "conditions"?'),
        ("generations = 5", 'generations: there is no such setting here. Did you mean "search.generations"?'),
        (
            "[search]\nreplicates = 5",
            'search.replicates: there is no such setting here. Did you mean "replicates"?',
        ),
        (
            "brain.genome.pont_rate = 0.1",
            'brain.genome.pont_rate: there is no such setting. Did you mean "point_rate"?',
        ),
        (
            'task.kind = "blok-catching"',
            'task.kind: "blok-catching" is not known. Did you mean "block-catching"?',
        ),
        (
            'brain.gates = ["fuzzy"]',
            'brain.gates: "fuzzy" is not known. Choose from: deterministic, probabilistic,',
        ),
        ("brain.gates = []", "brain.gates: the list is empty."),
        ('search.population = "many"', 'search.population: "many" is not a whole number.'),
        ("search.population = 2.5", "search.population: 2.5 is not a whole number."),
        ("search.population = true", "search.population: true does not fit here. Write a number."),
        (
            "search.population = 0",
            "search.population: 0 does not fit here. It should be greater than or equal to 1.",
        ),
        (
            "objective.augment = true",
            "objective.augment: true is not known. Choose from: R, R_floor, R_above_floor,",
        ),
        ("objective.base = nan", "objective.base: NaN is not a number."),
        ("brain.wrap_genes = 3", "brain.wrap_genes: 3 does not fit here. Write true or false."),
        (
            'task = "block-catching"',
            'task: "block-catching" does not fit here. Write a table of settings, as in [task].',
        ),
        ("task.avoid = 17", "task.avoid: a block of 17 is wider than the ring, which has 16 cells."),
        ("task.gap = 13", "task.gap: a paddle of four sensors and a gap of 13 is wider than the ring"),
        ("task.catch = 4", "task.catch: size 4 is listed twice"),
        ("brain.genome.length = 100", "brain.genome.length: min_length (2000) is above length (100)."),
        ('brain.hidden = 0\nobjective.augment = "R"', "objective.augment: would have no effect"),
        ("task.gap = 1\nTask.gap = 2", "task.gap: it is set twice."),
        (
            '[conditions.a]\nobjective.augmnt = "R"',
            "conditions.a.objective.augmnt: there is no such setting.",
        ),
        (
            '[conditions]\na = "R"',
            'conditions.a: "R" does not fit here. Write a table of settings, as in [conditions.a].',
        ),
        ('[conditions.""]', 'conditions: "" is not a name.'),
        ("task.avoid = 9\n[conditions.a]\ntask.width = 8", "(This is with conditions.a.task.width = 8.)"),
        ("sweep.task.avoid = [4, 20]", "sweep.task.avoid: a block of 20 is wider"),
        ("sweep.task.gap = 2", "sweep.task.gap: 2 gives no values to sweep."),
        ("sweep.task.gap = []", "sweep.task.gap: [] gives no values to sweep."),
        ("sweep.task.gap = [2, 2.0]", "a value is listed twice."),
        (
            "sweep.hidden = [2, 4]",
            'sweep.hidden: there is no such setting here. Did you mean "brain.hidden"?',
        ),
        ('[sweep]\n"task.gap" = [1]\ntask.gap = [2]', "it is swept twice."),
        ("sweep.seed = [1, 2]", "sweep.seed: cannot be swept."),
        ("sweep.sizes = [{task.gap = 1}]", "sweep.sizes: a group has no name."),
        ('sweep.sizes = [{name = "a", task.gaps = 1}]', "sweep.sizes.a.task.gaps: there is no such setting."),
        ('sweep.score = [{name = "a"}]', "sweep.score: results have a column of this name."),
        ("conditions.a.task.gap = 1\nsweep.task.gap = [2]", "conditions.a.task.gap: would have no effect"),
        ("replicates = 600_000\nsweep.task.gap = [1, 2]", "replicates: this makes 1,200,000 runs"),
        (
            f"sweep.task.steps = {[*range(1, 300)]}\nsweep.brain.hidden = {[*range(300)]}",
            "89,700 combinations",
        ),
        (
            "[task]\nkind = block",
            "this is not valid TOML. Invalid value (at line 2, column 8):\n    kind = block",
        ),
        ("seed\xa0= 1", "Replace the no-break space."),
        ("task.position = \u201cover\u201d", "Replace the left double quotation mark."),
        ("seed = 1".encode("utf-16"), "it is not UTF-8 text."),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_named_with_its_place_and_its_remedy(read, text, message):
    with pytest.raises(InputError, match=rf"(?s)^study\.toml: .*{re.escape(message)}"):
        read(text)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        (
            "search.generation=5",
            '--set: search.generation: there is no such setting. Did you mean "generations"?',
        ),
        ("task.gap=5", "--set: task.gap: would have no effect"),
        ("task.steps=ten", '--set: task.steps: "ten" is not a whole number'),
        ("task.steps", "write KEY=VALUE"),
        ("task steps=3", "this is not a key"),
        ("task=3", "task: 3 does not fit here"),
    ],
)
def test_a_bad_override_is_named(read, override, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(CLEAN, override)


def test_components_raise_the_same_errors_in_python():
    with pytest.raises(SettingsError, match=r'^gaps: there is no such setting. Did you mean "gap"'):
        BlockCatching(gaps=3)


@pytest.mark.parametrize("name", studies.catalogue())
def test_a_printed_study_is_the_bundled_one(read, name):
    assert contents(read(studies.text(name))) == contents(Experiment.from_file(name).plan)


def test_a_change_of_kind_keeps_the_settings_that_both_kinds_have():
    conditions = {"markov": {}, "rnn": {"brain": {"kind": "RNN", "layers": []}}}
    markov, rnn = animat.Experiment(brain={"hidden": 4, "gates": "gp"}, conditions=conditions).plan.cells
    assert markov.built.setup.brain == animat.brains.Markov(hidden=4, gates="gp")
    assert rnn.built.setup.brain == animat.brains.RNN(hidden=4, layers=[])
    swept = animat.Experiment(
        task=BlockCatching(), sweep={"task.kind": ["block-catching", "number-comparison"]}
    )
    assert [cell.settings["task"]["gap"] for cell in swept.plan.cells] == [2, 3]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"brain.layers": 3}, 'brain.layers: this kind has no such setting. It is for kind = "rnn"'),
        (
            {"brain.gates": "gp", "sweep": {"brain.kind": ["rnn", "lstm"]}},
            "brain.gates: this kind has no such",
        ),
        ({"brain.binarize": "sign"}, "brain.binarize: would have no effect"),
        ({"brain": {"kind": "lstm", "hidden": 7}}, "brain.hidden: 7 nodes do not make whole cells"),
        (
            {"cases": {"subset": 49, "withhold": "random"}},
            "cases.subset: 49 is more than the 48 training cases",
        ),
        ({"cases.share": 0.5}, "cases.share: would have no effect"),
        ({"cases": {"withhold": "spaced", "share": 0.01}}, "cases.share: this withholds 0 of the 64 cases"),
        (
            {"cases.withhold": "spaced", "task.kind": "n-back"},
            'cases.withhold: this task has no scheme "spaced"',
        ),
        ({"objective": {"fitness": "proportional", "base": 2}}, "objective.base: would have no effect"),
        ({"objective.fitness": "exponental"}, 'objective.fitness: .*Did you mean "exponential"'),
        ({"objective.augment": "R", "task.kind": "gymnasium"}, "R is 0 without concepts"),
        ({"task": {"kind": "gymnasium", "concepts": 3}}, "task.concepts: "),
        ({"task": {"kind": "gymnasium", "env": 3}}, "task.env: 3 is not known"),
    ],
)
def test_settings_that_do_not_fit_together_are_refused(settings, message):
    with pytest.raises(animat.AnimatError, match=message):
        animat.Experiment(**settings)
