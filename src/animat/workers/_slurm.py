"""What to ask of SLURM."""

import re
from typing import Self

from pydantic import Field, model_validator

from animat.errors import SettingsError
from animat.settings import OneOrMore, Settings

_NAME = r"[\w.,+-]+", "Give its name, as sinfo or sacctmgr prints it."
_FORMS = {
    "partition": _NAME,
    "account": _NAME,
    "interface": (r"[\w.:-]+", "Give a name such as ib0."),
    "memory": (r"(?i)[1-9]\d* ?[MGT]i?B?", "Give a whole number with a unit, such as 8G or 500M."),
    "walltime": (r"(\d+-)?\d+:\d\d:\d\d", "Give hours, minutes and seconds, as in 4:00:00 or 1-12:00:00."),
}


class Slurm(Settings):
    """Jobs that each hold some workers. One that ends is replaced, for as long as there is work."""

    partition: str | None = None
    account: str | None = None
    jobs: int = Field(1, ge=1, le=10_000)
    cores: int = Field(8, ge=1, le=1_024)
    """For each job. Each core has a worker."""
    memory: str | None = None
    """For each job; by default, 1G a core."""
    walltime: str = "1:00:00"
    interface: str | None = None
    """The network over which the nodes reach this machine, if it is not the usual one."""
    sbatch: OneOrMore[str] = ()
    """Further options for sbatch, such as `--qos=long`."""

    @model_validator(mode="after")
    def _check_forms(self) -> Self:
        """They go into a script."""
        for name, (form, remedy) in _FORMS.items():
            if (given := getattr(self, name)) is not None and not re.fullmatch(form, given):
                raise SettingsError((name,), f"{given!r} does not fit here. {remedy}")
        return self

    @property
    def megabytes(self) -> int:
        number, unit = re.findall(r"(\d+) ?(.)", (self.memory or f"{self.cores}G").upper())[0]
        return int(number) << 10 * "MGT".index(unit)
