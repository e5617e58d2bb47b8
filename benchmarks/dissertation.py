"""Set each claim and number of the dissertation beside ours, as a Markdown table.

    python benchmarks/dissertation.py runs

`runs` holds the folders that the studies wrote, such as `ch2-blocks`. Scores are in percent, and a gain is
the augmented runs' mean less the control's. Each claim is read as a range, and has our 95% interval beside
it:

- reproduced: the interval lies inside the range;
- not reproduced: it lies outside, or for a claimed difference, leaves no room for more than a slight one;
- too few runs to tell: neither, or it rests on fewer than 10 runs a side.

Intervals are not corrected for the number of claims. Below the table are the settings in which a folder
differs from its study, but for `replicates`.

With `--keep DIR`, each folder's means are also written to `DIR/FOLDER.csv`.
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from claims import FOLDERS, NotRunError, Runs
from timing import print_header, print_row
from verdicts import Estimate, Range

import animat
from animat import studies


def rows(runs: Runs) -> Iterator[list[str]]:
    for claim in FOLDERS[runs.folder.name](runs):
        try:
            found = claim.find()
            ours = [*_figures(found), f"{found.runs:,}", claim.range.verdict(found)]
        except NotRunError:
            ours = ["", "", "0", "not run"]
        yield [claim.where, claim.quantity, claim.published, _text(claim.range), *ours]


def departures(runs: Runs) -> list[str]:
    if runs.results is None:
        return []
    study, ours = animat.Experiment.from_file(runs.folder.name).plan, runs.results.plan
    made = {cell.identity: cell for cell in study.cells}
    pairs = ((cell.settings, made[cell.identity].settings) for cell in ours.cells if cell.identity in made)
    return sorted(
        {change for pair in pairs for change in _changes(*pair) if not change.startswith("replicates ")}
    )


def summary(results: animat.Results) -> pl.DataFrame:
    """The final agents' means, in each test too."""
    table = animat.analysis.summarise_tests(results)
    return table.with_columns(pl.col(pl.Float64).round(4))


def _changes(ours: dict, theirs: dict, place: str = "") -> Iterator[str]:
    for key, value in ours.items():
        if isinstance(value, dict) and isinstance(theirs.get(key), dict):
            yield from _changes(value, theirs[key], f"{place}{key}.")
        elif value != theirs.get(key):
            yield f"{place}{key} = {value}"


def _figures(found: Estimate) -> tuple[str, str]:
    """The value and its interval, to two digits of the interval's width."""
    width = found.high - found.low
    form = f".{max(0, 1 - math.floor(math.log10(width)))}f" if 1e-3 < width < math.inf else ".3g"
    return f"{found.value:z{form}}", f"{found.low:z{form}} to {found.high:z{form}}"


def _text(claimed: Range) -> str:
    if math.isinf(claimed.low) or math.isinf(claimed.high):
        side = f"below {claimed.high:g}" if math.isinf(claimed.low) else f"above {claimed.low:g}"
        return side + f"; slight is {claimed.slight:g}" * bool(claimed.slight)
    return f"{claimed.low:g} to {claimed.high:g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", type=Path)
    parser.add_argument("--keep", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    if not (home := arguments.runs).is_dir():
        parser.error(f"{home} is not a folder. Give the one that holds the studies' results.")
    folders = [Runs(home / name) for name in FOLDERS]
    print_header("Where", "Quantity", "Dissertation", "Read as", "Ours", "95% interval", "Runs", "Verdict")
    for row in (row for runs in folders for row in rows(runs)):
        print_row(*row)
    for runs in folders:
        if changed := departures(runs):
            print(f"\n`{runs.folder.name}` was run with {', '.join(changed)}.")
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
        for name in {study.path.stem for study in studies.catalogue().values() if study.figures}:
            if (home / name).is_dir():
                summary(animat.load(home / name)).write_csv(arguments.keep / f"{name}.csv")


if __name__ == "__main__":
    main()
