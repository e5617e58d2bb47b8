"""What is kept of each run."""

from pydantic import Field

from animat.measures import Choice
from animat.settings import OneOrMore, Settings


class Record(Settings):
    """What is kept of each run. The first and the last generation always are."""

    every: int = Field(1, ge=1)
    """Keep the line of descent and the population's statistics at multiples of this generation."""
    genomes_every: int | None = Field(None, ge=1)
    """Keep the ancestors' genomes, which take most of the disk, at multiples of this. Default: `every`."""
    snapshots_every: int | None = Field(None, ge=1)
    """Keep the whole population, measured and with its genomes, at multiples of this. Default: never."""
    measures: OneOrMore[Choice] = ()
    """More columns: [measures](methods.md#measures), what the task reports, or functions of the trace."""

    @property
    def genome_interval(self) -> int:
        return self.genomes_every or self.every

    def takes_snapshot(self, generation: int) -> bool:
        return self.snapshots_every is not None and generation % self.snapshots_every == 0
