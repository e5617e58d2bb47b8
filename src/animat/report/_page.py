"""Putting the report together."""

import base64
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import polars as pl

from animat import analysis
from animat.errors import FolderError
from animat.experiments import Results, explaining_errors, load
from animat.report import _findings
from animat.report._figures import Artist, Drawing, paper_style
from animat.settings import as_text, as_toml


class _Plot(NamedTuple):
    column: str
    label: str
    caption: str
    floor: str = ""


class _Comparison(NamedTuple):
    measure: str
    axes: list[str]
    table: pl.DataFrame


_ALONG_THE_LINE = (
    _Plot("score", "Score", "Score along the line of descent."),
    _Plot(
        "R",
        "R (bits)",
        "R along the line of descent. Dotted: what the same memory scores by chance.",
        "R_floor",
    ),
    _Plot("Sn", "Sn (bits)", "Smearedness of nodes: how far single nodes mix concepts."),
    _Plot("Sc", "Sc (bits)", "Smearedness of concepts: how far single concepts spread over nodes."),
)
_OF_THE_POPULATION = (
    _Plot("best_score", "Best score", "The best score in the population."),
    _Plot("mean_score", "Mean score", "The population's mean score."),
    _Plot("genome_length", "Genome length (sites)", "The mean length of the genomes."),
    _Plot("distinct_networks", "Distinct networks", "How many different networks the population holds."),
)
_COMPARED = _Plot("score", "Score", "Final scores."), _Plot("R", "R (bits)", "Final R.")


def write(results: Results | str | Path, *, baseline: str | None = None) -> Path:
    """Write `report.html` and `figures/` into a results folder, and return the page's path.

    Args:
        baseline: The condition that the others are compared with; by default `control`, or else the first.
    """
    results = results if isinstance(results, Results) else load(results)
    plan, baseline = results.plan, analysis.choose_baseline(results, baseline)
    if results.runs.is_empty():
        raise FolderError(f"{results.path}: no run is finished yet. Run the experiment again to resume it.")
    comparisons = [_compare(results, baseline, plot.column) for plot in _with_values(results, _COMPARED)]
    tested = [_compare(results, baseline, "score", test) for test in list(plan.tests)[1:]]
    expected = sum(len(cell.tests) * cell.replicates for cell in plan.cells)
    shared, varying = plan.split_settings()
    with explaining_errors(results.path), paper_style():
        (results.path / "figures").mkdir(exist_ok=True)
        page = _template().render(
            plan=plan,
            results=results,
            baseline=baseline,
            findings=[
                sentence
                for compared in (*comparisons, *tested)
                for sentence in _findings.findings(compared.table, compared.measure, baseline, compared.axes)
            ],
            summary=analysis.summarise(results).to_dicts(),
            comparisons=[compared for compared in comparisons if len(compared.table)],
            tested=tested,
            test_summary=analysis.summarise_tests(results).to_dicts() if tested else [],
            tests_missing=expected > len(results.tests) - len(results.runs),
            figures=_draw(results, baseline, comparisons),
            shared=shared,
            varying=varying,
        )
        (results.path / "report.html").write_text(page, encoding="utf-8")
    return results.path / "report.html"


def _compare(results: Results, baseline: str, column: str, test: str | None = None) -> _Comparison:
    axes = [*results.plan.axes, *results.plan.tests.get(test or "", ())]
    measure = f"{column} in the test “{test}”" if test else column
    return _Comparison(measure, axes, analysis.compare(results, column, baseline, test=test))


def _with_values(results: Results, plots: Sequence[_Plot]) -> list[_Plot]:
    """A task without concepts has no R to draw."""
    return [plot for plot in plots if results.runs[plot.column].count()]


def _draw(results: Results, baseline: str, comparisons: list[_Comparison]) -> dict[str, list[dict[str, Any]]]:
    """Draw and save the figures of each section."""
    plan = results.plan
    points = list(dict.fromkeys(row[1:] for row in results.runs[["condition", *plan.axes]].iter_rows()))
    artist = Artist([baseline, *(name for name in plan.conditions if name != baseline)], plan.axes, points)
    sections: dict[str, list[dict[str, Any]]] = {
        "lineage": [],
        "population": [],
        "final": [],
        "difference": [],
        "test": [],
    }

    def save(section: str, plot: _Plot, drawings: Iterator[Drawing], caption: str = "") -> None:
        for page, drawing in enumerate(drawings, start=1):
            name = f"{section}-{plot.column.replace('_', '-')}" + f"-{page}" * (page > 1)
            (results.path / "figures" / f"{name}.svg").write_bytes(drawing.svg)
            (results.path / "figures" / f"{name}.pdf").write_bytes(drawing.pdf)
            data = base64.b64encode(drawing.svg).decode()
            sections[section].append(
                {"name": name, "caption": caption or plot.caption, "data": data, "wide": drawing.wide}
            )

    lineage = analysis.curves(results, "lineage", [*(plot.column for plot in _ALONG_THE_LINE), "R_floor"])
    for plot in _with_values(results, _ALONG_THE_LINE):
        save("lineage", plot, artist.curves(lineage, plot.column, plot.label, plot.floor))
    population = analysis.curves(results, "generations", [plot.column for plot in _OF_THE_POPULATION])
    for plot in _OF_THE_POPULATION:
        save("population", plot, artist.curves(population, plot.column, plot.label))
    for plot, compared in zip(_with_values(results, _COMPARED), comparisons, strict=True):
        save("final", plot, artist.distributions(results.runs, plot.column, plot.label))
        drawings = artist.differences(compared.table, f"{plot.label}, less that of {baseline}")
        save("difference", plot, drawings, f"Differences in mean {plot.column}.")
    means = analysis.summarise_tests(results)
    for number, (test, axes) in enumerate(list(plan.tests.items())[1:], start=1):
        plot = _Plot(
            f"{number}-{re.sub('[^a-z0-9]+', '-', test.lower())[:40]}".rstrip("-"),
            "Score",
            f"Scores in the test “{test}”.",
        )
        if axes:
            save("test", plot, artist.curves(means.filter(test=test), "score", plot.label, along=axes[0]))
        else:
            save("test", plot, artist.distributions(results.tests.filter(test=test), "score", plot.label))
    return sections


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("animat.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "text": as_text,
        "toml": as_toml,
        "count": "{:,}".format,
        "with_error": analysis.mean_text,
        "signed": _findings.signed,
        "interval": _findings.interval_text,
        "p": _findings.p_text,
        "verdict": _findings.verdict_text,
    }
    return environment.get_template("page.html")
