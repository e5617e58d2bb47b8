"""Encodings: what a genome is made of, and how it varies."""

from animat.genomes._bit_rows import BitRows as BitRows
from animat.genomes._circular_bytes import CircularBytes, signed as signed
from animat.genomes._crossover import (
    DEFAULT_CROSSOVER as DEFAULT_CROSSOVER,
    Crossover as Crossover,
    from_mate as from_mate,
    mates_stretch as mates_stretch,
)
from animat.genomes._encoding import (
    BY_RATE as BY_RATE,
    Coding as Coding,
    Encoding as Encoding,
    Examples as Examples,
    Genomes as Genomes,
    Informed as Informed,
    NamedOperators as NamedOperators,
)
from animat.genomes._gismo._graph import (
    OPERATORS as OPERATORS,
    Graph,
    GraphEncoding as GraphEncoding,
    Rates,
    Space as Space,
)
from animat.genomes._schemas import Schema as Schema
from animat.genomes._vectors import (
    Bits,
    Reals,
    VectorCoding as VectorCoding,
    VectorEncoding as VectorEncoding,
    gap_to_flip as gap_to_flip,
)
from animat.settings import Family

KINDS: dict[str, type[Coding]] = {"reals": Reals, "bits": Bits, "graph": Graph}
"""Every coding of real parameters by its kind; the first is the default."""

FAMILY = Family(Coding, KINDS, "animat.genomes.VectorCoding")

VECTORS = Family(VectorCoding, {"reals": Reals, "bits": Bits}, "animat.genomes.VectorCoding")  # type: ignore[type-abstract]
"""Those that code for any numbers, and not only a network's."""

__all__ = ["Bits", "CircularBytes", "Graph", "Rates", "Reals"]
