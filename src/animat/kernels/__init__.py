"""What compiled code is built from: the one jit decorator, random streams, tiles and ragged batches."""

from animat.kernels._jit import cpu_name, jit
from animat.kernels._packing import pack, unpack, words_for
from animat.kernels._ragged import Array, Ragged

__all__ = ["Array", "Ragged", "cpu_name", "jit", "pack", "unpack", "words_for"]
