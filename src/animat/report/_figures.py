"""What all figures share: a journal's sizes, one style, and the forms that they are saved in."""

import io
import textwrap
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from animat.workers import Processes, Workers, count_workers

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "animat",
    "text.parse_math": False,  # A dollar sign in a user's name is a dollar sign.
}

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"

ONE_COLUMN, TWO_COLUMNS = 3.4, 7.0


_LABELS = {
    "score": "Score",
    "best_score": "Best score",
    "final_best_score": "Best score at the end",
    "mean_score": "Mean score",
    "sd_score": "SD of the scores",
    "genome_length": "Genome length (sites)",
    "distinct_networks": "Distinct networks",
    "population": "Population",
    "gates": "Gates",
    "squared_error": "Mean squared error",
    "cpu_seconds": "CPU time (s)",
}


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    figure: Figure
    wide: bool


def paper_style() -> Any:
    """The context to draw in. It leaves the user's own Matplotlib settings as they were."""
    return matplotlib.style.context(["default", _STYLE])


def wrapped(text: str, width: int = 34) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def render(figure: Figure) -> Drawing:
    figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
    figure.set_layout_engine(None)  # Laying out is slow, and once is enough.
    return Drawing(svg.getvalue(), figure, wide=figure.get_figwidth() > ONE_COLUMN)


@contextmanager
def pdf_writer(workers: int | None) -> Iterator[Callable[[Figure, Path], None]]:
    """Embedding fonts takes as long as all else, so another process writes these while this one draws."""
    with Processes(1) if count_workers(workers) > 1 else nullcontext() as executor:
        helper = Workers(executor, 1)
        jobs: list[Future[Any]] = [helper.submit(wrapped, "")]  # So that it is ready by the first figure.
        yield lambda figure, path: jobs.append(helper.submit(_write_pdf, figure, path.absolute()))
        for job in jobs:
            job.result()


def _write_pdf(figure: Figure, path: Path) -> None:
    with paper_style():
        figure.savefig(path, format="pdf", metadata={"CreationDate": None})


def label_of(column: str) -> str:
    """For an axis. A user's own measure keeps its name."""
    from animat.measures import CATALOGUE  # Only now, as the process that writes PDF needs no Numba.

    in_bits = column in CATALOGUE and CATALOGUE[column].source not in ("links", "lengths")
    return _LABELS.get(column, column + " (bits)" * in_bits)
