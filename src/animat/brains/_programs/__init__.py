"""Programs: the one engine for brains whose genes say what to compute.

A brain translates each genome into instructions (`code`), and `Programs` runs them on tiles of cases.
"""

from animat.brains._programs._running import Programs

__all__ = ["Programs"]
