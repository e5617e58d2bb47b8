"""One figure of an agent, and the look that they share."""

import io
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import polars as pl
from matplotlib.figure import Figure

from animat.errors import InputError
from animat.experiments import explaining_errors
from animat.report._figures import COLOURS, paper_style

STRONG, WARM, FAINT = *COLOURS[:2], "#b4b4b4"

NODE_COLOURS = {"S": "#f5d08a", "A": "#9fdcc8", "H": "#b5d7f0"}
"""By the first letter of a node's name."""

# Without dates, the same figure is the same file.
_FORMATS = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@dataclass(frozen=True, eq=False)
class Picture:
    """A Matplotlib `figure`, with the `table` that it shows. It displays in a notebook."""

    caption: str
    figure: Figure = field(repr=False)
    table: pl.DataFrame = field(repr=False)

    def save(self, path: str | Path) -> Path:
        """Write an SVG, PDF or PNG file, by the path's ending."""
        path = Path(path).expanduser()
        if (ending := path.suffix.lower()[1:]) not in _FORMATS:
            raise InputError(f"{path}: the ending names no format. End the name with .svg, .pdf or .png.")
        with explaining_errors(path):
            self._write(path, ending)
        return path

    def _repr_svg_(self) -> str:
        svg = io.BytesIO()
        self._write(svg, "svg")
        return svg.getvalue().decode()

    def _write(self, target: Path | IO[bytes], ending: str) -> None:
        with paper_style():
            self.figure.savefig(target, format=ending, dpi=300, metadata=_FORMATS[ending])


def new_figure(width: float, height: float, title: str, note: str = "") -> Figure:
    """A figure with this much room, in inches, between its title and a note on how to read it."""
    note = textwrap.fill(note, int(19.5 * width))
    figure = Figure(figsize=(width, height + 0.3 + 0.12 * len(note.splitlines())), layout="constrained")
    figure.suptitle(title, fontsize=9, fontweight="bold")
    if note:
        figure.supxlabel(note, fontsize=6.5, color="0.3")
    return figure


def clipped(text: str, width: int = 24) -> str:
    """A user's name, short enough to leave room for the figure."""
    return text if len(text) <= width else f"{text[: width - 1]}…"


def spaced_ticks(names: Sequence[str], most: int) -> tuple[range, Sequence[str]]:
    """The places and the labels of every name, or every second, and so on."""
    every = -(-len(names) // most)
    return range(0, len(names), every), names[::every]
