"""Finding genes. A gene begins with a start codon, the pair of sites `(c, 255 - c)`; genes may overlap."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from animat.genomes import Genomes
from animat.kernels import Array, enlarged, inline, jit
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
    codons = np.empty((3, longest), np.int64)
    genes = np.empty(16 * width * genomes, np.uint8)
    gene_starts = np.zeros(genomes + 1, np.int64)
    count = 0
    for genome in range(genomes):
        start, length = starts[genome], starts[genome + 1] - starts[genome]
        found = _find_codons(sites, start, length, lowest, highest, codons)
        if (count + found) * width > len(genes):
            genes = enlarged(genes, count * width, (count + found) * width)
        for number in range(found):
            position, copied = codons[0, number], 0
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


@inline
def _find_codons(sites: Array, start: int, length: int, lowest: int, highest: int, room: Array) -> int:
    """List where the codons from `lowest` to `highest` begin in `room[0]`, and return how many there are."""
    codons, positions, hits = room[0], room[1], room[2]
    pairs, tiles, found = length - 1, np.uint64(0), np.uint64(0)
    # The tiles with a codon are listed first, as the CPU could not foresee a branch for them.
    for position in range(0, pairs & -TILE, TILE):
        own = _codons_in(sites, start + position, TILE, lowest, highest)
        positions[tiles], hits[tiles] = position, own
        tiles += np.uint64(own != 0)
    positions[tiles] = pairs & -TILE
    hits[tiles] = _codons_in(sites, start + positions[tiles], pairs & TILE - 1, lowest, highest)
    for tile in range(tiles + np.uint64(1)):
        left = hits[tile]
        while left:
            codons[found] = positions[tile] + lowest_bit(left)
            found, left = found + np.uint64(1), left & left - 1
    codons[found] = pairs
    return int(np.int64(found) + (sites[start + pairs] + sites[start] == 255))


@inline
def _codons_in(sites: Array, start: int, pairs: int, lowest: int, highest: int) -> int:
    first, second = load(sites, start, pairs), load(sites, start + 1, pairs)
    return int(np.int64(nonzero((first - lowest <= highest - lowest) & (first + second == 255))))


@jit
def whole_number(genes: Array, gene: int, first: int, sites: int) -> int:
    """One site of a gene, or two with the high one first."""
    high = np.int64(genes[gene, first])
    return int(high if sites == 1 else 256 * high + genes[gene, first + 1])
