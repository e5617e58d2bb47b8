"""Write api.md from the signatures and docstrings of the public names: `python docs/api.py`."""

import functools
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import animat
from animat import errors
from animat.settings import Settings

INTRODUCTION = """\
# Python API

These are the public names. Whatever else can be imported serves the [layers](architecture.md) of `animat`,
and may change. `python docs/api.py` writes this page from the code.

A class of settings takes the [settings](settings.md) of its table as keywords. Signatures omit the types.
"""

PACKAGES = (
    *("analysis", "inspection", "interop", "report", "tasks", "brains", "genomes", "search", "problems"),
    *("ecology", "measures", "experiments"),
)

# Of a class of settings no member is public, and of any other class every one, but for these.
MEMBERS = {
    "CTRNN": "circuit genome_of",
    "NumpyBrain": "shapes step",
    "NumpyTask": "begin sense truth act report",
}
HIDDEN_MEMBERS = {"Results": "stored cell", "Agent": "on", "World": "save restore"}

# Users are given these, and never make them.
GIVEN = {"animat.tasks": "World", "animat.report": "Animation Picture Portrait"}

_LISTS = {"Args:": "Arguments:", "Attributes:": "Attributes:", "Raises:": "Raises:"}


def public_names() -> dict[ModuleType, list[str]]:
    """Those in each `__all__`, but for constants."""
    names = {
        module: [name for name in module.__all__ if callable(getattr(module, name))]
        for module in (animat, *(getattr(animat, name) for name in PACKAGES))
    }
    names[errors] = [
        name
        for name, value in vars(errors).items()
        if inspect.isclass(value) and issubclass(value, errors.AnimatError) and name not in names[animat]
    ]
    return names


def page() -> str:
    blocks = [INTRODUCTION.strip()]
    for module, names in public_names().items():
        blocks += [f"## `{module.__name__}`", _paragraphs(module)[0]]
        values = {name: getattr(module, name) for name in names}
        brief = [name for name, value in values.items() if _is_brief(value)]
        if brief:
            rows = [_row(name, values[name]) for name in brief]
            blocks.append("\n".join(["| Class | Meaning |", "|---|---|", *rows]))
        for name, value in values.items():
            if name not in brief or name in MEMBERS:
                blocks += _entry(name, value, module)
    return "\n\n".join(blocks) + "\n"


def _is_brief(value: Any) -> bool:
    """Errors, and settings that their own page has in full."""
    return inspect.isclass(value) and issubclass(value, Settings | Exception) and not _stands_alone(value)


def _stands_alone(value: type) -> bool:
    return value is animat.Slurm or inspect.isabstract(value)


def _row(name: str, value: type) -> str:
    kind = getattr(value, "model_fields", {}).get("kind")
    return f"| `{name}` | " + (f'`kind = "{kind.default}"`. ' if kind else "") + f"{_paragraphs(value)[0]} |"


def _entry(name: str, value: Any, module: ModuleType) -> Iterator[str]:
    yield f"### `{name}`"
    if not _is_brief(value):
        if fields := _fields(value):
            yield "Fields: " + ", ".join(f"`{field}`" for field in fields) + "."
        elif value is animat.Slurm:
            yield f"`animat.Slurm(*, {', '.join(value.model_fields)})`, as in [clusters](clusters.md#slurm)."
        elif name not in GIVEN.get(module.__name__, "").split() and not inspect.isabstract(value):
            yield f"`{module.__name__}.{name}({_parameters(value)})`"
        yield from _paragraphs(value)
    if members := [_member(member, value) for member in _members(name, value)]:
        yield from ("Members:", "\n".join(members))


def _fields(value: Any) -> list[str]:
    """Of a record that users are given."""
    return list(getattr(value, "_fields", getattr(value, "__dataclass_fields__", ())))


def _members(name: str, value: Any) -> list[str]:
    if not inspect.isclass(value) or issubclass(value, Settings):
        return MEMBERS.get(name, "").split()
    hidden = HIDDEN_MEMBERS.get(name, "").split() + _fields(value)
    return [member for member in vars(value) if not member.startswith("_") and member not in hidden]


def _member(name: str, owner: type) -> str:
    value = getattr(owner, name)
    call = "" if isinstance(value, property | functools.cached_property) else f"({_parameters(value)})"
    first, *others = _paragraphs(value) or [""]
    text = "\n\n".join([f"`{name}{call}`" + f": {first}" * bool(first), *others])
    return "- " + re.sub(r"\n(?=.)", "\n  ", text)


def _parameters(value: Any) -> str:
    signature = inspect.signature(value)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(parameters))[1:-1]


def _paragraphs(value: Any) -> list[str]:
    """A docstring as Markdown, with a list for each section such as `Args`."""
    paragraphs = []
    for paragraph in filter(None, inspect.cleandoc(value.__doc__ or "").split("\n\n")):
        title, _, body = paragraph.partition("\n")
        if title == "Returns:":
            paragraphs += [title, textwrap.dedent(body)]
        elif title in _LISTS:
            items = (" ".join(item.split()) for item in re.split(r"\n(?= {4}\S)", body))
            paragraphs += [_LISTS[title], "\n".join(re.sub(r"^(.+?):", r"- `\1`:", item) for item in items)]
        else:
            paragraphs.append(textwrap.dedent(paragraph))
    return paragraphs


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
