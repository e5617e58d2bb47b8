"""Putting the report together."""

import base64
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from animat import analysis
from animat.errors import FolderError
from animat.experiments import Results, explaining_errors, load
from animat.report._figures import paper_style, pdf_writer, render
from animat.report._study import _findings
from animat.report._study._ecology import EcologySections
from animat.report._study._exhibits import Exhibit
from animat.report._study._heat_map import MAP_NOTE
from animat.report._study._parts import Plate
from animat.report._study._sections import Sections
from animat.report._templates import template
from animat.settings import as_text, as_toml

_FILTERS: dict[str, Any] = {
    "text": as_text,
    "toml": as_toml,
    "count": "{:,}".format,
    "with_error": analysis.mean_text,
    "signed": _findings.signed,
    "interval": _findings.interval_text,
    "p": _findings.p_text,
    "reached": _findings.reached_text,
    "verdict": _findings.verdict_text,
}


def write(results: Results | str | Path, *, baseline: str | None = None, workers: int | None = None) -> Path:
    """Write `report.html` and `figures/` into a results folder, and return the page's path.

    Args:
        baseline: The condition that the others are compared with; by default that of `[report]`.
        workers: With 1, the PDF files are written in this process, and not in a second one.
    """
    results = results if isinstance(results, Results) else load(results)
    plan, baseline = results.plan, analysis.choose_baseline(results, baseline)
    if results.runs.is_empty():
        raise FolderError(f"{results.path}: no run is finished yet. Run the experiment again to resume it.")
    shared, varying = plan.split_settings()
    with explaining_errors(results.path), paper_style(), pdf_writer(workers) as write_pdf:
        sections = (EcologySections if plan.subject == "ecology" else Sections)(results, baseline)
        (folder := results.path / "figures").mkdir(exist_ok=True)
        save = functools.partial(_saved, folder, write_pdf, Counter())
        # Those that were asked for by name come first.
        asked = sorted(plan.report.figures, key=lambda figure: figure.name not in plan.report.only)
        exhibits = [(own := Exhibit(results, figure, baseline), save(own.draw())) for figure in asked]
        figures: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for plate in sections.draw():
            figures[plate.name.partition("-")[0]] += save(plate)
        page = template("_study", "page.html", **_FILTERS).render(
            plan=plan,
            results=results,
            baseline=baseline,
            findings=sections.findings(),
            sections=sections,
            exhibits=exhibits,
            figures=figures,
            shared=shared,
            map_note=MAP_NOTE,
            varying=varying,
        )
        (results.path / "report.html").write_text(page, encoding="utf-8")
    return results.path / "report.html"


def _saved(
    folder: Path, write_pdf: Callable[..., None], names: Counter[str], plate: Plate
) -> list[dict[str, Any]]:
    """Write a figure's files, and give what the page needs of each. `names` counts those written so far."""
    stem, saved = re.sub("[^A-Za-z0-9]+", "-", plate.name)[:60].strip("-") or "figure", []
    for drawing in map(render, plate.drawings):
        names[stem.lower()] += 1
        name = stem + f"-{names[stem.lower()]}" * (names[stem.lower()] > 1)
        (folder / f"{name}.svg").write_bytes(drawing.svg)
        write_pdf(drawing.figure, folder / f"{name}.pdf")
        data = base64.b64encode(drawing.svg).decode()
        saved.append({"name": name, "caption": plate.caption, "data": data, "wide": drawing.wide})
    return saved
