"""The base of every group of settings. Files, the Python API and the reference all come from these."""

import json
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import ErrorDetails

from animat.errors import SettingsError, suggest

T = TypeVar("T")


def _listed(value: Any) -> tuple[Any, ...]:
    is_one = isinstance(value, str | Mapping) or not hasattr(value, "__iter__")
    return (value,) if is_one else tuple(value)


OneOrMore = Annotated[
    tuple[T, ...],
    BeforeValidator(_listed),
    PlainSerializer(lambda values: values[0] if len(values) == 1 else list(values)),
]
"""A list that may be written as its only item."""


class Settings(BaseModel):
    """A frozen group of settings. A bad one raises `SettingsError`."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise _explain(type(self), error.errors()[0]) from None

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        annotation = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, list | tuple):
            return [_read_item(item, annotation) for item in value]
        return _read_item(value, annotation)


class Component(Settings):
    """One of a family of interchangeable parts, chosen by its `kind`."""

    kind: str


C = TypeVar("C", bound=Component)


def chosen_from(kinds: Mapping[str, type[C]]) -> Callable[[Any], Any]:
    """A validator that builds the component that a table names; the first of `kinds` is the default."""

    def build(table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        given = str(table.get("kind", next(iter(kinds))))
        if (kind := _match(given, list(kinds))) is None:
            raise SettingsError(("kind",), f"{as_toml(given)} is not known. {suggest(given, kinds)}")
        return kinds[kind](**{**table, "kind": kind})

    return build


def as_toml(value: Any) -> str:
    """A value as a user would type it."""
    return json.dumps(value, ensure_ascii=False, default=str)


def as_text(value: Any) -> str:
    """A value for a label: as it would be typed, but words without their quotes."""
    return value if isinstance(value, str) else "" if value is None else as_toml(value)


def choices(annotation: Any) -> list[str]:
    """The words that a setting of this type accepts."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [word for inner in get_args(annotation) for word in choices(inner)]


def _match(word: str, valid: list[str]) -> str | None:
    def plain(text: str) -> str:
        return text.strip().lower().replace("_", "-").replace(" ", "-")

    return next((option for option in valid if plain(option) == plain(word)), None)


def _read_item(item: Any, annotation: Any) -> Any:
    # pydantic would take true for 1.
    if isinstance(item, bool) and annotation is not bool:
        raise ValueError(f"{as_toml(item)} does not fit here. {_expected(annotation)}")
    if isinstance(item, str):
        return _match(item, choices(annotation)) or item
    return item


def _expected(annotation: Any) -> str:
    if words := choices(annotation):
        return suggest("", words)
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        return "Write a table of settings."
    return "Write text in quotes." if annotation is str else "Write a number."


def _explain(model: type[Settings], error: ErrorDetails) -> SettingsError:
    key = tuple(part for part in error["loc"] if isinstance(part, str))
    cause = error.get("ctx", {}).get("error")
    given = as_toml(error["input"])
    if isinstance(cause, SettingsError):
        return SettingsError(key + cause.key, cause.problem, cause.source)
    match error["type"]:
        case "value_error":
            problem = str(cause)
        case "extra_forbidden":
            problem = f"there is no such setting. {suggest(key[-1], model.model_fields)}"
        case "literal_error":
            valid = choices(model.model_fields[key[0]].annotation)
            problem = f"{given} is not known. {suggest(str(error['input']), valid)}"
        case "model_type" | "dict_type":
            problem = f"{given} does not fit here. Write a table of settings, as in [{key[-1]}]."
        case "too_short":
            problem = "the list is empty. Give at least one value."
        case "int_parsing" | "int_type" | "int_from_float":
            problem = f"{given} is not a whole number. Write one, without quotes."
        case "float_parsing" | "float_type" | "finite_number":
            problem = f"{given} is not a number. Write one with a decimal point, without quotes."
        case "bool_parsing" | "bool_type":
            problem = f"{given} does not fit here. Write true or false."
        case _:
            problem = f"{given} does not fit here. {error['msg'].replace('Input', 'It', 1)}."
    return SettingsError(key, problem)
