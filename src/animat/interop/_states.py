"""Measuring a table of recorded states, such as the hidden units of a trained network."""

from collections.abc import Sequence
from pathlib import Path

from animat import measures
from animat.errors import InputError
from animat.tables import find_header, read_columns

Names = str | Sequence[str]


def measure_file(
    path: str | Path, world: Names, memory: Names, sensors: Names = (), *, binarize: measures.Binarize = None
) -> measures.Summary:
    """R, its floor and smearedness, from a table with a row for each sample.

    Args:
        world, memory, sensors: Columns by name or by a pattern such as `h*`: a list, or text with commas.
        binarize: As in `animat.measures.representation`.
    """
    wanted = {"world": _listed(world), "memory": _listed(memory), "sensors": _listed(sensors)}
    for role in ("world", "memory"):
        if not wanted[role]:
            raise InputError(f"{role}: no column is named. Name one or more, as in A,B or h*.")
    header = find_header(path, [name for names in wanted.values() for name in names])
    roles: dict[int, str] = {}
    for role, names in wanted.items():
        for position in header.select(names):
            if roles.setdefault(position, role) != role:
                raise InputError(
                    f'{header.path}: column "{header.names[position]}" is both {roles[position]} and {role}. '
                    "Give each column one role."
                )
    tables: dict[str, dict[str, object]] = {role: {} for role in wanted}
    for (position, role), values in zip(roles.items(), read_columns(header, list(roles)), strict=True):
        tables[role][header.names[position]] = values
    return measures.summary(tables["world"], tables["memory"], tables["sensors"] or None, binarize=binarize)


def _listed(names: Names) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]
