"""Each of the dissertation's studies has its settings, and draws its figure from the right runs."""

import itertools
import math
import re
import tomllib

import numpy as np
import polars as pl
import pytest
from claims import FOLDERS, Runs
from dissertation import rows
from drawn import areas, assert_close, legend, lines, panels, report_of, ticks
from typer.testing import CliRunner

import animat
from animat import studies
from animat.cli import app

PAIR = ["control", "augmented"]
BLOCKS, NUMBERS = "Block catching", "Number comparison"
LOGIC = ["deterministic", "probabilistic"]
BUFFET = [*LOGIC, "gp", "ann", "neat"]
TREES = {"GP-Forest": "gp-forest", "GP gates": "gp", "GP-Vector": "gp-vector"}
NOISE = [level / 100 for level in range(21)]
SUBSETS, OF_48 = [1, 2, 4, 6, 8, 10, 12, 14, 16, 32, 48, 64], list(range(3, 49, 5))

# Figures, and their runs' replicates, generations, kinds of run, and brains or gates, from the chapters'
# methods.
SIZES = {
    "2.4 2.11": (800, 40_000, 2, ["deterministic"]),
    "2.5": (500, 10_000, 2, ["probabilistic"]),
    "2.6": (500, 10_000, 2, ["gp"]),
    "2.7": (500, 10_000, 2, ["ann"]),
    "2.8": (500, 10_000, 2, ["neat"]),
    "2.9 2.10": (800, 40_000, 16, ["deterministic"]),
    "2.12": (350, 40_000, 42, ["deterministic"]),
    "3.8 3.9": (400, 40_000, 6, list(TREES.values())),
    "3.10 3.11 3.12": (400, 40_000, 12, list(TREES.values())),
    "4.2 4.3 4.4 4.5 4.6 4.7": (500, 10_000, 2, [BUFFET]),
    "5.8 5.11 5.16 5.17": (200, 10_000, 24, ["deterministic"]),
    "5.9": (200, 10_000, 24, ["rnn"]),
    "5.10": (200, 10_000, 24, ["ann"]),
    "5.12 5.13 5.14 5.15": (200, 10_000, 20, ["deterministic"]),
    "6.5": (100, 20_000, 8, [LOGIC]),
    "6.6": (100, 20_000, 14, [LOGIC]),
    "6.7": (100, 200_000, 2, [LOGIC]),
}
FIGURES = {f"fig-{number}": size for numbers, size in SIZES.items() for number in numbers.split()}
READINGS = ["readings-2.4", "readings-2.5", "readings-6.4"]
QUESTIONS = ["bloat", "content", "floor", "perfect", *READINGS, "robustness", "searches", "sn-sc"]


def substrate(cell):
    return cell.settings["brain"].get("gates", cell.settings["brain"]["kind"])


def test_the_listing_has_every_figure_in_order_with_its_cost():
    chapters = {2: (4, 12), 3: (8, 12), 4: (2, 7), 5: (8, 17), 6: (5, 7)}
    numbers = [f"fig-{c}.{n}" for c, (first, last) in chapters.items() for n in range(first, last + 1)]
    figures, questions, others, _ = CliRunner().invoke(app, "studies").output.split("\n\n")
    costed = r"^(\S+) +[\d.,]+ (?:min|h)  "
    assert re.findall(costed, figures, re.MULTILINE) == numbers
    assert re.findall(costed, questions, re.MULTILINE) == QUESTIONS
    assert "quickstart" in others
    assert set(numbers) == set(FIGURES)


@pytest.mark.parametrize("name", [*FIGURES, *QUESTIONS])
def test_a_study_has_the_size_that_is_published_and_costed(name):
    cells = animat.Experiment.from_file(name).plan.cells
    evaluations = sum(cell.replicates * cell.evaluations(cell.generations) for cell in cells)
    assert studies.costs()[name]["evaluations"] == evaluations, "run benchmarks/study_costs.py"
    if name in FIGURES:
        replicates, generations, kinds, substrates = FIGURES[name]
        assert [(cell.replicates, cell.generations) for cell in cells] == [(replicates, generations)] * kinds
        assert {str(substrate(cell)) for cell in cells} == set(map(str, substrates))
        for cell in cells:
            assert (cell.shape.founders, cell.shape.brood) == (100, 10 if name == "fig-6.7" else 100)
            assert (cell.settings["objective"]["augment"] == "R_raw") == (cell.condition == "augmented")


