"""The unit of work that the driver hands out and saves."""

from dataclasses import dataclass

from animat.evolution import State
from animat.experiments._plans._cell import Cell
from animat.kernels.records import to_bytes


@dataclass(frozen=True)
class Batch:
    """Runs of one cell that stand at the same generation and advance together."""

    cell: Cell
    replicates: tuple[int, ...]
    generation: int

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(self.cell.seeds[replicate] for replicate in self.replicates)

    @property
    def evaluations_left(self) -> int:
        made, wanted = map(self.cell.evaluations, (self.generation, self.cell.generations))
        return len(self.replicates) * (wanted - made)

    def first_states(self) -> list[bytes]:
        """For runs that have not started. Random founders need none."""
        if (founders := self.cell.built.founders) is None:
            return []
        pairs = zip(self.seeds, map(founders.of, self.replicates), strict=True)
        return [to_bytes(State(seed, genomes).save()) for seed, genomes in pairs]
