"""Finding genes. A gene begins with a start codon, the pair of sites `(c, 255 - c)`; genes may overlap."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from animat.genomes import Genomes
from animat.kernels import Array, enlarged, jit
from animat.kernels.tiles import TILE, copy_bytes, load, lowest_bit, nonzero


class Genes(NamedTuple):
    """Each gene's sites, `[gene, site]`. Genome `i` has the genes from `starts[i]` to `starts[i + 1]`."""

    sites: Array
    starts: Array

    @property
    def counts(self) -> Array:
        counts: Array = self.starts[1:] - self.starts[:-1]
        return counts

    def counts_of(self, codon: int) -> Array:
        """How many of each genome's genes begin with this site."""
        return np.diff(np.searchsorted(np.flatnonzero(self.sites[:, 0] == codon), self.starts))


def find_genes(genomes: Genomes, lengths: Mapping[int, int], wrap: bool = True) -> Genes:
    """The genes of each genome, in the order of their codons.

    Args:
        lengths: The sites in a gene, its codon included, by the codon's first site.
        wrap: Whether a gene may run over the end. If not, as in MABE, the first that reaches the last site
            is dropped with all that follow it.
    """
    by_codon = np.zeros(256, np.int64)
    by_codon[list(lengths)] = list(lengths.values())
    width = max(lengths.values())
    sites, starts = _find(genomes.values, genomes.starts, by_codon, min(lengths), max(lengths), width, wrap)
    return Genes(sites.reshape(-1, width), starts)


@jit
def _find(
    sites: Array, starts: Array, lengths: Array, lowest: int, highest: int, width: int, wrap: bool
) -> tuple[Array, Array]:
    genomes = len(starts) - 1
    longest = 0
    for genome in range(genomes):
        longest = max(longest, starts[genome + 1] - starts[genome])
    codons = np.empty(longest, np.int64)
    genes = np.empty(16 * width * genomes, np.uint8)
    gene_starts = np.zeros(genomes + 1, np.int64)
    count = 0
    for genome in range(genomes):
        start, length = starts[genome], starts[genome + 1] - starts[genome]
        found = _find_codons(sites, start, length, lowest, highest, codons)
        if (count + found) * width > len(genes):
            genes = enlarged(genes, count * width, (count + found) * width)
        for number in range(found):
            position, copied = codons[number], 0
            size = lengths[sites[start + position]]
            if size and not wrap and position + size >= length:
                break
            while copied < size:
                stretch = min(size - copied, length - position)
                copy_bytes(genes, count * width + copied, sites, start + position, stretch)
                position, copied = 0, copied + stretch
            count += size > 0
        gene_starts[genome + 1] = count
    return genes[: count * width], gene_starts


@jit
def _find_codons(sites: Array, start: int, length: int, lowest: int, highest: int, codons: Array) -> int:
    """List where the codons from `lowest` to `highest` begin, and return how many there are."""
    found, pairs = 0, length - 1
    for position in range(0, pairs, TILE):
        first = load(sites, start + position, pairs - position)
        second = load(sites, start + position + 1, pairs - position)
        hits = nonzero((first - lowest <= highest - lowest) & (first + second == 255))
        while hits:
            codons[found] = position + lowest_bit(hits)
            found += 1
            hits &= hits - np.uint64(1)
    if sites[start + pairs] + sites[start] == 255:
        codons[found] = pairs
        found += 1
    return found


@jit
def whole_number(genes: Array, gene: int, first: int, sites: int) -> int:
    """One site of a gene, or two with the high one first."""
    high = np.int64(genes[gene, first])
    return int(high if sites == 1 else 256 * high + genes[gene, first + 1])
