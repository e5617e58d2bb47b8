"""Making only the runs that some figures draw, in a folder that they share with the file's other figures."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from animat.experiments._plans._cell import Cell
from animat.experiments._plans._plan import Plan


def chosen_part(whole: Plan) -> Plan:
    """The cells that the figures of `report.only` draw; without that setting, all."""
    if not whole.report.only:
        return whole
    figures = [figure for figure in whole.report.figures if figure.name in whole.report.only]
    return _part(whole, (cell for cell in whole.cells if any(figure.draws(cell) for figure in figures)))


def with_begun_replicates(plan: Plan, stored: Plan, seeds: Collection[int]) -> Plan:
    """A part keeps the replicates that its folder has begun, as another figure may have asked for more."""
    if plan.whole is None:
        return plan
    begun = {
        cell.identity: max((count for count, seed in enumerate(cell.seeds, 1) if seed in seeds), default=0)
        for cell in stored.cells
    }
    cells = (
        replace(
            cell, settings=cell.settings | {"replicates": max(cell.replicates, begun.get(cell.identity, 0))}
        )
        for cell in plan.cells
    )
    return replace(plan, cells=tuple(cells))


def with_siblings(plan: Plan, stored: Plan) -> Plan:
    """What a folder lists once a part has gone into it: also, as they were, its other cells of that file."""
    return plan if plan.whole is None else _part(plan.whole, (*stored.cells, *plan.cells))


def _part(whole: Plan, cells: Iterable[Cell]) -> Plan:
    """In the order of the whole, and with each figure that lacks no cell. Of two alike, the later counts."""
    found, report = {cell.identity: cell for cell in cells}, whole.report
    own = tuple(found[cell.identity] for cell in whole.cells if cell.identity in found)
    lacking = [cell for cell in whole.cells if cell.identity not in found]
    figures = tuple(figure for figure in report.figures if not any(map(figure.draws, lacking)))
    baseline = report.baseline if any(cell.condition == report.baseline for cell in own) else None
    return Plan(whole.name, own, report.model_copy(update={"figures": figures, "baseline": baseline}), whole)
