"""Encodings: what a genome is made of, and how it varies."""

from animat.genomes._circular_bytes import CircularBytes, signed
from animat.genomes._crossover import DEFAULT_CROSSOVER
from animat.genomes._encoding import Coding, Encoding, Genomes, NamedOperators
from animat.genomes._graph import OPERATORS, Graph, GraphEncoding, Rates, Space
from animat.genomes._vectors import Bits, Reals, VectorCoding, VectorEncoding
from animat.settings import Family

KINDS: dict[str, type[Coding]] = {"reals": Reals, "bits": Bits, "graph": Graph}
"""Every coding of real parameters by its kind; the first is the default."""

FAMILY = Family(Coding, KINDS, "animat.genomes.VectorCoding")

__all__ = [
    "DEFAULT_CROSSOVER",
    "FAMILY",
    "KINDS",
    "OPERATORS",
    "Bits",
    "CircularBytes",
    "Coding",
    "Encoding",
    "Genomes",
    "Graph",
    "GraphEncoding",
    "NamedOperators",
    "Rates",
    "Reals",
    "Space",
    "VectorCoding",
    "VectorEncoding",
    "signed",
]
