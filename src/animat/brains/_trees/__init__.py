"""Genetic programming trees that grow gene by gene (dissertation, sections 3.3.7 to 3.3.9)."""

from animat.brains._trees._forest import GPForest
from animat.brains._trees._vector import GPVector

__all__ = ["GPForest", "GPVector"]
