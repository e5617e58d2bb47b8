"""Finding the cells that a user means by a condition and some swept values."""

from collections.abc import Mapping, Sequence
from typing import Any

from animat.errors import InputError, suggest
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._plan import Plan
from animat.settings import as_text, as_toml


def matching_cells(plan: Plan, condition: str | None, where: Mapping[str, Any]) -> list[Cell]:
    """One or more. A refusal begins with the name of the argument at fault."""
    if condition not in (None, *plan.conditions):
        raise InputError(f'condition: "{condition}" is not known. {suggest(str(condition), plan.conditions)}')
    cells = [cell for cell in plan.cells if condition in (None, cell.condition)]
    for axis, value in where.items():
        if axis not in plan.axes:
            hint = suggest(axis, plan.axes) if plan.axes else "This experiment has no sweep."
            raise InputError(f'where: "{axis}" is not a swept key. {hint}')
        swept = ", ".join(_values(cells, axis))
        if not (cells := [cell for cell in cells if _is_value(cell.point[axis], value)]):
            raise InputError(f"where: {axis} was never {as_toml(value)}. Choose from: {swept}.")
    return cells


def only_cell(plan: Plan, condition: str | None, where: Mapping[str, Any]) -> Cell:
    cells = matching_cells(plan, condition, where)
    if len(names := dict.fromkeys(cell.condition for cell in cells)) > 1:
        raise InputError(f"There are several conditions. Name one of: {', '.join(map(as_toml, names))}.")
    for axis in plan.axes:
        if len(swept := _values(cells, axis)) > 1:
            raise InputError(
                f'{axis} is swept over {", ".join(swept)}. Choose, as in where={{"{axis}": {swept[0]}}}.'
            )
    return cells[0]


def _values(cells: Sequence[Cell], axis: str) -> list[str]:
    return list(dict.fromkeys(as_toml(cell.point[axis]) for cell in cells))


def _is_value(swept: Any, wanted: Any) -> bool:
    """A column that mixes lists and numbers shows them as text, so that text is accepted too."""
    return bool(swept == wanted) or as_text(swept) == as_text(wanted)
