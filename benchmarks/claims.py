"""The dissertation's claims and numbers, by the folder whose runs bear on them.

Scores are in percent. A published score counts to within 2 points: it has no error bar, and 100 runs with an
SD of 6 points have a standard error of 0.6. "No difference" is likewise less than 2 points.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from verdicts import Cells, Estimate, Range, mean, near, resampled

import animat

POINTS = 2
HIGHER, LOWER, SAME = Range(low=0, slight=0.25), Range(high=0, slight=0.25), near(0, POINTS)
MORE_BITS = Range(low=0, slight=0.01)

BLOCKS, NUMBERS = TASKS = "Block catching", "Number comparison"
FOREST, GATES, VECTOR = BRAINS = "GP-Forest", "GP gates", "GP-Vector"


class NotRunError(Exception):
    """The folder lacks runs that a claim needs."""


class Claim(NamedTuple):
    where: str
    quantity: str
    published: str
    range: Range
    find: Callable[[], Estimate]


class Runs:
    """A results folder. Runs are chosen by `condition` and swept values, with `_` for the dot in a key."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.results = folder, animat.load(folder) if folder.exists() else None

    def chosen(self, **choice: Any) -> list[pl.DataFrame]:
        """The rows of `runs` for each combination of the values given, which may be lists."""
        if self.results is None:
            raise NotRunError
        runs = self.results.runs.with_row_index("_row").rename(lambda name: name.replace(".", "_"))
        lists = [values if isinstance(values, list) else [values] for values in choice.values()]
        cells = [runs.filter(**dict(zip(choice, own, strict=True))) for own in itertools.product(*lists)]
        if not all(map(len, cells)):
            raise NotRunError
        return cells

    def values(self, column: str = "score", test: str | None = None, **choice: Any) -> Cells:
        cells, scale = self.chosen(**choice), 100 if column == "score" else 1
        values = animat.analysis.run_values(self.results, column, test=test).to_numpy()
        if np.isnan(values[np.concatenate([own["_row"] for own in cells])]).any():  # A test is still to come.
            raise NotRunError
        return [scale * values[own["_row"]] for own in cells]

    def rows(self, table: str, **choice: Any) -> pl.DataFrame:
        (runs,) = self.chosen(**choice)
        return self.results.scan(table, runs["seed"].to_list()).collect().sort("replicate", "generation")

    def over_time(self, **choice: Any) -> tuple[np.ndarray, np.ndarray]:
        """The recorded generations, and the ancestors' scores as `[run, generation]`."""
        rows = self.rows("lineage", **choice)
        generations = rows["generation"].unique().sort().to_numpy()
        return generations, 100 * rows["score"].to_numpy().reshape(-1, len(generations))

    def level(self, **choice: Any) -> Callable[[], Estimate]:
        return lambda: mean(self.values(**choice))

    def gap(self, first: dict[str, Any], second: dict[str, Any], **both: Any) -> Callable[[], Estimate]:
        return lambda: mean(self.values(**first, **both), self.values(**second, **both))

    def gain(self, condition: str = "augmented", **both: Any) -> Callable[[], Estimate]:
        return self.gap({"condition": condition}, {"condition": "control"}, **both)


def ch2_blocks(runs: Runs) -> Iterator[Claim]:
    usual, sizes = {"blocks": "2v4", "task_gap": 2}, {"2v4": "1v5", "1v5": "2v4", "3v5": "2v6", "2v6": "3v5"}
    yield Claim("Fig. 2.4", "Gain from augmentation", "above 0; p = 1.88e-67", HIGHER, runs.gain(**usual))
    for blocks, gap in itertools.product(sizes, (2, 3)):
        gain = runs.gain(blocks=blocks, task_gap=gap)
        yield Claim("Fig. 2.9", f"Gain at {blocks}, gap {gap}", "above 0; p < 0.01", HIGHER, gain)
    for (blocks, test), gap in itertools.product(sizes.items(), (2, 3)):
        gain = runs.gain(blocks=blocks, task_gap=gap, test=test)
        yield Claim("Fig. 2.10", f"Gain from {blocks} to {test}, gap {gap}", "no loss", Range(-POINTS), gain)

    def transfers(condition: str) -> Cells:
        own = (runs.values(condition=condition, blocks=b, task_gap=[2, 3], test=t) for b, t in sizes.items())
        return list(itertools.chain(*own))

    yield Claim(
        "Fig. 2.10",
        "Mean gain of those eight",
        "above 0 in three",
        HIGHER,
        lambda: mean(transfers("augmented"), transfers("control")),
    )
    yield Claim(
        "Fig. 2.11", "Mean gain over the test's noise", "none", SAME, runs.gain(test="noise", **usual)
    )


