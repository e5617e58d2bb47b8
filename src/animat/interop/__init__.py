"""Other people's data."""

from animat.interop._states import measure_file

__all__ = ["measure_file"]