class Shrunk:
    """The studies of one file, run one after the other into their folder, and its report."""

    def __init__(self, folder, file, **overrides):
        small = {"replicates": 2, "search.generations": 2, "search.population": 4, "record.every": 1}
        small = {key: value for key, value in (small | overrides).items() if value is not None}
        for name in studies.catalogue()[file].figures:
            self.results = animat.run(
                animat.Experiment.from_file(name, small), folder, workers=1, progress=False
            )
        self.page, self._figures = report_of(self.results)
        self.unchecked = set(self._figures)

    def figure(self, name):
        self.unchecked.discard(stem := name.replace(".", "-"))
        figure, caption = self._figures[stem]
        if number := re.match(r"fig-(\d\.\d+)", name):
            assert caption.startswith(f"Figure {number[1]} of the dissertation.")
        return figure

    def panel(self, name):
        (panel,) = self.figure(name).axes
        return panel

    def rows(self, table="runs", test=None, condition=None, **settings):
        """The runs are chosen by their settings, and not by the study's labels for them."""

        def fits(cell):
            flat = cell.settings["task"] | cell.settings["cases"] | {"substrate": substrate(cell)}
            return cell.condition == (condition or cell.condition) and settings.items() <= flat.items()

        seeds = [seed for cell in self.results.plan.cells if fits(cell) for seed in cell.seeds]
        rows = self.results.tests.filter(test=test) if test else getattr(self.results, table)
        assert seeds
        return rows.filter(pl.col("seed").is_in(seeds))

    def means(self, y="score", x="generation", table="lineage", **choice):
        return (
            self.rows(table, **choice)
            .group_by(x)
            .agg(y=pl.col(y).mean() if isinstance(y, str) else y)
            .sort(x)
        )

    def assert_lines(self, panel, y="score", conditions=PAIR, **choice):
        drawn = lines(panel)
        assert list(drawn) == conditions
        for condition in conditions:
            assert_close(drawn[condition], self.means(y, condition=condition, **choice))

    def assert_sweep(self, name, x, values, y="score", **choice):
        self.assert_lines(panel := self.panel(name), y, x=x, table="runs", **choice)
        assert_close(lines(panel)[choice.get("conditions", PAIR)[0]][:, 0], values)

    def assert_boxes(self, panel, y, **choice):
        names = [tick.replace("\n", " ") for tick in ticks(panel)]
        assert names == self.results.plan.conditions
        for condition, dots in zip(names, panel.collections, strict=True):
            assert_close(dots.get_offsets()[:, 1], self.rows(condition=condition, **choice)[y])

    def by_task(self, name):
        found = panels(self.figure(name))
        assert list(found) == [BLOCKS, NUMBERS]
        return zip(("block-catching", "number-comparison"), found.values(), strict=True)


@pytest.fixture
def shrunk(tmp_path):
    """Afterwards, no figure is left unchecked, and the table of claims finds its runs in the folder."""
    made = []

    def make(file, **overrides):
        made.append(Shrunk(tmp_path / file, file, **overrides))
        return made[0]

    yield make
    for study in made:
        assert not study.unchecked
        if study.results.path.name in FOLDERS:
            table = rows(Runs(study.results.path))
            # That one compares two folders.
            verdicts = [(int(row[-2]), row[-1]) for row in table if "MAP-Elites less" not in row[1]]
            assert all(runs >= 10 or verdict == "too few runs to tell" for runs, verdict in verdicts)