def ch2_gates(runs: Runs) -> Iterator[Claim]:
    def lead(gates: str) -> Estimate:
        pair = (runs.over_time(condition=name, brain_gates=gates)[1] for name in ("augmented", "control"))
        return resampled(lambda own, other: 100 * np.mean(own.mean(axis=0) > other.mean(axis=0)), *pair)

    for number, gates in enumerate(("probabilistic", "gp", "ann", "neat"), start=5):
        figure = f"Fig. 2.{number}"
        yield Claim(figure, f"Gain with {gates} gates", "above 0", HIGHER, runs.gain(brain_gates=gates))
        claimed = ("under 80", Range(high=80)) if gates == "probabilistic" else ("80 or more", Range(80))
        yield Claim(figure, "Percent of the time that augmentation leads", *claimed, partial(lead, gates))


def ch2_noise(runs: Runs) -> Iterator[Claim]:
    levels = [level / 100 for level in range(21)]
    for words, test in (("without", "quiet"), ("in", None)):
        gain = runs.gain(task_noise=levels, test=test)
        yield Claim("Fig. 2.12", f"Mean gain, tested {words} noise", "above 0; p = 5.95e-5", HIGHER, gain)


def ch3_trees(runs: Runs) -> Iterator[Claim]:
    orderings = {
        ("3.8", "score"): [(GATES, VECTOR, TASKS), (FOREST, VECTOR, TASKS), (FOREST, GATES, [NUMBERS])],
        ("3.9", "R"): [(FOREST, GATES, TASKS), (GATES, VECTOR, TASKS)],
        ("3.12", "Sn"): [(FOREST, GATES, TASKS), (FOREST, VECTOR, [BLOCKS]), (VECTOR, GATES, [NUMBERS])],
    }
    for (figure, column), pairs in orderings.items():
        for first, second, task in (
            (first, second, task) for first, second, tasks in pairs for task in tasks
        ):
            gap = runs.gap({"brain": first}, {"brain": second}, task=task, condition="control", column=column)
            claimed = HIGHER if column == "score" else MORE_BITS
            yield Claim(
                f"Fig. {figure}", f"{task}: {column} of {first} less {second}", "above 0", claimed, gap
            )
    tie = runs.gap({"brain": FOREST}, {"brain": GATES}, task=BLOCKS, condition="control")
    yield Claim("Fig. 3.8", f"{BLOCKS}: score of {FOREST} less {GATES}", "none", SAME, tie)
    for task, brain in itertools.product(TASKS, BRAINS):
        claimed = ("above 0", HIGHER) if (task, brain) == (BLOCKS, VECTOR) else ("little or none", SAME)
        yield Claim("Fig. 3.10", f"{task}: gain for {brain}", *claimed, runs.gain(task=task, brain=brain))
        gain = runs.gain(task=task, brain=brain, column="R")
        yield Claim("Fig. 3.11", f"{task}: gain in R for {brain}", "above 0", MORE_BITS, gain)


def ch4_buffet(runs: Runs) -> Iterator[Claim]:
    def cycles(column: str, condition: str) -> Estimate:
        (own,) = runs.chosen(condition=condition)
        return mean([(100 * own[column] / own["links"]).drop_nans().to_numpy()])

    def steps(of: str) -> Estimate:
        fewest = min(map(len, runs.chosen(condition=["control", "augmented"])))
        p = animat.analysis.compare_steps(runs.results).filter(of=of)["p"].max() or 1.0
        # A test that finds nothing does not show that there is nothing, so the interval reaches down to 0.
        return Estimate(p, 0, p, fewest)

    yield Claim("Fig. 4.2", "Gain from augmentation", "above 0", HIGHER, runs.gain())
    yield Claim("Fig. 4.4", "Gain in gates", "about 0.5", near(0.5, 0.5), runs.gain(column="gates"))
    for (length, column), name in itertools.product(
        enumerate(("one_cycles", "two_cycles"), 1), ("control", "augmented")
    ):
        quantity = f"Percent of links in {length}-cycles, {name}"
        yield Claim("Fig. 4.5", quantity, "about 8", near(8, 2), partial(cycles, column, name))
    for figure, of, published in (("4.6", "size", "below 1e-4"), ("4.7", "angle", "below 1e-7")):
        quantity = f"Kolmogorov-Smirnov p of the steps' {of}s, by whole runs"
        yield Claim(f"Fig. {figure}", quantity, published, Range(high=0.05), partial(steps, of))


