"""Putting the report together."""

import base64
from collections.abc import Iterator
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
    comparisons = {plot.column: analysis.compare(results, plot.column, baseline) for plot in _COMPARED}
    shared, varying = plan.split_settings()
    with explaining_errors(results.path), paper_style():
        (results.path / "figures").mkdir(exist_ok=True)
        page = _template().render(
            plan=plan,
            results=results,
            baseline=baseline,
            findings=[
                sentence
                for measure, table in comparisons.items()
                for sentence in _findings.findings(table, measure, baseline, plan.axes)
            ],
            summary=analysis.summarise(results).to_dicts(),
            comparisons={measure: table.to_dicts() for measure, table in comparisons.items() if len(table)},
            figures=_draw(results, baseline, comparisons),
            shared=shared,
            varying=varying,
        )
        (results.path / "report.html").write_text(page, encoding="utf-8")
    return results.path / "report.html"


def _draw(
    results: Results, baseline: str, comparisons: dict[str, pl.DataFrame]
) -> dict[str, list[dict[str, Any]]]:
    """Draw and save the figures of each section."""
    plan = results.plan
    points = list(dict.fromkeys(row[1:] for row in results.runs[["condition", *plan.axes]].iter_rows()))
    artist = Artist([baseline, *(name for name in plan.conditions if name != baseline)], plan.axes, points)
    sections: dict[str, list[dict[str, Any]]] = {
        "lineage": [],
        "population": [],
        "final": [],
        "difference": [],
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
    for plot in _ALONG_THE_LINE:
        save("lineage", plot, artist.curves(lineage, plot.column, plot.label, plot.floor))
    population = analysis.curves(results, "generations", [plot.column for plot in _OF_THE_POPULATION])
    for plot in _OF_THE_POPULATION:
        save("population", plot, artist.curves(population, plot.column, plot.label))
    for plot in _COMPARED:
        save("final", plot, artist.distributions(results.runs, plot.column, plot.label))
        drawings = artist.differences(comparisons[plot.column], f"{plot.label}, less that of {baseline}")
        save("difference", plot, drawings, f"Differences in mean {plot.column}.")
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
