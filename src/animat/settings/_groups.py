"""A group of settings, and the messages for what is wrong with one."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    WrapSerializer,
    field_validator,
)
from pydantic_core import ErrorDetails

from animat.errors import SettingsError, suggest
from animat.settings._words import as_toml, choices, match_word

T = TypeVar("T")

_LARGEST = 10**18  # Kernels count in 64 bits.


def _listed(value: Any) -> tuple[Any, ...]:
    is_one = isinstance(value, str | Mapping | BaseModel) or not hasattr(value, "__iter__")
    return (value,) if is_one else tuple(value)


OneOrMore = Annotated[
    tuple[T, ...],
    BeforeValidator(_listed),
    WrapSerializer(lambda values, dump: dump(values)[0] if len(values) == 1 else list(dump(values))),
]
"""A list that may be written as its only item."""


class Settings(BaseModel):
    """A frozen group of settings. A bad one raises `SettingsError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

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


def _read_item(item: Any, annotation: Any) -> Any:
    # pydantic would take true for 1.
    if isinstance(item, bool) and not _admits_bool(annotation):
        raise ValueError(f"{as_toml(item)} does not fit here. {_expected(annotation)}")
    if isinstance(item, int) and abs(item) > _LARGEST:
        raise ValueError("this number is too large. Give one of at most 18 digits.")
    if isinstance(item, str):
        return match_word(item, choices(annotation)) or item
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
