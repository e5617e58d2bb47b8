"""Reading what users type: experiment files, and settings given on the command line."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from animat import studies
from animat.errors import InputError, suggest

_MAX_FILE_BYTES = 2_000_000

# Spaces, invisible characters, curly quotes and dashes.
_LOOKALIKES = "Zs", "Cf", "Pi", "Pf", "Pd"


def read_experiment(file_or_study: str | Path) -> tuple[Path, dict[str, Any]]:
    """The file at this path or, if there is none, the bundled study of this name, with its settings."""
    if (path := Path(file_or_study).expanduser()).is_file():
        return path, _read_document(path)
    if (name := str(file_or_study).lower()) in (bundled := studies.catalogue()):
        return bundled[name].path, tomllib.loads(studies.text(name))
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give an experiment file, or the name of a study.")
    nearby = [*map(str, path.parent.glob("*.toml")), *bundled]
    raise InputError(f"{path}: there is no such file or bundled study. {suggest(str(path), nearby)}")


def _read_document(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise InputError(f"{path}: it is over {_MAX_FILE_BYTES:,} bytes. Give an experiment file.")
        text = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check that you may read it.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: it is not UTF-8 text. Save it again with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: this is not valid TOML. {_explain(str(error), text)}") from None


def _explain(error: str, text: str) -> str:
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1] if number else text.rstrip().rpartition("\n")[2]
    # Word processors put in characters that look like the right ones.
    odd = {char for char in line if not char.isascii() and unicodedata.category(char) in _LOOKALIKES}
    remedy = " ".join(f"Replace the {unicodedata.name(char).lower()}." for char in sorted(odd)) or (
        "Write each setting once, as name = value: words in quotes, numbers like 2_000 or 0.5, "
        "true and false in lower case, and comments after #."
    )
    return f"{error}:\n    {line.strip()[:200]}\n{remedy}"


def read_assignment(assignment: str) -> tuple[str, Any]:
    """`KEY=VALUE`. The value is TOML or else a word, as a shell takes the quotes off."""
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not (key and equals and value):
        raise InputError(f"--set {assignment}: write KEY=VALUE, as in --set search.generations=500.")
    words_quoted = re.sub(r"[^\W\d][\w-]*", r'"\g<0>"', value) if value.startswith("[") else value
    for text in (value, words_quoted):
        try:
            return key, tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            continue
    return key, value


def as_document(key: str, value: Any) -> dict[str, Any]:
    """A document that holds one value, under a dotted key."""
    try:
        document = table = tomllib.loads(f"{key} = 0")
    except tomllib.TOMLDecodeError:
        raise InputError(f"{key}: this is not a key. Write names joined by dots, as in task.catch.") from None
    while isinstance(inner := table[name := next(iter(table))], dict):
        table = inner
    table[name] = value
    return document
