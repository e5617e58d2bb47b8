"""The Markov Brain (dissertation, section 2.3.1)."""

from typing import Literal, Self

from pydantic import Field, model_validator

from animat.brains._brain import Brain
from animat.brains._markov._genes import DETERMINISTIC_CODON, read_gates
from animat.brains._markov._logic import LogicNetworks
from animat.brains._markov._nodes import node_layout
from animat.errors import SettingsError
from animat.genomes import CircularBytes, Encoding, Genomes
from animat.settings import OneOrMore


class Markov(Brain):
    """Logic gates that read and write a shared row of nodes: sensors, then actions, then hidden nodes.

    Each start codon in the genome begins a gene for one gate, with one to four inputs and outputs. All gates
    update at once, and a node is on when any gate writes 1 to it. Genes are laid out as in MABE.
    """

    kind: Literal["markov"] = "markov"
    gates: OneOrMore[Literal["deterministic"]] = Field(("deterministic",), min_length=1)
    """The kinds of gate that genes may code for."""
    hidden: int = Field(8, ge=0, le=4_096)
    """Hidden nodes: the memory that R is measured on."""
    outputs_readable: bool = False
    """Whether gates can read the last step's actions. If not, those nodes read as 0."""
    wrap_genes: bool = True
    """Whether a gene may run over the end of the genome. If not, it is dropped, as in MABE."""
    seeded_gates: int = Field(6, ge=0, le=10_000)
    """Start codons written into each founder's random genome."""
    genome: CircularBytes = Field(default_factory=CircularBytes)
    """The genome and its mutations."""

    @model_validator(mode="after")
    def _check_gates(self) -> Self:
        if len(set(self.gates)) < len(self.gates):
            raise SettingsError(("gates",), "a kind of gate is listed twice. List each once.")
        return self

    @property
    def memory_nodes(self) -> int:
        return self.hidden

    def encoding(self, sensors: int, actions: int) -> Encoding:
        return self.genome.encoding((DETERMINISTIC_CODON,) * self.seeded_gates)

    def decode(self, genomes: Genomes, sensors: int, actions: int) -> LogicNetworks:
        layout = node_layout(sensors, actions, self.hidden, self.outputs_readable)
        return LogicNetworks(layout, *read_gates(genomes, layout, self.wrap_genes))
