"""Interchangeable parts, ours or a user's, and how a setting names one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

import numpy as np
from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    field_serializer,
)

from animat import own_code
from animat.errors import InputError, SettingsError, suggest
from animat.settings._groups import Settings
from animat.settings._words import as_toml, match_word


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


@dataclass(frozen=True, eq=False)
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
        if (word := match_word(str(kind), list(self.kinds))) is None:
            raise SettingsError(("kind",), f"{as_toml(kind)} is not known. {suggest(str(kind), self.kinds)}")
        return self.kinds[word]

    def build(self, table: Any) -> Any:
        """The component that a table describes."""
        if not isinstance(table, Mapping):
            return table
        return self.find(table.get("kind"))(**{name: table[name] for name in table if name != "kind"})

    def restore(self, table: Mapping[str, Any]) -> C:
        """The component that stored settings describe. No code that they name is imported."""
        try:
            with own_code.loading_from(None):
                return cast(C, self.build(table))
        except SettingsError as error:
            key = () if error.key == ("kind",) else error.key
            raise SettingsError((self.base.__name__.lower(), *key), error.problem) from None


def word_or_function(*words: str, other_words: bool = False) -> Any:
    """The rules for a setting that is a user's function, a reference to one, or one of these words.

    With `other_words`, any text that is no reference stands for itself.
    """

    def read(value: Any) -> Any:
        if isinstance(value, str) and own_code.is_reference(value):
            value = own_code.find(value)
        elif isinstance(value, str) and (word := match_word(value, list(words)) or other_words * value):
            return word
        if not callable(value):
            hint = suggest(str(value), words) if words else "Write text in quotes."
            raise ValueError(
                f'{as_toml(value)} is not known. {hint} Or name a function, as "my_file.py:name".'
            )
        own_code.remember(value)
        return value

    return BeforeValidator(read), PlainSerializer(lambda v: v if isinstance(v, str) else own_code.name_of(v))
