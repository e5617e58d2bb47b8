"""Reading the data back out of a report's figures."""

import html
import re
from unittest import mock

import numpy as np
from matplotlib.colors import to_hex

import animat
from animat.report._figures import Drawing
from animat.report._study import _page


def report_of(results, files=False):
    """The page, and each Matplotlib figure with its caption, by name. Making the `files` is the slow part."""
    figures, render = [], _page.render

    def keep(figure):
        figures.append(figure)
        return render(figure) if files else Drawing(b"", mock.Mock(), wide=False)

    with mock.patch.object(_page, "render", keep):
        page = animat.report.write(results, workers=1).read_text(encoding="utf-8")
    captions = re.findall(r'<figcaption>(.*?)\s*<a href="figures/([\w-]+)\.svg"', page, re.DOTALL)
    named = {
        name: (figure, html.unescape(text)) for figure, (text, name) in zip(figures, captions, strict=True)
    }
    return html.unescape(page), named


def panels(figure):
    """By title, without colour bars."""
    return {panel.get_title(): panel for panel in figure.axes if panel.get_label() != "<colorbar>"}


def legend(figure):
    (key,) = figure.legends
    return dict(zip((text.get_text() for text in key.texts), key.legend_handles, strict=True))


def lines(panel):
    """The points of each line, under the name that the legend gives its look."""

    def look(line):
        return to_hex(line.get_color()), line.get_linestyle()

    names = {look(handle): name for name, handle in legend(panel.figure).items()}
    return {names[look(line)]: line.get_xydata() for line in panel.lines}


def areas(panel):
    """Each collection of dots or filled band, with the name that the legend gives its colour."""
    names = {to_hex(handle.get_color()): name for name, handle in legend(panel.figure).items()}
    return [(names[to_hex(own.get_facecolor()[0])], own) for own in panel.collections]


def ticks(panel):
    return [label.get_text() for label in panel.get_xticklabels()]


def assert_close(drawn, expected):
    np.testing.assert_allclose(np.asarray(drawn, float), np.asarray(expected, float), atol=1e-9)
