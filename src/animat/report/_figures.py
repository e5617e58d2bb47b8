"""What all figures share: a journal's sizes, one style, and the forms that they are saved in."""

import io
import textwrap
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from animat.measures import CATALOGUE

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
    pdf: bytes
    wide: bool


def paper_style() -> Any:
    """The context to draw in. It leaves the user's own Matplotlib settings as they were."""
    return matplotlib.style.context(["default", _STYLE])


def wrapped(text: str, width: int = 34) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def render(figure: Figure) -> Drawing:
    svg, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    figure.set_layout_engine(None)  # Laying out is the slow part, and once is enough.
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return Drawing(svg.getvalue(), pdf.getvalue(), wide=figure.get_figwidth() > ONE_COLUMN)


def label_of(column: str) -> str:
    """For an axis. A user's own measure keeps its name."""
    in_bits = column in CATALOGUE and CATALOGUE[column].source not in ("links", "lengths")
    return _LABELS.get(column, column + " (bits)" * in_bits)
