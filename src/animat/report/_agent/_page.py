"""The page of one agent, in a file or in a notebook."""

import html
from pathlib import Path
from typing import Any

from animat.experiments import explaining_errors
from animat.report._templates import template


def render(**values: Any) -> str:
    return template("_agent", "agent.html").render(values)


def framed(page: str) -> str:
    """A page inside a notebook's, with its styles and its script kept to itself."""
    style = "width: 100%; height: 50rem; border: 0"
    return f'<div><iframe srcdoc="{html.escape(page)}" style="{style}"></iframe></div>'


def write_page(path: str | Path, page: str) -> Path:
    path = Path(path).expanduser()
    with explaining_errors(path):
        path.write_text(page, encoding="utf-8")
    return path
