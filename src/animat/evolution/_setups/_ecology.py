"""The settings of a run in a living world."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, SerializeAsAny

from animat import ecology
from animat.ecology import ERL, Census, Ecology
from animat.evolution._setups._base import BaseSetup, Shape

_AnyEcology = Annotated[SerializeAsAny[Ecology], BeforeValidator(ecology.FAMILY.build), ecology.FAMILY]


class EcologySetup(BaseSetup):
    """An experiment with an `[ecology]` has no task, brain or search. Its time is in steps."""

    ecology: _AnyEcology = Field(default_factory=ERL)
    record: Census = Field(default_factory=Census)

    @property
    def shape(self) -> Shape:
        return Shape(sensors=0, actions=0, founders=0, brood=1)

    @property
    def runs_at_once(self) -> int:
        return 1

    def shortened(self) -> list[Self]:
        return [self.model_copy(update={"ecology": ERL(steps=1)})]
