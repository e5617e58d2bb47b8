"""Encodings: what a genome is made of, and how it varies."""

from animat.genomes._bit_rows import BitRows
from animat.genomes._circular_bytes import CircularBytes, signed
from animat.genomes._crossover import DEFAULT_CROSSOVER, Crossover, from_mate, mates_stretch
from animat.genomes._encoding import (
    BY_RATE,
    Coding,
    Encoding,
    Examples,
    Genomes,
    Informed,
    NamedOperators,
)
from animat.genomes._graph import OPERATORS, Graph, GraphEncoding, Rates, Space
from animat.genomes._schemas import Schema
from animat.genomes._vectors import Bits, Reals, VectorCoding, VectorEncoding, gap_to_flip
from animat.settings import Family

KINDS: dict[str, type[Coding]] = {"reals": Reals, "bits": Bits, "graph": Graph}
"""Every coding of real parameters by its kind; the first is the default."""

FAMILY = Family(Coding, KINDS, "animat.genomes.VectorCoding")

VECTORS = Family(VectorCoding, {"reals": Reals, "bits": Bits}, "animat.genomes.VectorCoding")  # type: ignore[type-abstract]
"""Those that code for any numbers, and not only a network's."""

__all__ = [
    "BY_RATE",
    "DEFAULT_CROSSOVER",
    "FAMILY",
    "KINDS",
    "OPERATORS",
    "VECTORS",
    "BitRows",
    "Bits",
    "CircularBytes",
    "Coding",
    "Crossover",
    "Encoding",
    "Examples",
    "Genomes",
    "Graph",
    "GraphEncoding",
    "Informed",
    "NamedOperators",
    "Rates",
    "Reals",
    "Schema",
    "Space",
    "VectorCoding",
    "VectorEncoding",
    "from_mate",
    "gap_to_flip",
    "mates_stretch",
    "signed",
]
