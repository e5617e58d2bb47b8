"""One kind of run: a condition at a point of the sweep, with its tests."""

import functools
import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from animat.errors import InputError
from animat.evolution import BaseSetup, Shape, own_parts, subject_of
from animat.genomes import Genomes
from animat.settings import as_text
from animat.tasks import Task

# So that a seed survives a trip through a float, as in R or JSON.
_SEED_BITS = 53

_INSTEAD = {
    "task": "results.agent() gives one of their agents",
    "problem": "results.solution() gives what one of them found",
    "ecology": "results.world() gives one of their worlds",
}


class Variant(NamedTuple):
    """A test at one of its swept values, with its task's settings; None stands for the withheld cases."""

    test: str
    point: dict[str, Any]
    task: dict[str, Any] | None

    @property
    def key(self) -> str:
        """What its scores are stored under, so that a test that is changed is scored again."""
        return hashlib.sha256(json.dumps(self.task, sort_keys=True).encode()).hexdigest()[:16]


class Founders(NamedTuple):
    """The genomes that a replicate starts from, and a digest that changes with them."""

    of: Callable[[int], Genomes]
    digest: str


@dataclass(frozen=True)
class Built:
    """A cell's settings as objects, and the task of each variant by its key."""

    setup: BaseSetup
    tests: dict[str, Task | None]
    founders: Founders | None

    @functools.cached_property
    def own(self) -> list[Any]:
        """The user's classes and functions."""
        return list(
            {
                id(part): part for held in (self.setup, *self.tests.values()) for part in own_parts(held)
            }.values()
        )


@dataclass(frozen=True, eq=False)
class Cell:
    """One condition at one point of the sweep.

    Attributes:
        point: The value of each swept key, or the name of its group.
        settings: Every setting, as nested tables.
        code: A digest of each of the user's classes, functions and data files, by name.
    """

    condition: str
    point: dict[str, Any]
    settings: dict[str, Any]
    shape: Shape
    tests: list[Variant]
    code: dict[str, str] = field(default_factory=dict)
    made: Built | None = field(default=None, repr=False)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        tests = [Variant(**variant) for variant in stored["tests"]]
        return cls(
            stored["condition"],
            stored["point"],
            stored["settings"],
            Shape(**stored["shape"]),
            tests,
            stored["code"],
        )

    def to_stored(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("condition", "point", "settings", "code")}
        return plain | {"shape": self.shape._asdict(), "tests": [variant._asdict() for variant in self.tests]}

    @property
    def built(self) -> Built:
        """Only the cells of an `Experiment` have this. Those of a folder are plain data, and run no code."""
        if self.made is None:
            raise AttributeError("a cell that was read from a folder is not built")
        return self.made

    @functools.cached_property
    def identity(self) -> str:
        return json.dumps([self.condition, self.point], sort_keys=True)

    @functools.cached_property
    def seeds(self) -> list[int]:
        """The seed of each replicate, which also names the run in a folder's tables."""
        stem = f"{self.settings['seed']} {self.identity}"
        digests = (hashlib.sha256(f"{stem} {number}".encode()).digest() for number in range(self.replicates))
        return [int.from_bytes(digest[:8]) >> (64 - _SEED_BITS) for digest in digests]

    @property
    def replicates(self) -> int:
        return int(self.settings["replicates"])

    @property
    def subject(self) -> str:
        """The table that says what its runs are about: `task`, `problem` or `ecology`."""
        return subject_of(self.settings)

    @property
    def length_key(self) -> tuple[str, str]:
        """The setting that says how long its runs are."""
        return ("search", "generations") if "search" in self.settings else (self.subject, "steps")

    @property
    def generations(self) -> int:
        """The runner counts an ecology's steps as generations."""
        table, name = self.length_key
        return int(self.settings[table][name])

    @property
    def stages(self) -> list[dict[str, Any]]:
        return list(self.settings.get("stages", ()))

    @property
    def stops_when_solved(self) -> bool:
        return bool(self.settings.get("search", {}).get("stop_when_solved"))

    def evaluations(self, generation: int) -> int:
        """Of one run, by the end of a generation."""
        return 0 if generation < 0 else self.shape.founders + generation * self.shape.brood

    def task_settings(self, generation: int | None = None) -> dict[str, Any]:
        """Those of a generation's stage; by default, the last."""
        self.require("task")
        begun = (stage for stage in self.stages if generation is None or stage["generation"] <= generation)
        return dict([self.settings, *begun][-1]["task"])

    def require(self, *subjects: str) -> None:
        """Refuse what makes sense only for other kinds of run."""
        if self.subject not in subjects:
            raise InputError(
                f"This is for runs with [{'] or ['.join(subjects)}], and these have [{self.subject}]. "
                f"In Python, {_INSTEAD[self.subject]}."
            )

    @property
    def label(self) -> str:
        return f"{self.condition} at {describe_point(self.point)}" if self.point else self.condition


def describe_point(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{axis} = {as_text(value)}" for axis, value in point.items())
