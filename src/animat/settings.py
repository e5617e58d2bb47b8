"""The base of every group of settings. Files, the Python API and the reference all come from these."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args, get_origin

import numpy as np
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    ValidationInfo,
    field_serializer,
    field_validator,
)
from pydantic_core import ErrorDetails

from animat import own_code
from animat.errors import InputError, SettingsError, suggest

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
        names = {name.lower(): name for name in type(self).model_fields}
        spelled = {
            key if key in names.values() else names.get(key.lower(), key): settings[key] for key in settings
        }
        try:
            super().__init__(**spelled)
        except ValidationError as error:
            raise _explain(type(self), error.errors()[0]) from None

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        annotation = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, list | tuple) and annotation is not Any:
            return [_read_item(item, annotation) for item in value]
        return _read_item(value, annotation)


class Component(Settings):
    """One of a family of interchangeable parts, chosen by its `kind`."""

    # A class attribute without a type is a constant, not a setting.
    model_config = ConfigDict(
        ignored_types=(int, float, str, tuple, list, dict, range, type(None), np.ndarray)
    )

    kind: str = Field("", repr=False)

    @classmethod
    def __pydantic_init_subclass__(cls, **keywords: Any) -> None:
        if own_code.is_own(cls):
            cls.model_rebuild()  # Now, while the names in the user's file can be found.
            own_code.remember(cls)

    @field_serializer("kind")
    def _name_kind(self, kind: str) -> str:
        return own_code.name_of(type(self)) if own_code.is_own(type(self)) else kind


C = TypeVar("C", bound=Component)


@dataclass(frozen=True)
class Family(Generic[C]):
    """The kinds of one component. The first is the default; a user's own derives from `base`."""

    base: type[C]
    kinds: Mapping[str, type[C]]
    starting_point: str

    def find(self, kind: Any = None) -> type[C]:
        """The class for a word, a reference to a user's code, or a class."""
        if kind is None:
            return next(iter(self.kinds.values()))
        try:
            found = own_code.find(kind) if isinstance(kind, str) and own_code.is_reference(kind) else kind
        except InputError as error:
            raise SettingsError(("kind",), str(error)) from None
        if isinstance(found, type) and issubclass(found, self.base):
            if missing := ", ".join(sorted(found.__abstractmethods__)):
                raise SettingsError(("kind",), f"{found.__name__} lacks {missing}. Define that in the class.")
            return found
        if callable(found):
            problem = f"{own_code.name_of(found)} is no {self.base.__name__.lower()}."
            raise SettingsError(("kind",), f"{problem} Make it a subclass of {self.starting_point}.")
        if (word := _match(str(kind), list(self.kinds))) is None:
            raise SettingsError(("kind",), f"{as_toml(kind)} is not known. {suggest(str(kind), self.kinds)}")
        return self.kinds[word]

    def build(self, table: Any) -> Any:
        """The component that a table describes."""
        if not isinstance(table, Mapping):
            return table
        return self.find(table.get("kind"))(**{name: table[name] for name in table if name != "kind"})


def word_or_function(*words: str) -> Any:
    """The rules for a setting that is a user's function, a reference to one, or one of these words.

    Without words, any text that is no reference stands for itself.
    """

    def read(value: Any) -> Any:
        if isinstance(value, str) and own_code.is_reference(value):
            value = own_code.find(value)
        elif isinstance(value, str) and (word := _match(value, list(words)) if words else value):
            return word
        if not callable(value):
            hint = suggest(str(value), words) if words else "Write text in quotes."
            raise ValueError(
                f'{as_toml(value)} is not known. {hint} Or name a function, as "my_file.py:name".'
            )
        own_code.remember(value)
        return value

    return BeforeValidator(read), PlainSerializer(lambda v: v if isinstance(v, str) else own_code.name_of(v))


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
    if isinstance(item, bool) and not _admits_bool(annotation):
        raise ValueError(f"{as_toml(item)} does not fit here. {_expected(annotation)}")
    if isinstance(item, str):
        return _match(item, choices(annotation)) or item
    return item


def _admits_bool(annotation: Any) -> bool:
    return annotation in (bool, Any, list, tuple) or any(map(_admits_bool, get_args(annotation)))


def _expected(annotation: Any) -> str:
    if words := choices(annotation):
        return suggest("", words)
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        return "Write a table of settings."
    return "Write text in quotes." if annotation is str else "Write a number."


def _explain(model: type[Settings], error: ErrorDetails) -> SettingsError:
    key = tuple(map(str, error["loc"][:1]))  # What follows is a position, or one of several types.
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
        case "missing":
            problem = "this setting has no default. Give it a value."
        case "int_type" | "float_type" if isinstance(error["input"], list):
            problem = f"{given} is a list. Give one number here; to try several, list them under sweep."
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
