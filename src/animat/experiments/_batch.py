"""The unit of work that the driver hands out and saves."""

from dataclasses import dataclass

from animat.experiments._cell import Cell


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
        generations = self.cell.generations - self.generation
        return len(self.replicates) * generations * self.cell.built.setup.search.brood_size