def test_chapter_2_blocks(shrunk):
    study, usual = shrunk("ch2-blocks"), {"catch": 2, "avoid": 4, "gap": 2}
    study.assert_lines(study.panel("fig-2.4"), **usual)
    study.assert_sweep("fig-2.11", "test.task.noise", NOISE, test="noise", **usual)
    study.assert_lines(study.panel("perfect"), (pl.col("score") == 1).mean(), **usual)
    swaps = {(2, 4): (1, 5), (1, 5): (2, 4), (3, 5): (2, 6), (2, 6): (3, 5)}
    groups = list(itertools.product(swaps, (2, 3)))
    for name, swapped in (("fig-2.9", False), ("fig-2.10", True)):
        panel, boxes = study.panel(name), itertools.product(PAIR, enumerate(groups))
        for (drawn, dots), (condition, (place, (sizes, gap))) in zip(areas(panel), boxes, strict=True):
            label = [f"{sizes[0]}v{sizes[1]}", str(gap), "{}v{}".format(*swaps[sizes])]
            assert (drawn, ticks(panel)[place].split()) == (condition, label[: 2 + swapped])
            catch, avoid = swaps[sizes] if swapped else sizes
            task = animat.tasks.BlockCatching(catch=catch, avoid=avoid, gap=gap)
            where = {"blocks": label[0], "task.gap": gap}
            scores = [
                animat.evaluate(study.results.agent(condition, run, where=where), task).score
                for run in (0, 1)
            ]
            assert_close(dots.get_offsets()[:, 1], scores)
            assert_close(dots.get_offsets()[:, 0].round(), [place, place])


def test_chapter_2_gates(shrunk):
    study = shrunk("ch2-gates")
    for number, gates in enumerate(BUFFET[1:], start=5):
        study.assert_lines(study.panel(f"fig-2.{number}"), substrate=gates)
    for name, y in (("floor", "R_floor"), ("floor-3", "R_above_floor"), ("floor-4", "score")):
        study.assert_lines(study.panel(name), y, [*PAIR, "above-floor"], substrate="probabilistic")
    study.assert_boxes(study.panel("floor-2"), "R_floor", substrate="probabilistic")
    assert "“above-floor” and “augmented” differ in R_floor" in study.page


def test_chapter_2_noise(shrunk):
    study = shrunk("ch2-noise")
    study.assert_sweep("fig-2.12", "task.noise", NOISE, test="quiet")
    study.assert_sweep("fig-2.12-2", "task.noise", NOISE)
    assert {cell.tests[0].task["noise"] for cell in study.results.plan.cells} == {0}


def test_chapter_3(shrunk):
    study = shrunk("ch3-trees")
    for number, y in {8: "score", 9: "R", 10: "score", 11: "R", 12: "Sn"}.items():
        series = list(itertools.product(TREES, PAIR[: 1 + (number >= 10)]))
        for kind, panel in study.by_task(f"fig-3.{number}"):
            drawn = lines(panel)
            assert list(drawn) == [", ".join(own) if number >= 10 else own[0] for own in series]
            for points, (brain, condition) in zip(drawn.values(), series, strict=True):
                assert_close(points, study.means(y, condition=condition, kind=kind, substrate=TREES[brain]))
    assert study.results.task("control", where={"task": NUMBERS, "brain": "GP gates"}).filling == "zeros"


def test_chapter_4(shrunk):
    study = shrunk("ch4-buffet", **{"search.generations": 12, "record.every": None})
    study.assert_lines(study.panel("fig-4.2"))
    for name, whole in (("fig-4.3", pl.col("gates")), ("fig-4.4", 1)):
        found = panels(study.figure(name))
        assert list(found) == PAIR
        for condition, panel in found.items():
            assert sorted(legend(panel.figure)) == sorted(BUFFET)
            below = 0
            for kind, band in areas(panel):
                means = study.means((pl.col(f"gates.{kind}") / whole).mean(), condition=condition)[
                    "y"
                ].to_numpy()
                corners = band.get_paths()[0].vertices
                edges = [corners[corners[:, 0] == generation, 1] for generation in range(13)]
                assert_close([edge.min() for edge in edges], below)
                assert_close([edge.max() for edge in edges], below := below + means)
    found = panels(study.figure("fig-4.5"))
    assert list(found) == PAIR
    for condition, (name, column) in itertools.product(
        PAIR, {"1-cycles": "one_cycles", "2-cycles": "two_cycles"}.items()
    ):
        share = (100 * pl.col(column) / pl.col("links")).mean()
        assert_close(lines(found[condition])[name], study.means(share, condition=condition))
    for condition in PAIR:
        runs = study.rows("lineage", condition=condition).partition_by("seed")
        moves = [np.diff(run["score"].to_numpy() + 1j * run["R"].to_numpy()) for run in runs]
        sectors = [
            [abs(own[(own != 0) & (np.round(np.angle(own) * 8 / math.pi) % 16 == sector)]) for own in moves]
            for sector in range(16)
        ]
        sizes = [np.mean([own.mean() for own in sector if len(own)] or 0) for sector in sectors]
        counts = [np.mean(list(map(len, sector))) for sector in sectors]
        for name, expected in (("fig-4.6", sizes), ("fig-4.7", counts)):
            angles, radii = lines(study.panel(name))[condition][:16].T
            assert_close(angles, np.arange(16) * math.pi / 8)
            assert_close(radii**2, expected)


