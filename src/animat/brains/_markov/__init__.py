"""The Markov Brain (dissertation, sections 1.1.1 and 2.3.1)."""

from typing import Literal, Self

from pydantic import Field, model_validator

from animat.brains._brain import Gate, Networks
from animat.brains._gene_brain import GeneBrain
from animat.brains._genes import Genes, find_genes
from animat.brains._markov._gates import gate_programs
from animat.brains._markov._genes import FEEDBACK, GATE_KINDS, PROBABILISTIC, gene_lengths, silenced
from animat.brains._markov._logic import LogicNetworks
from animat.brains._markov._nodes import NodeLayout, node_layout
from animat.brains._markov._tables import read_gates
from animat.brains._markov._wiring import gate_links, read_gate
from animat.errors import SettingsError
from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.settings import OneOrMore

_Gate = Literal["deterministic", "probabilistic", "gp", "ann", "neat", "feedback"]
_DRAWING = PROBABILISTIC, FEEDBACK


class Markov(GeneBrain):
    """Gates that read and write a shared row of nodes: sensors, then actions, then hidden nodes.

    Each start codon in the genome begins a gene for one gate, with one to four inputs and outputs. All gates
    update at once, and what they write to one node is summed.
    """

    kind: Literal["markov"] = "markov"
    gates: OneOrMore[_Gate] = Field(("deterministic",), min_length=1)
    """The kinds of gate that genes may code for. The first five together are the Buffet."""
    outputs_readable: bool = False
    """Whether gates can read the last step's actions. If not, those nodes read as 0."""
    wrap_genes: bool = True
    """Whether a gene may run over the end of the genome. If not, it is dropped, as in MABE."""
    seeded_gates: int | None = Field(None, ge=0, le=10_000)
    """Start codons of each kind in a founder's random genome. Default: 6 deterministic, 3 of any other."""

    @model_validator(mode="after")
    def _check_gates(self) -> Self:
        if len(set(self.gates)) < len(self.gates):
            raise SettingsError(("gates",), "a kind of gate is listed twice. List each once.")
        if self.binarize != "median" and not self.real:
            raise SettingsError(
                ("binarize",), "would have no effect, as these gates write bits. Leave it out."
            )
        return self

    @property
    def real(self) -> bool:
        return any(GATE_KINDS[name].real for name in self.gates)

    @property
    def involves_chance(self) -> bool:
        return any(GATE_KINDS[name].codon in _DRAWING for name in self.gates)

    @property
    def episodes_at_once(self) -> int:
        return 1 << 17 if self._has_only_tables else super().episodes_at_once

    @property
    def _has_only_tables(self) -> bool:
        return {"deterministic", "probabilistic"}.issuperset(self.gates)

    def encoding(self, sensors: int, actions: int) -> Encoding:
        kinds = sorted(GATE_KINDS[name] for name in self.gates)
        counts = [kind.seeded if self.seeded_gates is None else self.seeded_gates for kind in kinds]
        return self.genome.encoding(
            tuple(k.codon for k, n in zip(kinds, counts, strict=True) for _ in range(n))
        )

    def genes(self, genomes: Genomes, sensors: int, actions: int) -> Genes:
        lengths = gene_lengths(self.gates, self._layout(sensors, actions).address_sites)
        return find_genes(genomes, lengths, self.wrap_genes)

    def build(self, genes: Genes, sensors: int, actions: int) -> Networks:
        layout = self._layout(sensors, actions)
        if self._has_only_tables:
            return LogicNetworks(layout, *read_gates(genes, layout))
        return gate_programs(genes, layout, (sensors, actions, self.hidden), self.real)

    def links(self, genomes: Genomes, sensors: int, actions: int) -> Array:
        """Each input of a gate is linked to each of its outputs, whatever the gate makes of it."""
        genes, layout = self.genes(genomes, sensors, actions), self._layout(sensors, actions)
        return gate_links(*genes, layout.nodes, layout.address_sites, sensors + actions + self.hidden)

    def describe(self, genomes: Genomes, sensors: int, actions: int) -> dict[str, Array]:
        genes = self.genes(genomes, sensors, actions)
        kinds = {f"gates.{name}": genes.counts_of(GATE_KINDS[name].codon) for name in self.gates}
        return {"gates": genes.counts, **kinds}

    def list_gates(self, genome: Genomes, sensors: int, actions: int) -> list[Gate]:
        genes, layout = self.genes(genome, sensors, actions).sites, self._layout(sensors, actions)
        return [read_gate(genes, gene, layout) for gene in range(len(genes))]

    def knock_out(self, genes: Array, gene: int, sensors: int, actions: int) -> Array:
        """A gate that draws stays, always giving 0, as later gates would otherwise get its numbers."""
        if genes[gene, 0] in _DRAWING:
            return silenced(genes, gene, self._layout(sensors, actions).address_sites)
        return super().knock_out(genes, gene, sensors, actions)

    def _layout(self, sensors: int, actions: int) -> NodeLayout:
        return node_layout(sensors, actions, self.hidden, self.outputs_readable)
