"""A run as a value, and what a worker does with it. Nothing here reads or writes a file."""

from animat.evolution._evolution import NOT_STARTED, UNSOLVED
from animat.evolution._setup import MAX_RUNS, Setup
from animat.evolution._worker import Segment, advance, load_kernels, serve

__all__ = ["MAX_RUNS", "NOT_STARTED", "UNSOLVED", "Segment", "Setup", "advance", "load_kernels", "serve"]
