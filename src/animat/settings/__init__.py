"""The base of every group of settings. Files, the Python API and the reference all come from these."""

from animat.settings._components import Component, Family, word_or_function
from animat.settings._groups import OneOrMore, Settings
from animat.settings._words import as_text, as_toml, choices, match_word

__all__ = [
    "Component",
    "Family",
    "OneOrMore",
    "Settings",
    "as_text",
    "as_toml",
    "choices",
    "match_word",
    "word_or_function",
]
