"""The report of a study and the portrait of one agent: each a self-contained page, with its figures."""

from animat.report._animation import Animation
from animat.report._page import write
from animat.report._picture import Picture
from animat.report._portrait import Portrait, show

__all__ = ["Animation", "Picture", "Portrait", "show", "write"]
