"""A world as a run: it goes on from where it was saved, and gives rows of results."""

import time
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from animat.ecology._genes import survey
from animat.ecology._settings import Ecology
from animat.ecology._world import World
from animat.kernels.records import Record, concatenate
from animat.settings import Settings

# So that the clock is looked at often enough.
_STEPS_AT_ONCE = 500


class Census(Settings):
    """What is kept of each run of an ecology. The first and the last step always are."""

    every: int = Field(100, ge=1)
    """Count the agents, carnivores and plants at multiples of this step."""
    genes_every: int = Field(1_000, ge=1)
    """Survey the agents' genes at multiples of this step."""


class History:
    """One run. A world has enough to do in a step that nothing is gained by taking several together."""

    def __init__(
        self, ecology: Ecology, record: Census, seeds: Sequence[int], saved: Sequence[Record]
    ) -> None:
        (self._seed,) = seeds
        self._world, self._last = World(ecology, self._seed), ecology.steps
        self._intervals = {"census": record.every, "genes": record.genes_every}
        self._pieces: dict[str, list[Record]] = defaultdict(list)
        self._cpu_seconds = float(saved[0]["cpu_seconds"]) if saved else 0.0
        if saved:
            self._world.restore(saved[0])
        else:
            self._note(closing=False)

    @property
    def reached(self) -> int:
        counts = self._world.counts
        return counts["step"] if counts["agents"] else self._last

    @property
    def finished(self) -> bool:
        return self.reached == self._last

    def advance(self, seconds: float) -> None:
        deadline, started = time.monotonic() + seconds, time.thread_time()
        while (step := self.reached) < self._last:
            due = (every - step % every for every in self._intervals.values())
            self._world.advance(min(_STEPS_AT_ONCE, self._last - step, *due))
            self._note(closing=False)
            if time.monotonic() >= deadline:
                break
        self._cpu_seconds += time.thread_time() - started

    def close(self) -> None:
        self._note(closing=True)
        counts = self._world.counts
        figures = {
            "seed": self._seed,
            "planned": self._last,
            "steps": counts["step"],
            "extinct": not counts["agents"],
            **{name: counts[name] for name in ("agents", "births", "agent_steps")},
            "cpu_seconds": self._cpu_seconds,
        }
        self._pieces["runs"].append({name: np.array([value]) for name, value in figures.items()})

    def save(self) -> list[Record]:
        return [self._world.save() | {"cpu_seconds": np.array(self._cpu_seconds)}]

    def tables(self) -> dict[str, Record]:
        return {name: concatenate(pieces) for name, pieces in self._pieces.items()}

    def _note(self, closing: bool) -> None:
        """Add the rows that are due. Those that close a run are the ones that were not."""
        counts = self._world.counts
        wanted = {table: bool(counts["step"] % every) == closing for table, every in self._intervals.items()}
        if wanted["census"]:
            self._add("census", {name: np.array([count]) for name, count in counts.items()}, closing)
        if wanted["genes"] and counts["agents"]:
            groups = survey(self._world.heredity)
            self._add("genes", {"step": np.full(len(groups["about"]), counts["step"]), **groups}, closing)

    def _add(self, table: str, columns: Record, closing: bool) -> None:
        count = len(columns["step"])
        self._pieces[table].append(
            {"seed": np.full(count, self._seed), **columns, "closing": np.full(count, closing)}
        )
