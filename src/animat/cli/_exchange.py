"""The commands that take data from other programs, and give them ours."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

import animat
from animat.cli._agent_options import Best, Code, Condition, Generation, Replicate, Source, Where
from animat.errors import InputError

_ENDINGS = {"phylogeny": "-phylogeny.csv", "graphml": ".graphml", "tpm": "-tpm.npz"}


def measure(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with a row for each sample.")],
    world: Annotated[
        str, typer.Option(metavar="A,B", help="Columns of the world's state, by name or pattern.")
    ],
    memory: Annotated[str, typer.Option(metavar="C,D", help='Columns of memory, such as "h*".')],
    sensors: Annotated[
        str, typer.Option(metavar="E,F", help="Columns of what is sensed.", show_default=False)
    ] = "",
    binarize: Annotated[
        Literal["median", "sign"] | None,
        typer.Option(case_sensitive=False, help="How to cut columns with fractional values into bits."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure R, its floor and smearedness in a table of recorded states."""
    found = animat.interop.measure_file(file, world, memory, sensors, binarize=binarize)
    if as_json:
        print(json.dumps(found._asdict()))
        return
    for name, value in found._asdict().items():
        print(f"{name:<8} {value:,}" if name == "samples" else f"{name:<8} {value:.4f} bits")
    if found.R_floor > found.R / 2:
        print(
            "Chance alone accounts for most of this R. Record more samples, or measure fewer memory columns."
        )


def import_mabe(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A MABE run, or a folder with a subfolder for each.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The results folder to make.")],
) -> None:
    """Make a results folder of block-catching runs of MABE."""
    results, genomes, checked, agreeing = animat.interop.import_mabe(folder, out)
    runs, last = len(results.runs), results.plan.cells[0].generations
    print(
        f"Imported {runs:,} run{'s' * (runs > 1)}, up to the last ancestor with a genome: generation "
        f"{last:,}."
    )
    print(
        f"Scored {genomes:,} genomes again. Of {checked:,} that can be compared, {agreeing:,} have "
        "MABE's score."
    )
    print(f"Next: animat report {shlex.quote(str(results.path))}")


def export(
    source: Source,
    form: Annotated[
        Literal["csv", "phylogeny", "graphml", "tpm"],
        typer.Option(
            "--to",
            case_sensitive=False,
            help=(
                "All the tables; one run's phylogeny; one agent's wiring, or its transition matrix for PyPhi."
            ),
        ),
    ] = "csv",
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The file, or for csv the folder. [default: in DIR]")
    ] = None,
    condition: Condition = None,
    replicate: Replicate = None,
    where: Where = None,
    generation: Generation = None,
    best: Best = False,
    code: Code = None,
    assume_independent: Annotated[
        bool, typer.Option("--assume-independent", help="For tpm: keep only each node's own chances.")
    ] = False,
) -> None:
    """Write results in forms that other tools read.

    Of several runs that fit the options, the one with the top score is taken.
    """
    from animat.cli._choosing import choose_agent, choose_run

    of_agents = "graphml", "tpm"
    for option, given, forms in (
        (
            "--condition, --replicate or --where",
            (condition, replicate, where or None) != (None,) * 3,
            tuple(_ENDINGS),
        ),
        ("--generation, --best or --code", generation is not None or best or code, of_agents),
        ("--assume-independent", assume_independent, ("tpm",)),
    ):
        if given and form not in forms:
            raise InputError(
                f"{option} would have no effect with --to {form}. It is for: {', '.join(forms)}."
            )
    if form not in of_agents and source.expanduser().is_file():
        raise InputError(
            f"{source}: --to {form} needs a results folder. For one agent, choose graphml or tpm."
        )
    if out and out.expanduser().resolve() == source.expanduser().resolve() and form != "csv":
        raise InputError(f"--out: this would replace {source}. Give the file a name of its own.")

    if form == "csv":
        results = animat.load(source)
        print("Wrote:", *animat.interop.write_tables(results, out or results.path / "csv"), sep="\n  ")
    elif form == "phylogeny":
        run = choose_run(source, condition, replicate, where)
        out = out or run.results.path / f"{run.name}{_ENDINGS[form]}"
        file = animat.interop.write_phylogeny(
            run.results, out, run.cell.condition, run.replicate, where=run.cell.point
        )
        print(f"The phylogeny of {run.title}: {file}")
    else:
        agent, title, stem = choose_agent(source, condition, replicate, where, generation, best, code)
        out = out or stem.with_name(stem.name + _ENDINGS[form])
        if form == "graphml":
            file = animat.interop.write_graphml(agent, out)
        else:
            file = animat.interop.write_transition_matrix(agent, out, assume_independent=assume_independent)
        print(f"{title}: {file}")
