"""Brains: what turns a genome into a network that senses, remembers and acts."""

from animat.brains._brain import Activity, Brain, Networks
from animat.brains._markov import Markov

KINDS: dict[str, type[Brain]] = {"markov": Markov}
"""Every brain by its kind; the first is the default."""

__all__ = ["KINDS", "Activity", "Brain", "Markov", "Networks"]
