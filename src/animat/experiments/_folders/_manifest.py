"""Writing what a folder says of itself: its plan, and the history of what has worked on it."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from animat.experiments._folders._atomic import Drafts
from animat.experiments._folders._folder import FORMAT_VERSION, MANIFEST, SPARE, Folder, as_document
from animat.experiments._plans._cell import Cell
from animat.experiments._plans._plan import Plan
from animat.workers import environment


def libraries(cells: Iterable[Cell]) -> tuple[str, ...]:
    """Those whose versions could change a result."""
    kinds = {table[cell.subject]["kind"] for cell in cells for table in (cell.settings, *cell.stages)}
    return "animat", "numpy", "numba", *kinds & {"gymnasium"}


def new_manifest(
    folder: Folder,
    plan: Plan,
    changed: Sequence[str] = (),
    runs_finished: int = 0,
    imported_from: str | None = None,
) -> dict[str, Any]:
    """`changed` names the user's code and data that differ from what the finished runs had."""
    blank: dict[str, Any] = {"environments": [], "accepted_changes": [], "cells": []}
    before = folder.manifest() if folder.has_manifest() else blank
    environments, accepted = before["environments"], before["accepted_changes"]
    if (here := environment(libraries(plan.cells))) not in environments:
        environments.append(here)
    if changed:
        when = datetime.now(UTC).isoformat(timespec="seconds")
        accepted.append({"time": when, "changed": changed, "runs_finished": runs_finished})
    # Code that keeps a file's contents does not open it again, yet the file still counts.
    code = {cell.identity: cell.code for cell in map(Cell.from_stored, before["cells"])}
    return {
        "format": FORMAT_VERSION,
        "name": plan.name,
        "imported_from": imported_from,
        "environments": environments,
        "accepted_changes": accepted,
        "failures": {},
        "report": plan.report.model_dump(mode="json"),
        "cells": [
            cell.to_stored() | {"code": code.get(cell.identity, {}) | cell.code} for cell in plan.cells
        ],
    }


def write_manifest(folder: Folder, manifest: dict[str, Any]) -> None:
    """Twice, as without it no run of the folder could be used."""
    text = as_document(manifest)
    for name in (MANIFEST, SPARE):
        Drafts(folder.path).write_text(folder.path / name, text)