def ch5_subsets(runs: Runs) -> Iterator[Claim]:
    def peak(setup: str) -> Estimate:
        return mean([max(runs.values(setup=setup, condition=both, cases_subset=sizes), key=np.mean)])

    sizes, both = [1, 2, 4, 6, 8, 10, 12, 14, 16, 32, 48, 64], ["control", "augmented"]
    fewer, more = {"condition": "augmented", "cases_subset": 16}, {"condition": "control", "cases_subset": 32}
    for quantity, published, choice in (
        ("Augmented on 16 cases", 92.4, fewer),
        ("Plain on 32 cases", 93.1, more),
    ):
        yield Claim(
            "5.4",
            quantity,
            f"{published}",
            near(published, POINTS),
            runs.level(setup="deterministic", **choice),
        )
    time = runs.gap(fewer, more, setup="deterministic", column="cpu_seconds")
    yield Claim(
        "Fig. 5.11", "CPU seconds of the first less the second", "1,800 less 2,370", Range(high=0), time
    )
    for figure, setup in (("5.8", "deterministic"), ("5.10", "ann")):
        best = partial(peak, setup)
        yield Claim(
            f"Fig. {figure}", f"Peak score, {setup} gates", "near 90 or above", Range(90 - POINTS), best
        )
        gain = runs.gain(setup=setup, cases_subset=sizes)
        yield Claim(f"Fig. {figure}", f"Mean gain, {setup} gates", "above 0", HIGHER, gain)
    yield Claim("Fig. 5.9", "Peak score of RNNs", "below 85", Range(high=85), partial(peak, "rnn"))
    yield Claim("Fig. 5.9", "Mean gain of RNNs", "none", SAME, runs.gain(setup="rnn", cases_subset=sizes))
    gap = runs.gap({"cases_subset": sizes[4:9]}, {"cases_subset": sizes[9:]}, setup="rnn", condition=both)
    yield Claim("Fig. 5.9", "RNNs on 8 to 16 cases less those on more", "above 0", HIGHER, gap)
    for figure, setup, test in (("5.16", "2v6", "3v5"), ("5.17", "3v5", "2v6")):
        gain = runs.gain(setup=setup, test=test, cases_subset=sizes)
        yield Claim(f"Fig. {figure}", f"Mean gain from {setup} to {test}", "within 3 of 0", near(0, 3), gain)


def ch5_withheld(runs: Runs) -> Iterator[Claim]:
    sizes, one_block = list(range(3, 49, 5)), "one-block-one-direction"
    for figure, scheme, own, published, claimed in (
        ("5.12", "random", sizes[:4], "above 0", HIGHER),
        ("5.13", one_block, sizes, "none", SAME),
        ("5.14", "spaced", sizes, "none", SAME),
        ("5.15", "grouped", sizes[:3], "often 5 or more", Range(5 - POINTS)),
    ):
        gain = runs.gain(cases_withhold=scheme, cases_subset=own, test="withheld")
        yield Claim(
            f"Fig. {figure}", f"Mean gain, {scheme}, on up to {own[-1]} cases", published, claimed, gain
        )
    level = runs.level(
        cases_withhold=one_block, cases_subset=sizes, condition=["control", "augmented"], test="withheld"
    )
    yield Claim("Fig. 5.13", "Mean score on the withheld block", "10 to 40", Range(10, 40), level)


