"""Encodings: what a genome is made of, and how it varies."""

from animat.genomes._circular_bytes import CircularBytes, signed
from animat.genomes._encoding import Encoding, Genomes

__all__ = ["CircularBytes", "Encoding", "Genomes", "signed"]
