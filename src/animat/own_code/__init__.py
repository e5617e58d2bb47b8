"""Users' own tasks, brains and functions: finding them, calling them, and noticing when they change."""

from animat.own_code._calling import call
from animat.own_code._finding import (
    find,
    home,
    is_own,
    is_reference,
    loading_from,
    name_of,
    path_in,
    remember,
)
from animat.own_code._fingerprints import digest_code, digest_file, files_read
from animat.own_code._transit import by_value

__all__ = [
    "by_value",
    "call",
    "digest_code",
    "digest_file",
    "files_read",
    "find",
    "home",
    "is_own",
    "is_reference",
    "loading_from",
    "name_of",
    "path_in",
    "remember",
]