def ch6_smearedness(runs: Runs) -> Iterator[Claim]:
    def early_lead() -> Estimate:
        pair = [runs.over_time(condition=name, task=NUMBERS) for name in ("Sc near 6", "control")]
        return mean(*([scores[:, abs(generations - 3_000).argmin()]] for generations, scores in pair))

    for task, plain, gain in ((BLOCKS, 97.41, 1), (NUMBERS, 97.39, 0.5)):
        yield Claim(
            "6.4",
            f"{task}: plain GA",
            f"{plain}",
            near(plain, POINTS),
            runs.level(condition="control", task=task),
        )
        yield Claim("6.4", f"{task}: gain from augmentation", f"about {gain}", HIGHER, runs.gain(task=task))
        for name in ("Sc maximised", "Sc minimised"):
            yield Claim("Fig. 6.5", f"{task}: gain from {name}", "below 0", LOWER, runs.gain(name, task=task))
    for name in ("Sc near 4", "Sc near 6", "Sc near 10"):
        yield Claim(
            "Fig. 6.6", f"{BLOCKS}: gain from {name}", "above 0", HIGHER, runs.gain(name, task=BLOCKS)
        )
    yield Claim(
        "Fig. 6.6", f"{NUMBERS}: lead of Sc near 6 at generation 3,000", "above 0", HIGHER, early_lead
    )
    yield Claim(
        "Fig. 6.6", f"{NUMBERS}: gain from Sc near 6", "none", SAME, runs.gain("Sc near 6", task=NUMBERS)
    )


def ch6_map_elites(runs: Runs) -> Iterator[Claim]:
    @cache
    def maps(task: str) -> np.ndarray:
        """Scores as `[run, bin of R, bin of Sc]`, with NaN for an empty cell."""
        rows, grid = runs.rows("snapshots", task=task), np.full((12, 22), np.nan)
        scores = np.tile(grid, (rows["replicate"].n_unique(), 1, 1))
        scores[rows["replicate"].rank("dense") - 1, rows["bin.R"], rows["bin.Sc"]] = 100 * rows["score"]
        return scores

    def best_cells(scores: np.ndarray) -> pl.DataFrame:
        r, sc = np.nonzero(filled := np.mean(~np.isnan(scores), axis=0))
        cells = {"R": r, "Sc": sc, "filled": filled[r, sc], "score": np.nanmean(scores[:, r, sc], axis=0)}
        return animat.analysis.best_cells(pl.DataFrame(cells))

    def top(task: str) -> Estimate:
        return resampled(lambda scores: best_cells(scores)["score"][0], maps(task))

    def centre(task: str, measure: str, width: float) -> Estimate:
        def of_best(scores: np.ndarray) -> np.ndarray:
            return (best_cells(scores)[measure].to_numpy() - 0.5) * width

        # Any of the cells that tie may be the best, so the interval spans them.
        random, scores = np.random.default_rng(0), maps(task)
        found = resampled(lambda drawn: random.choice(of_best(drawn)), scores)
        return found._replace(value=of_best(scores).mean())

    def over_augmented() -> Estimate:
        others = Runs(runs.folder.with_name("ch6-smearedness"))
        return mean(runs.values(task=BLOCKS), others.values(condition="augmented", task=BLOCKS))

    def reach() -> Estimate:
        return mean(
            [runs.rows("snapshots", task=NUMBERS).group_by("replicate").agg(pl.max("Sc"))["Sc"].to_numpy()]
        )

    for task, score, centres in ((BLOCKS, 99.66, (0.9, 4.05)), (NUMBERS, 86.66, (1.1, 3.15))):
        yield Claim(
            "6.4", f"{task}: MAP-Elites' best cell", f"{score}", near(score, POINTS), partial(top, task)
        )
        for name, width, published in zip(("R", "Sc"), (0.2, 0.9), centres, strict=True):
            # That cell, or its neighbour.
            claimed, find = near(published, 1.5 * width), partial(centre, task, name, width)
            yield Claim(
                "Fig. 6.7", f"{task}: {name} at the centre of that cell", f"{published}", claimed, find
            )
    yield Claim("6.4", f"{BLOCKS}: MAP-Elites less augmented", "above 0; p < 0.0001", HIGHER, over_augmented)
    yield Claim("6.4", f"{NUMBERS}: a run's highest Sc", "up to about 10", Range(high=10.9), reach)


FOLDERS = {
    claims.__name__.replace("_", "-"): claims
    for claims in (
        ch2_blocks,
        ch2_gates,
        ch2_noise,
        ch3_trees,
        ch4_buffet,
        ch5_subsets,
        ch5_withheld,
        ch6_smearedness,
        ch6_map_elites,
    )
}
