"""The options that choose one agent, for any command that takes one. `_choosing` acts on them."""

from pathlib import Path
from typing import Annotated

import typer

Source = Annotated[
    Path, typer.Argument(metavar="DIR_OR_AGENT", help="A results folder, or an agent's JSON file.")
]
Condition = Annotated[str | None, typer.Option(metavar="NAME", help="Only runs of this condition.")]
Replicate = Annotated[int | None, typer.Option(metavar="N", help="Only this replicate, from 0.")]
Where = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="Only runs with this swept value. Repeatable.")
]
Generation = Annotated[
    int | None, typer.Option(metavar="G", help="The final agent's ancestor in this generation.")
]
Best = Annotated[bool, typer.Option("--best", help="The best agent of any generation, not the final one.")]
Code = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE.py", help="Run this file, which defines your own task or brain. Repeatable."),
]
