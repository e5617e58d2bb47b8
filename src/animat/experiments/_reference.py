"""The settings and the columns, described from their definitions."""

import inspect
from collections.abc import Iterator, Mapping

from animat import brains, search, tasks
from animat.evolution import Setup
from animat.experiments._columns import COLUMNS
from animat.settings import Settings, as_toml, choices

_FAMILIES: dict[str, Mapping[str, type[Settings]]] = {
    "task": tasks.KINDS,
    "brain": brains.KINDS,
    "search": search.KINDS,
}
_INTRODUCTION = """\
# Settings

`animat settings` prints this page. Any setting can also be given in `[conditions.NAME]`, or as a list of
values in `[sweep]`. In Python, the tables are the classes of `animat.tasks`, `animat.brains`,
`animat.genomes` and `animat.search`.
"""
_BOUNDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}


def settings_reference() -> str:
    """Every setting with its default and its meaning, as Markdown."""
    return "\n".join([_INTRODUCTION, *_section(Setup, "")])


def columns_reference() -> str:
    """Every column of every table, as Markdown."""
    lines = []
    for table, columns in COLUMNS.items():
        lines += [f"### `{table}`", "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{name}` | {column.meaning} |" for name, column in columns.items()]
        lines.append("")
    return "\n".join(lines)


def _section(model: type[Settings], table: str) -> Iterator[str]:
    defaults = model().model_dump(mode="json")
    title = f"`[{table}]`" if table else "Top level"
    yield from (f"## {title}", "", inspect.cleandoc(model.__doc__ or ""), "")
    yield from ("| Setting | Default | Values | Meaning |", "|---|---|---|---|")
    inner: list[tuple[type[Settings], str]] = []
    for name, field in model.model_fields.items():
        if name in _FAMILIES and not table:
            inner += [(kind, name) for kind in _FAMILIES[name].values()]
        elif isinstance(field.annotation, type) and issubclass(field.annotation, Settings):
            inner.append((field.annotation, f"{table}.{name}".lstrip(".")))
        else:
            bounds = [
                f"{word} {getattr(rule, bound):,}"
                for rule in field.metadata
                for bound, word in _BOUNDS.items()
                if hasattr(rule, bound)
            ]
            values = ", ".join(f'`"{word}"`' for word in choices(field.annotation)) or ", ".join(bounds)
            default = "" if defaults[name] is None else f"`{as_toml(defaults[name])}`"
            yield f"| `{name}` | {default} | {values} | {field.description or ''} |"
    yield ""
    for kind, name in inner:
        yield from _section(kind, name)
