"""Brains that are built from as many genes as their genome has."""

from abc import abstractmethod

import numpy as np

from animat.brains._brain import ByteBrain, Networks
from animat.brains._genes import Genes
from animat.genomes import Genomes
from animat.kernels import Array


class GeneBrain(ByteBrain):
    """Each gene codes for one gate: a gate of a Markov Brain, or a node of a tree."""

    @abstractmethod
    def genes(self, genomes: Genomes, sensors: int, actions: int) -> Genes:
        """The genes of each genome."""

    @abstractmethod
    def build(self, genes: Genes, sensors: int, actions: int) -> Networks:
        """The network of each set of genes."""

    def decode(self, genomes: Genomes, sensors: int, actions: int) -> Networks:
        return self.build(self.genes(genomes, sensors, actions), sensors, actions)

    def describe(self, genomes: Genomes, sensors: int, actions: int) -> dict[str, Array]:
        return {"gates": self.genes(genomes, sensors, actions).counts}

    def without_gate(self, genome: Genomes, gate: int, sensors: int, actions: int) -> Networks:
        genes = self.knock_out(self.genes(genome, sensors, actions).sites, gate, sensors, actions)
        return self.build(Genes(genes, np.array([0, len(genes)])), sensors, actions)

    def knock_out(self, genes: Array, gene: int, sensors: int, actions: int) -> Array:
        """One genome's genes, less one. The genome is left alone, as a site may be part of several genes."""
        return np.delete(genes, gene, axis=0)