def test_chapter_5_subsets(shrunk):
    study, usual = shrunk("ch5-subsets"), {"catch": 2, "avoid": 4}
    for number, y, own in (
        (8, "score", "deterministic"),
        (9, "score", "rnn"),
        (10, "score", "ann"),
        (11, "cpu_seconds", "deterministic"),
    ):
        study.assert_sweep(f"fig-5.{number}", "cases.subset", SUBSETS, y, substrate=own, **usual)
    study.assert_sweep("fig-5.16", "cases.subset", SUBSETS, test="3v5", catch=2, avoid=6)
    study.assert_sweep("fig-5.17", "cases.subset", SUBSETS, test="2v6", catch=3, avoid=5)
    tests = study.results.plan.cells[0].tests
    assert [own.test for own in tests] == ["{catch}v{avoid}".format(**own.task) for own in tests]


def test_chapter_5_withheld(shrunk):
    study = shrunk("ch5-withheld")
    for number, scheme in enumerate(["random", "one-block-one-direction", "spaced", "grouped"], start=12):
        study.assert_sweep(f"fig-5.{number}", "cases.subset", OF_48, test="withheld", withhold=scheme)


def test_chapter_6_smearedness(shrunk):
    study = shrunk("ch6-smearedness")
    for name, aims in (("fig-6.5", ["maximize", "minimize"]), ("fig-6.6", [2, 4, 6, 8, 10])):
        named = {
            cell.settings["objective"]["aim"]: cell.condition
            for cell in study.results.plan.cells
            if cell.settings["objective"]["augment"] == "Sc"
        }
        for kind, panel in study.by_task(name):
            study.assert_lines(panel, conditions=[*PAIR, *map(named.get, aims)], kind=kind)
            (inset,) = panel.child_axes
            assert_close(lines(inset)["control"], lines(panel)["control"][1:])
    assert [named[aim] for aim in aims] == [f"Sc near {aim}" for aim in aims]
    assert [named["maximize"], named["minimize"]] == ["Sc maximised", "Sc minimised"]


def test_chapter_6_map_elites(shrunk):
    study = shrunk("ch6-map-elites", **{"search.population": None, "search.founders": 10})
    for kind, panel in study.by_task("fig-6.7"):
        assert (panel.get_xlabel(), panel.get_ylabel()) == ("Sc (bits)", "R (bits)")
        mesh = panel.collections[0]
        assert_close(mesh.get_coordinates()[[1, -2], [1, -2]], [[0, 0], [18, 2]])
        expected = np.full((12, 22), np.nan)
        elites = study.rows("snapshots", kind=kind).group_by("bin.R", "bin.Sc").agg(pl.mean("score"))
        expected[elites["bin.R"], elites["bin.Sc"]] = elites["score"]
        assert_close(mesh.get_array().filled(np.nan), expected)
    assert {cell.settings["search"]["ties"] for cell in study.results.plan.cells} == {"keep"}


def test_content(shrunk):
    study, conditions = shrunk("content"), [*PAIR, "entropy", "irrelevant"]
    for name, y in (
        ("content", "score"),
        ("content-3", "R"),
        ("content-4", "memory_entropy"),
        ("content-5", "R_irrelevant"),
    ):
        study.assert_lines(study.panel(name), y, conditions, colour=True)
    study.assert_boxes(study.panel("content-2"), "score")
    augments = [cell.settings["objective"]["augment"] for cell in study.results.plan.cells]
    assert augments == ["none", "R", "memory_entropy", "R_irrelevant"]


