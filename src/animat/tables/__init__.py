"""Reading tables as people save them from Excel, R or pandas. A value is never guessed, or dropped unsaid."""

from animat.tables._header import Header, find_header
from animat.tables._values import read_columns

__all__ = ["Header", "find_header", "read_columns"]
