"""Whether a plan may go into a folder, and how much of it is there."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from animat.errors import FolderError
from animat.experiments._folders._atomic import DRAFT
from animat.experiments._folders._checkpoints import Checkpoints
from animat.experiments._folders._folder import Folder, explaining_errors
from animat.experiments._plans._plan import Plan
from animat.experiments._plans._siblings import with_begun_replicates, with_siblings

_LOCK = ".lock"


class Done(NamedTuple):
    """The last generation of each finished run, by seed, and of each batch under way, by its seeds.

    `changed` names the user's code and data that this work was done with other versions of. The work in
    the directories of the `damaged` files does not count.

    `plan` is what to run, and `listed` what the folder is to list. Both are the plan that was asked for,
    unless that shares the folder with other figures.
    """

    plan: Plan
    listed: Plan
    finished: dict[int, int]
    checkpoints: dict[tuple[int, ...], int]
    damaged: Sequence[Path] = ()
    changed: Sequence[str] = ()


@contextmanager
def locked(folder: Folder) -> Iterator[None]:
    """The lock goes with the process, however that ends."""
    lock = FileLock(folder.path / _LOCK)
    with explaining_errors(folder.path):
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise FolderError(
                f"{folder.path}: another command is writing to this folder. Wait for it, or choose another."
            ) from None
    try:
        yield
    finally:
        lock.release()


def preview(folder: Folder, plan: Plan, accept_changes: bool) -> Done:
    """`inspect`, for one who makes no file. A writer's checkpoints would change under it, and seem lost."""
    with locked(folder) if (folder.path / _LOCK).exists() else nullcontext():
        return inspect(folder, plan, accept_changes)


def inspect(folder: Folder, plan: Plan, accept_changes: bool) -> Done:
    """What a folder holds. It is refused unless the plan would start, resume or extend it."""
    with explaining_errors(folder.path):
        if not holds_results(folder):
            return Done(plan, plan, {}, {})
        folder = Folder(folder.path, damaged := folder.damaged())
        if origin := folder.manifest()["imported_from"]:
            raise FolderError(
                f"{folder.path} was imported from {origin}, and cannot be extended. Choose another folder "
                "with --out; search.start_from can name this one."
            )
        finished = folder.generations()
        done = Done(plan, plan, finished, Checkpoints(folder).generations(finished), damaged)
    if not (done.finished or done.checkpoints):  # As after a mistake that showed in the first generations.
        return done
    reached, stored = dict(finished), folder.plan()
    plan = with_begun_replicates(plan, stored, {*finished, *chain(*done.checkpoints)})
    listed = with_siblings(plan, stored)
    planned = dict(listed.run_table()["seed", "generations"].iter_rows())
    for seeds, generation in done.checkpoints.items():
        # An extension that was begun can be set aside by asking for the finished runs again.
        if seeds[0] not in reached or reached[seeds[0]] != planned.get(seeds[0]):
            reached |= {seed: max(generation + 1, reached.get(seed, 0)) for seed in seeds}
    if conflicts := listed.conflicts(stored, reached):
        raise FolderError(
            f"{folder.path} holds a different experiment:\n"
            + "".join(f"    {conflict}\n" for conflict in conflicts)
            + "A folder can only gain replicates, generations, conditions, sweep values, later stages and "
            "tests. Undo the change, or choose another folder with --out."
        )
    if (changed := plan.code_changes(stored, reached)) and not accept_changes:
        raise FolderError(
            f"{folder.path} was made with other versions of your own code or data:\n"
            + "".join(f"    {name}\n" for name in changed)
            + "Undo the change, or choose another folder with --out. To keep its runs and go on anyway, "
            "add --accept-changes (accept_changes=True in Python), which the folder and its report record."
        )
    return done._replace(plan=plan, listed=listed, changed=changed)


def holds_results(folder: Folder) -> bool:
    """False for a new or empty folder. One with anything else in it is refused."""
    if folder.has_manifest():
        Folder(folder.path, folder.damaged_manifests()).manifest()
        return True
    if folder.path.is_file() or {entry.name for entry in folder.path.glob("*")} - {_LOCK, DRAFT}:
        raise FolderError(f"{folder.path}: something else is already there. Choose a new or empty folder.")
    return False
