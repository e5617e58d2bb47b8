"""Reading tables as people save them from Excel, R or pandas. A value is never guessed, or dropped unsaid."""

from animat.tables._columns import read_columns
from animat.tables._header import Header, find_header, number_columns

__all__ = ["Header", "find_header", "number_columns", "read_columns"]
