"""Sorting the rows of a table into classes."""

import functools
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, PrivateAttr, model_validator

from animat import own_code
from animat.errors import InputError, SettingsError
from animat.kernels import Array, pack
from animat.settings import OneOrMore
from animat.tasks import _datasets
from animat.tasks._task import Task
from animat.tasks._trials import Trials

_Text = Annotated[str, BeforeValidator(lambda given: str(given) if isinstance(given, int | Path) else given)]

_ERROR = "squared_error"


class Classification(Task):
    """Each row of a table is a case: its features are sensed, and the answer is its class.

    With two classes there is one action, which is above 0 for the later in sorted order. With more there is
    one for each, and the highest counts. The task reports `squared_error`. See [classics](classics.md).
    """

    kind: Literal["classification"] = "classification"
    file: _Text | None = None
    """A CSV file. Default: generated rows of four features, in eight overlapping clusters of two classes."""
    header: bool = True
    """Whether the file names its columns. If not, they are known by their numbers, from 1."""
    label: _Text | None = None
    """The column of the classes. Default: the last."""
    features: OneOrMore[_Text] = ()
    """The columns to sense, by name or by a pattern such as `x*`. Default: all the others."""
    standardize: bool = True
    """Whether each feature is scaled to mean 0 and SD 1, over all the rows, withheld or not."""
    rows: int = Field(472, ge=2, le=1_000_000)
    """How many are generated."""
    data_seed: int = Field(1, ge=0, lt=2**63)
    """What the generated rows follow from. They are the same for every replicate."""
    steps: int = Field(1, ge=1, le=1_000)
    """For how long a row is shown. The last action is the answer."""
    fitness_from: Literal["squared-error", "score"] = "squared-error"
    """Whether selection follows 1 less the mean squared error, or the fraction correct."""

    real_sensors: ClassVar[bool] = True
    real_actions: ClassVar[bool] = True
    reports: ClassVar[tuple[str, ...]] = (_ERROR,)

    _home: Path = PrivateAttr(default_factory=own_code.home)

    @model_validator(mode="after")
    def _check_effects(self) -> Self:
        for name in ("rows", "data_seed") if self.file else ("header", "label", "features"):
            if getattr(self, name) != Classification.model_fields[name].default:
                cause = "the rows come from a file" if self.file else "no file is given"
                raise SettingsError((name,), f"would have no effect, as {cause}. Leave it out.")
        return self

    @property
    def files(self) -> list[Path]:
        return [own_code.path_in(self._home, self.file)] if self.file else []

    @functools.cached_property
    def dataset(self) -> _datasets.Dataset:
        """With the features as they are sensed."""
        try:
            found = (
                _datasets.read(self.files[0], self.header, self.label, self.features)
                if self.file
                else _datasets.generate(self.rows, self.data_seed)
            )
        except InputError as error:
            raise SettingsError(("file",), str(error)) from None
        return found.standardized if self.standardize else found

    @property
    def examples(self) -> Array:
        return self.dataset.examples

    @property
    def sensors(self) -> int:
        return int(self.dataset.features.shape[1])

    @property
    def actions(self) -> int:
        return int(self.examples.shape[1]) - self.sensors

    @property
    def cases(self) -> int:
        return len(self.dataset.labels)

    @property
    def duration(self) -> int:
        return self.steps

    @property
    def concepts(self) -> dict[str, int]:
        return {"class": len(self.dataset.classes)}

    @property
    def loss(self) -> str | None:
        return _ERROR if self.fitness_from == "squared-error" else None

    def check(self) -> None:
        _ = self.dataset

    def start(self, trials: Trials) -> "_Questions":
        return _Questions(self, trials)


class _Questions:
    alive = None

    def __init__(self, task: Classification, trials: Trials) -> None:
        self.sensors, self._targets = np.split(
            trials.spread(task.examples.T[:, trials.cases]), [task.sensors]
        )
        self._labels, self._bits = trials.spread(task.dataset.labels[trials.cases]), task.concept_bits[0]
        self._actions: Any = None

    @property
    def concepts(self) -> Array:
        return pack(self._labels >> np.arange(self._bits)[:, None, None] & 1)

    def step(self, actions: Array) -> None:
        self._actions = actions.copy()

    def scores(self) -> Array:
        answers = self._actions.argmax(axis=0) if len(self._actions) > 1 else self._actions[0] > 0
        return np.asarray(answers == self._labels)

    def reported(self) -> list[Array]:
        outputs = (self._actions.clip(-1, 1).astype(float) + 1) / 2
        return [functools.reduce(np.add, np.square(outputs - self._targets)) / len(outputs)]
