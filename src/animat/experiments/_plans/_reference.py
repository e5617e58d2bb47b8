"""The settings and the columns, described from their definitions."""

import ast
import functools
import inspect
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from pydantic.fields import FieldInfo

from animat.evolution import SETUPS, Setup
from animat.experiments._plans._columns import COLUMNS, ECOLOGY_COLUMNS
from animat.experiments._plans._report_settings import Report
from animat.settings import Family, Settings, as_toml, choices

_INTRODUCTION = """\
# Settings

`animat settings` prints this page. Any setting outside `[report]` can also be given in `[conditions.NAME]`,
or as a list of values in `[sweep]`. In Python, the tables are the classes of `animat.tasks`, `animat.brains`,
`animat.genomes`, `animat.problems`, `animat.search` and `animat.ecology`. A
`kind` may also name [your own](own-code.md).
"""
_BOUNDS = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}


def settings_reference() -> str:
    """Every setting with its default and its meaning, as Markdown."""
    others = (line for subject in list(SETUPS)[1:] for line in _in_place_of_a_task(subject))
    return "\n".join([_INTRODUCTION, *_section(Setup, ""), *_section(Report, "report"), *others])


def columns_reference() -> str:
    """Every column of every table, as Markdown."""
    lines = []
    titled = {f"`{table}`": columns for table, columns in COLUMNS.items()}
    titled |= {f"`{table}` of an ecology": columns for table, columns in ECOLOGY_COLUMNS.items()}
    for title, columns in titled.items():
        lines += [f"### {title}", "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{name}` | {column.meaning} |" for name, column in columns.items()]
        lines.append("")
    return "\n".join(lines)


def _in_place_of_a_task(subject: str) -> Iterator[str]:
    """The tables that these runs do not share with those of a task."""
    for name, field in SETUPS[subject].model_fields.items():
        if (inner := _inner(field)) is not _inner(Setup.model_fields.get(name, FieldInfo())):
            note = f"{SETUPS[subject].__doc__} " * (name == subject)
            yield from (
                _family(name, inner, note) if isinstance(inner, Family) else _section(inner, name, note)
            )


def _section(model: type[Settings], table: str, note: str = "") -> Iterator[str]:
    title = f"`[{table}]`" if table else "Top level"
    yield from _table(title, note + inspect.cleandoc(model.__doc__ or ""), model, model.model_fields)
    yield from _inner_tables(table, [model])


def _family(table: str, family: Family[Any], note: str = "") -> Iterator[str]:
    """What all kinds have comes first. What some share is given for the first of them."""
    kinds = family.kinds
    default = next(iter(kinds.values()))
    shared = {
        name: field
        for name, field in default.model_fields.items()
        if all(
            name in kind.model_fields and _meaning(kind, name) == _meaning(default, name)
            for kind in kinds.values()
        )
    }
    words = ", ".join(f'`"{word}"`' for word in kinds)
    shared.pop("kind", None)
    yield from _table(
        f"`[{table}]`", f"{note}`kind` is one of {words}; the first is the default.", default, shared
    )
    for word, kind in kinds.items():
        parent = next((other for other, base in kinds.items() if base in kind.__bases__), None)
        inherited = kinds[parent].model_fields if parent else shared
        own = {name: field for name, field in kind.model_fields.items() if name not in (*inherited, "kind")}
        text = inspect.cleandoc(kind.__doc__ or "") + f' Its settings are those of `"{parent}"`.' * bool(
            parent
        )
        yield from _table(f'`kind = "{word}"`', text, kind, own, level="###")
    yield from _inner_tables(table, list(kinds.values()), kinds)


def _meaning(model: type[Settings], name: str) -> str:
    """The docstring under a setting, here or in a base. pydantic would read them all at every start-up."""
    bases = (_docstrings(base) for base in model.__mro__ if issubclass(base, Settings))
    return next((own[name] for own in bases if name in own), "")


@functools.cache
def _docstrings(model: type[Settings]) -> dict[str, str]:
    found, definition = {}, ast.parse(inspect.getsource(model)).body[0]
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found


def _inner_tables(
    table: str, models: list[type[Settings]], kinds: Mapping[str, Any] | None = None
) -> Iterator[str]:
    found = {
        (name, inner): None
        for model in models
        for name, field in model.model_fields.items()
        if (inner := _inner(field))
    }
    for name, inner in found:
        owners = [
            f'`"{word}"`'
            for word, kind in (kinds or {}).items()
            if name in kind.model_fields and _inner(kind.model_fields[name]) is inner
        ]
        note = f"For {', '.join(owners)}. " if kinds and len(owners) < len(kinds) else ""
        place = f"{table}.{name}".lstrip(".")
        yield from _family(place, inner, note) if isinstance(inner, Family) else _section(inner, place, note)


def _inner(field: FieldInfo) -> Any:
    """The family or the group of settings that a field holds, if any."""
    kind = field.annotation
    group = kind if isinstance(kind, type) and issubclass(kind, Settings) else None
    group = None if inspect.isabstract(group) else group  # Its kinds are described elsewhere.
    return next((rule for rule in field.metadata if isinstance(rule, Family)), group)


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
        yield f"| `{name}` | {default} | {values} | {_meaning(model, name)} |"
    yield ""
