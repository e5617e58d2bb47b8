"""Settings as users type them."""

import json
from typing import Any, Literal, get_args, get_origin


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


def match_word(word: str, valid: list[str]) -> str | None:
    def plain(text: str) -> str:
        return text.strip().lower().replace("_", "-").replace(" ", "-")

    return next((option for option in valid if plain(option) == plain(word)), None)
