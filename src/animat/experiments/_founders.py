"""`search.start_from`: founders from saved agents, or from the last populations of another experiment."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from animat import own_code
from animat.errors import AnimatError, InputError, SettingsError
from animat.evolution import BaseSetup, Setup
from animat.experiments._plans._cell import Cell, Founders
from animat.experiments._plans._layers import leaves
from animat.experiments._results import Results
from animat.genomes import Genomes
from animat.problems import read_agent
from animat.settings import as_toml

# These do not change what a genome decodes to, but for its coding.
_FREE_TO_DIFFER = "genome", "binarize", "seeded_gates", "seeded_genes", "start"
_CODING = ("genome", "kind"), ("genome", "bits"), ("genome", "gray")


class Sources:
    """Opens each folder once. Paths start at `home`."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._folders: dict[Path, Results] = {}

    def founders(self, setup: BaseSetup, condition: str, point: Mapping[str, Any]) -> Founders | None:
        """Raises `SettingsError` unless every replicate can be given founders that fit."""
        if not isinstance(setup, Setup):
            return None
        paths = [own_code.path_in(self._home, name) for name in setup.search.start_from]
        if not paths:
            return None
        try:
            is_folder = len(paths) == 1 and paths[0].is_dir()
            of = self._of_folder(paths[0], setup, condition, point) if is_folder else _of_agents(paths, setup)
            # Runs are repeatable, so whatever changes one replicate's population changes the first's too.
            return Founders(of, hashlib.sha256(of(0).values.tobytes()).hexdigest()[:16])
        except AnimatError as error:
            raise SettingsError(("search", "start_from"), str(error)) from None

    def _of_folder(
        self, path: Path, setup: Setup, condition: str, point: Mapping[str, Any]
    ) -> Callable[[int], Genomes]:
        if path not in self._folders:
            self._folders[path] = Results(path)
        results = self._folders[path]
        results.plan.require("task")
        cell = _matching(results, setup.search.start_condition, condition, point)
        _check_fit(path, setup, cell.settings["brain"], cell.shape[:2])
        finished = set(results.runs["seed"])
        if len(lacking := [n for n in range(setup.replicates) if finished.isdisjoint(cell.seeds[n : n + 1])]):
            raise InputError(
                f"{path} has no finished replicate {lacking[0]} of {cell.label}, and each replicate starts "
                "from its own. Run more there, or fewer here."
            )

        def of(replicate: int) -> Genomes:
            run = results.stored(cell.condition, replicate, where=cell.point)
            if (state := run.state()) is None:
                return Genomes.of([run.final_and_best()[0]])
            members, encoding = state.members, setup.encoding
            return Genomes.of([encoding.read(members.genomes[place]) for place in members.ranking])

        return of


def _matching(results: Results, named: str | None, condition: str, point: Mapping[str, Any]) -> Cell:
    conditions = results.plan.conditions
    chosen = named or (
        condition if condition in conditions else conditions[0] if len(conditions) == 1 else None
    )
    if chosen is None:
        raise InputError(
            f'{results.path} has no condition "{condition}". '
            f"Set search.start_condition to one of: {', '.join(conditions)}."
        )
    for axis in results.plan.axes:
        if axis not in point and len({as_toml(cell.point[axis]) for cell in results.plan.cells}) > 1:
            raise InputError(
                f"{results.path} sweeps {axis}. Sweep it here too, over the values that you want."
            )
    return results.cell(chosen, where={axis: point[axis] for axis in results.plan.axes if axis in point})


def _of_agents(paths: Sequence[Path], setup: Setup) -> Callable[[int], Genomes]:
    if setup.search.start_condition:
        raise InputError("start_condition is for a results folder, and these are files. Leave it out.")
    if len(paths) > setup.search.founder_count:
        raise InputError(
            f"these {len(paths)} agents are more than the founders. List fewer, or have more founders."
        )
    genomes = []
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no {path}. Paths start at the experiment file's folder.")
        saved = read_agent(path)
        _check_fit(path, setup, saved.brain, saved.channels)
        genomes.append(setup.encoding.read(saved.genome))
    return lambda _: Genomes.of(genomes)


def _check_fit(path: Path, setup: Setup, brain: Mapping[str, Any], channels: Sequence[int] | None) -> None:
    ours, theirs = (dict(leaves(table)) for table in (setup.brain.model_dump(mode="json"), brain))
    for key in ours:
        if (key[0] not in _FREE_TO_DIFFER or key in _CODING) and ours[key] != theirs.get(key):
            raise InputError(
                f"{path} has brain.{'.'.join(key)} = {as_toml(theirs.get(key))}, and here it is "
                f"{as_toml(ours[key])}, so its genomes would mean something else. Keep it the same."
            )
    if channels and list(channels) != [setup.task.sensors, setup.task.actions]:
        raise InputError(
            f"{path} is for {channels[0]} sensors and {channels[1]} actions, and this task has "
            f"{setup.task.sensors} and {setup.task.actions}. Keep those the same."
        )
