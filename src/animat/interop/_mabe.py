"""Importing block-catching runs of MABE."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from animat.errors import InputError
from animat.evolution import Setup
from animat.experiments import ForeignRun, Measured, Results, write_imported
from animat.genomes import Genomes
from animat.interop._mabe_settings import MabeSettings
from animat.measures import MEASURES
from animat.problems import Agent, describe, evaluate_all
from animat.tables import find_header, read_columns

_LINE, _SITES, _LENGTH = "LOD_organisms.csv", "*_sites", "*_genomeLength"

# MABE writes six decimals.
_TOLERANCE = 1e-6


class Imported(NamedTuple):
    """
    Attributes:
        genomes: How many were scored again.
        checked, agreeing: How many of those draw no random numbers and have a score from MABE, and match it.
    """

    results: Results
    genomes: int
    checked: int
    agreeing: int


def import_mabe(folder: str | Path, out: str | Path) -> Imported:
    """Make a results folder of a run's files. Where subfolders hold the runs, each becomes a replicate.

    Raises:
        InputError: If a setting cannot be reproduced, or the genomes do not score what MABE recorded.
    """
    folder = Path(folder).expanduser()
    homes = [folder] if (folder / _LINE).is_file() else [file.parent for file in folder.glob(f"*/{_LINE}")]
    if not homes:
        raise InputError(
            f"{folder}: there is no {_LINE} in it or in its subfolders. Give the folder of a MABE run "
            "that had ARCHIVIST-outputMethod = LODwAP."
        )
    homes.sort(key=lambda home: (len(home.name), home.name))
    setup, search = _settings(folder, homes[0])
    for home in homes[1:]:
        if _settings(folder, home) != (setup, search):
            raise InputError(f"{home}: its settings differ from those of {homes[0]}. Import each on its own.")
    reader = _Reader(setup)
    runs = list(map(reader.run, homes))
    search["population"] = search["population"] or next((len(own.rows) for own in runs[0].snapshots), None)
    if not search["population"]:
        raise InputError(
            f"{folder}: GLOBAL-initPop does not give the population's size, and there is no snapshot. "
            'Write it there, as "default 100".'
        )
    results = write_imported(out, "MABE", folder.resolve().name, setup, search, runs)
    return Imported(results, reader.genomes, reader.checked, reader.agreeing)


def _settings(folder: Path, home: Path) -> tuple[Setup, dict[str, Any]]:
    if not (files := sorted(home.glob("*.cfg")) or sorted(folder.glob("*.cfg"))):
        raise InputError(
            f"{home}: it has no .cfg file, and a genome means nothing without the run's settings. "
            "Copy the settings files there."
        )
    settings = MabeSettings(files)
    return settings.setup(), settings.search()


class _Reader:
    def __init__(self, setup: Setup) -> None:
        self._brain, self._task = setup.brain, setup.task
        self.genomes = self.checked = self.agreeing = 0

    def run(self, home: Path) -> ForeignRun:
        figures = {"score": "correct", "gates": "markovBrainGates", "genome_length": "genomeLength"}
        recorded = _table(home / "LOD_data.csv", {"generation": "update", "id": "ID"}, figures).cast(
            {"genome_length": pl.Int64}
        )
        ancestors = self._measured(home / _LINE, recorded)
        last = ancestors.rows["generation"][-1]
        others = recorded.filter(pl.col("generation") < last).join(
            ancestors.rows, on="generation", how="anti"
        )
        lineage = pl.concat([ancestors.rows, others], how="diagonal_relaxed").sort("generation")

        means = {"mean_score": "correct_AVE", "genome_length": "genomeLength_AVE"}
        generations = (
            _table(home / "pop.csv", {"generation": "update"}, means)
            .join(
                _table(home / "max.csv", {"generation": "update"}, {"best_score": "correct"}),
                on="generation",
                how="full",
                coalesce=True,
            )
            .filter(pl.col("generation") <= last)
            .sort("generation")
        )
        names = (re.fullmatch(r"snapshot_organisms_(\d+)\.csv", file.name) for file in home.iterdir())
        snapshots = [
            self._measured(
                home / f"snapshot_organisms_{update}.csv",
                _table(home / f"snapshot_data_{update}.csv", {"id": "ID"}, {"score": "correct"}),
                update,
            )
            for update in sorted(int(name[1]) for name in names if name)
        ]
        return ForeignRun(ancestors, lineage, generations, snapshots)

    def _measured(self, file: Path, recorded: pl.DataFrame, generation: int | None = None) -> Measured:
        labels = {"id": "ID"} | ({"generation": "update"} if generation is None else {})
        rows = _table(file, {**labels, "length": _LENGTH, "sites": _SITES})
        rows = (
            rows.sort("generation")
            if generation is None
            else rows.with_columns(generation=pl.lit(generation, pl.Int64))
        )
        brain, task = self._brain, self._task
        agents = [Agent(brain, _genome(file, *row)) for row in rows["id", "length", "sites"].iter_rows()]
        genomes = Genomes.of([agent.genome for agent in agents])
        found = evaluate_all(agents, task, measures=MEASURES)
        del found["case_scores"]
        rows = rows.select("generation", "id").with_columns(**found, **describe(brain, task, genomes))
        chance = brain.decode(genomes, task.sensors, task.actions).chance
        self.genomes += len(rows)
        self._check(file, rows if chance is None else rows.filter(~chance), recorded)
        return Measured(rows, genomes)

    def _check(self, file: Path, rows: pl.DataFrame, recorded: pl.DataFrame) -> None:
        both = rows.join(
            recorded.select("id", theirs="score").drop_nulls().unique("id"), on="id", maintain_order="left"
        )
        wrong = both.filter((pl.col("score") - pl.col("theirs")).abs() > _TOLERANCE)
        # Our real numbers have half of MABE's digits, which now and then turns a case.
        if len(wrong) > (len(both) / 2 if self._brain.real else 0):
            raise InputError(
                f"{file}: organism {wrong['id'][0]} scores {wrong['score'][0]:.6f} under these settings, but "
                f"MABE recorded {wrong['theirs'][0]:.6f}. Put any setting that was given with -p into the "
                ".cfg files. For a MABE from before October 2020, set BRAIN_MARKOV-recurrentOutput = 1."
            )
        self.checked, self.agreeing = self.checked + len(both), self.agreeing + len(both) - len(wrong)


def _table(file: Path, labels: Mapping[str, str], figures: Mapping[str, str] | None = None) -> pl.DataFrame:
    """MABE's columns under our names. Figures may be absent, and so may a file that gives figures."""
    names = {**labels, **(figures or {})}
    schema = {
        name: pl.Float64
        if "score" in name or name == "genome_length"
        else pl.String
        if name == "sites"
        else pl.Int64
        for name in names
    }
    if figures and not file.exists():
        return pl.DataFrame(schema=schema)
    header = find_header(file, list(names.values()))
    present = [name for name in names if name in labels or header.positions(names[name])]
    positions = [header.select([names[name]])[0] for name in present]
    table = pl.DataFrame(dict(zip(present, read_columns(header, positions), strict=True)))
    try:
        return table.select(
            pl.col(name).cast(schema[name]) if name in present else pl.lit(None, schema[name]).alias(name)
            for name in names
        )
    except pl.exceptions.InvalidOperationError:
        raise InputError(
            f"{file}: it has words where MABE writes numbers. Give the file as MABE wrote it."
        ) from None


def _genome(file: Path, organism: int, length: int, text: str) -> Any:
    sites = pl.Series(text.strip("[]").split(",")).cast(pl.UInt8, strict=False)
    if len(sites) != length or sites.has_nulls():
        raise InputError(
            f"{file}: the genome of organism {organism} is not {length} bytes. It may have been cut short, "
            "as by a spreadsheet. Give the file as MABE wrote it."
        )
    return np.array(sites)
