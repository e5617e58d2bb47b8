"""Writing what a folder says of itself: its plan, and the history of what has worked on it."""

import json
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from animat.experiments._atomic import Drafts
from animat.experiments._cell import Cell
from animat.experiments._folder import FORMAT_VERSION, MANIFEST, Folder
from animat.experiments._plan import Plan
from animat.kernels import cpu_name


def write_manifest(
    folder: Folder,
    plan: Plan,
    changed: Sequence[str] = (),
    runs_finished: int = 0,
    imported_from: str | None = None,
) -> None:
    """`changed` names the user's code and data that differ from what the finished runs had."""
    is_new = not (folder.path / MANIFEST).exists()
    before = {"environments": [], "accepted_changes": [], "cells": []} if is_new else folder.manifest()
    environments, accepted = before["environments"], before["accepted_changes"]
    kinds = {table[plan.subject]["kind"] for cell in plan.cells for table in (cell.settings, *cell.stages)}
    libraries = {name: version(name) for name in ("animat", "numpy", "numba", *kinds & {"gymnasium"})}
    if (
        environment := {"cpu": cpu_name(), "python": platform.python_version(), **libraries}
    ) not in environments:
        environments.append(environment)
    if changed:
        when = datetime.now(UTC).isoformat(timespec="seconds")
        accepted.append({"time": when, "changed": changed, "runs_finished": runs_finished})
    # Code that keeps a file's contents does not open it again, yet the file still counts.
    code = {cell.identity: cell.code for cell in map(Cell.from_stored, before["cells"])}
    manifest = {
        "format": FORMAT_VERSION,
        "name": plan.name,
        "imported_from": imported_from,
        "environments": environments,
        "accepted_changes": accepted,
        "report": plan.report.model_dump(mode="json"),
        "cells": [
            cell.to_stored() | {"code": code.get(cell.identity, {}) | cell.code} for cell in plan.cells
        ],
    }
    Drafts(folder.path).write_text(folder.path / MANIFEST, json.dumps(manifest, indent=1))
