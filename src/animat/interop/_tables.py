"""Our tables, for other tools."""

from pathlib import Path
from typing import get_args

import polars as pl

from animat.experiments import Results, Table, explaining_errors

# A spreadsheet would run text that begins so.
_FORMULA = r"^([=+\-@\t\r])"


def write_tables(results: Results, folder: str | Path) -> list[Path]:
    """Write each table that has rows as a CSV file. Text that could pass for a formula gets an apostrophe."""
    folder, files = Path(folder).expanduser(), []
    with explaining_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, pieces in (
            ("runs", [results.runs]),
            ("tests", [results.tests] if len(results.plan.tests) > 1 else []),
            ("operators", [results.operators] if "operators" in results.plan.tables else []),
            *(
                (table, results.pieces(table))
                for table in get_args(Table)[1:]
                if table in results.plan.tables
            ),
        ):
            file = folder / f"{name}.csv"
            for piece in (piece for piece in pieces if len(piece)):
                with file.open("ab" if file in files else "wb") as opened:
                    guarded = piece.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'$1"))
                    guarded.write_csv(opened, include_header=file not in files)
                files += [file] * (file not in files)
    return files
