"""The report: one self-contained page, and its figures as files."""

from animat.report._page import write

__all__ = ["write"]
