"""The settings and the columns, described from their definitions."""

import inspect
from collections.abc import Iterator, Mapping

from pydantic.fields import FieldInfo

from animat.evolution import FAMILIES, Setup
from animat.experiments._columns import COLUMNS
from animat.experiments._report_settings import Report
from animat.settings import Component, Settings, as_toml, choices

_INTRODUCTION = """\
# Settings

`animat settings` prints this page. Any setting outside `[report]` can also be given in `[conditions.NAME]`,
or as a list of values in `[sweep]`. In Python, the tables are the classes of `animat.tasks`, `animat.brains`,
`animat.genomes`, `animat.problems` and `animat.search`. A `kind` may also name [your own](own-code.md).
"""
_BOUNDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}


def settings_reference() -> str:
    """Every setting with its default and its meaning, as Markdown."""
    return "\n".join([_INTRODUCTION, *_section(Setup, ""), *_section(Report, "report")])


def columns_reference() -> str:
    """Every column of every table, as Markdown."""
    lines = []
    for table, columns in COLUMNS.items():
        lines += [f"### `{table}`", "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{name}` | {column.meaning} |" for name, column in columns.items()]
        lines.append("")
    return "\n".join(lines)


def _section(model: type[Settings], table: str) -> Iterator[str]:
    title = f"`[{table}]`" if table else "Top level"
    yield from _table(title, model.__doc__, model, model.model_fields)
    for name, field in model.model_fields.items():
        if name in FAMILIES and not table:
            yield from _family(name, FAMILIES[name].kinds)
        elif inner := _inner(field):
            yield from _section(inner, f"{table}.{name}".lstrip("."))


def _family(table: str, kinds: Mapping[str, type[Component]]) -> Iterator[str]:
    """What all kinds have comes first, and once."""
    default = next(iter(kinds.values()))
    shared = {
        name: field
        for name, field in default.model_fields.items()
        if all(
            name in kind.model_fields and kind.model_fields[name].description == field.description
            for kind in kinds.values()
        )
    }
    words = ", ".join(f'`"{word}"`' for word in kinds)
    shared.pop("kind", None)
    yield from _table(f"`[{table}]`", f"`kind` is one of {words}; the first is the default.", default, shared)
    for word, kind in kinds.items():
        own = {name: field for name, field in kind.model_fields.items() if name not in (*shared, "kind")}
        yield from _table(f'`kind = "{word}"`', kind.__doc__, kind, own, level="###")
    for name, field in shared.items():
        if inner := _inner(field):
            yield from _section(inner, f"{table}.{name}")


def _inner(field: FieldInfo) -> type[Settings] | None:
    kind = field.annotation
    return kind if isinstance(kind, type) and issubclass(kind, Settings) else None


def _table(
    title: str, text: str | None, model: type[Settings], fields: Mapping[str, FieldInfo], level: str = "##"
) -> Iterator[str]:
    defaults = model().model_dump(mode="json")
    yield from (f"{level} {title}", "", inspect.cleandoc(text or ""), "")
    if not (fields := {name: field for name, field in fields.items() if not _inner(field)}):
        return
    yield from ("| Setting | Default | Values | Meaning |", "|---|---|---|---|")
    for name, field in fields.items():
        bounds = [
            f"{word} {getattr(rule, bound):,}"
            for rule in field.metadata
            for bound, word in _BOUNDS.items()
            if hasattr(rule, bound)
        ]
        values = ", ".join(f'`"{word}"`' for word in choices(field.annotation)) or ", ".join(bounds)
        default = "" if defaults[name] in (None, []) else f"`{as_toml(defaults[name])}`"
        yield f"| `{name}` | {default} | {values} | {field.description or ''} |"
    yield ""
