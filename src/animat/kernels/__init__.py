"""What compiled code is built from: the jit decorator, random streams, tiles, channels and ragged batches."""

from animat.kernels._jit import apart, cpu_name, inline, jit
from animat.kernels._ragged import Array, Ragged, enlarged
from animat.kernels.channels import convert, pack, unpack, words_for

__all__ = [
    "Array",
    "Ragged",
    "apart",
    "convert",
    "cpu_name",
    "enlarged",
    "inline",
    "jit",
    "pack",
    "unpack",
    "words_for",
]