def test_robustness(shrunk):
    study, brains = shrunk("robustness"), {"Markov": "deterministic", "RNN": "rnn", "LSTM": "lstm"}
    for name, x in (("robustness", "Sn"), ("robustness-2", "Sc")):
        assert [brain for brain, _ in areas(study.panel(name))] == list(brains)
        for brain, dots in areas(study.panel(name)):
            noisy = study.means(x="replicate", test="noise", substrate=brains[brain])["y"]
            assert_close(dots.get_offsets().T, [study.rows(substrate=brains[brain])[x], noisy])
    study.assert_boxes(study.panel("robustness-3"), "Sn")
    assert [brain for brain, _ in areas(study.panel("sn-sc"))] == list(brains)
    for brain, dots in areas(study.panel("sn-sc")):
        assert_close(dots.get_offsets(), study.rows(substrate=brains[brain])["Sc", "Sn"])
    study.assert_sweep("robustness-4", "test.task.noise", NOISE, test="noise", conditions=list(brains))


def test_searches(shrunk):
    brief = {"conditions.map-elites.search": {"generations": 1, "founders": 4}}
    # With one input and no gaps, some founders compare numbers right.
    tasks = tomllib.loads(studies.text("searches"))["sweep"]["task"]
    tasks[1]["task"] |= {"inputs": 1, "gap": 0}
    study = shrunk("searches", **brief, **{"sweep.task": tasks})
    assert 0 < study.results.runs["solved_at"].count() < len(study.results.runs)
    for kind, panel in study.by_task("searches"):
        drawn = lines(panel)
        assert list(drawn) == [*PAIR, "tournament", "lexicase", "recommended", "map-elites"]
        for condition, points in drawn.items():
            runs = study.rows(condition=condition, kind=kind)
            last = runs.select(pl.coalesce("solved_at", "evaluations").max()).item()
            assert_close(points[-1], [last, runs["solved_at"].is_not_null().mean()])
    for kind, panel in study.by_task("searches-2"):
        study.assert_boxes(panel, "score", kind=kind)


def test_readings_of_chapter_2(shrunk):
    setups = tomllib.loads(studies.text("ch2-readings"))["sweep"]["setup"]
    brief = [own | {"search": {"generations": 2}} for own in setups]
    study = shrunk("ch2-readings", **{"sweep.setup": brief, "search.generations": None})
    readings = ["as read", "outputs read", "no seeded gates", "32 steps", "block overhead"]
    for name, gates in zip(READINGS, LOGIC, strict=False):
        panel, boxes = study.panel(name), itertools.product(PAIR, readings)
        assert [tick.replace("\n", " ") for tick in ticks(panel)] == readings
        for (drawn, dots), (condition, reading) in zip(areas(panel), boxes, strict=True):
            assert drawn == condition
            runs = study.rows(condition=condition, substrate=gates).filter(reading=reading)
            assert_close(dots.get_offsets()[:, 1], runs["score"])


def test_readings_of_chapter_6(shrunk):
    study = shrunk("ch6-readings")
    study.assert_boxes(study.panel("readings-6.4"), "score")
    assert study.figure("readings-6.4").get_figwidth() > 6, "nine long names overlap in one column"
    read = [(substrate(cell), cell.settings["task"]["filling"]) for cell in study.results.plan.cells]
    assert read[:3] == [(LOGIC, "noise"), (LOGIC, "sparse-noise"), (LOGIC, "zeros")]
    assert read[4:8] == [
        ("deterministic", filling) for filling in ("noise", "sparse-noise", "zeros", "noise")
    ]
    assert study.results.plan.cells[3].settings["objective"]["base"] ** 772 == pytest.approx(1.1**64, rel=0.1)
    brains = [cell.settings["brain"] for cell in study.results.plan.cells]
    assert [brain["outputs_readable"] for brain in brains] == [False] * 7 + [True, False]
    assert [brain["seeded_gates"] == 0 for brain in brains] == [False] * 8 + [True]


def test_bloat(shrunk):
    study = shrunk("bloat")
    for suffix, y in {"": "score", "-2": "R", "-3": "R_floor", "-4": "neurons", "-5": "weights"}.items():
        study.assert_lines(study.panel(f"bloat{suffix}"), y, [*PAIR, "above-floor"])
    assert "“augmented” and “control” differ in score" in study.page
