"""The report of a study and the portrait of one agent: each a self-contained page, with its figures."""

from animat.report._agent._animation import Animation
from animat.report._agent._picture import Picture
from animat.report._agent._portrait import Portrait, show
from animat.report._study._page import write

__all__ = ["Animation", "Picture", "Portrait", "show", "write"]
