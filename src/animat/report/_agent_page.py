"""The page of one agent, in a file or in a notebook."""

import html
from pathlib import Path
from typing import Any

import jinja2

from animat.experiments import explaining_errors


def render(**values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("animat.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("agent.html").render(values)


def framed(page: str) -> str:
    """A page inside a notebook's, with its styles and its script kept to itself."""
    style = "width: 100%; height: 50rem; border: 0"
    return f'<div><iframe srcdoc="{html.escape(page)}" style="{style}"></iframe></div>'


def write_page(path: str | Path, page: str) -> Path:
    path = Path(path).expanduser()
    with explaining_errors(path):
        path.write_text(page, encoding="utf-8")
    return path
