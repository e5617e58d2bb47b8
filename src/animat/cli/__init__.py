"""The command line. Each command imports what it needs, so that help and errors come at once."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import animat
from animat._startup import collect_less
from animat.cli._exchange import export, import_mabe, measure
from animat.cli._run import run
from animat.cli._show import show
from animat.cli._studies import studies
from animat.errors import AnimatError

app = typer.Typer(
    help="Evolve artificial brains and measure what they come to know.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"animat {animat.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


app.command()(run)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The condition to compare with. [default: the file's, control, or the first]"
        ),
    ] = None,
) -> None:
    """Write DIR/report.html, and each figure as SVG and PDF."""
    results = animat.load(folder)
    page = animat.report.write(results, baseline=baseline)
    print(f"Report: {page}\nFigures: {page.parent / 'figures'}")


for _command in (show, measure, import_mabe, export, studies):
    app.command()(_command)


@app.command()
def settings() -> None:
    """List every setting of an experiment file, with its default."""
    from animat.experiments import settings_reference

    print(settings_reference(), end="")


def main() -> None:
    collect_less()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As in workers. Its idle threads spin.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="animat")
    except AnimatError as error:
        sys.exit(f"error: {error}")
