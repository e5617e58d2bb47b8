"""The report of a study and the portrait of one agent: each a self-contained page, with its figures."""

from typing import TYPE_CHECKING

from animat._startup import on_first_use

if TYPE_CHECKING:
    from animat.report._agent._animation import Animation
    from animat.report._agent._picture import Picture
    from animat.report._agent._portrait import Portrait, show
    from animat.report._study._page import write

__all__ = ["Animation", "Picture", "Portrait", "show", "write"]

__getattr__, __dir__ = on_first_use(
    __name__,
    {
        "_agent._animation": ["Animation"],
        "_agent._picture": ["Picture"],
        "_agent._portrait": ["Portrait", "show"],
        "_study._page": ["write"],
    },
)
