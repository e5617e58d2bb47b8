"""The command that runs an experiment."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import animat
from animat.errors import InputError, SettingsError

_INTERRUPTED = 130


def run(
    file_or_study: Annotated[
        str, typer.Argument(metavar="FILE_OR_STUDY", help="A TOML file, or the name of a bundled study.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The results folder. [default: runs/NAME]")
    ] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Processes. [default: all cores]")] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Replace a setting, as in search.generations=500. Repeatable."
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Show the plan, with estimates of time and disk, and write nothing."),
    ] = False,
    accept_changes: Annotated[
        bool,
        typer.Option(
            "--accept-changes", help="Go on although your own code or data has changed, and record that."
        ),
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use the workers of a running Dask cluster.")
    ] = None,
    slurm: Annotated[bool, typer.Option("--slurm", help="Start the workers as SLURM jobs.")] = False,
    partition: Annotated[str | None, typer.Option(metavar="NAME", help="With --slurm.")] = None,
    account: Annotated[str | None, typer.Option(metavar="NAME", help="With --slurm.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="SLURM jobs at a time. [default: 1]")] = None,
    cores: Annotated[int | None, typer.Option(metavar="N", help="For each job. [default: 8]")] = None,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="For each job, as in 16G. [default: 1G a core]")
    ] = None,
    walltime: Annotated[
        str | None,
        typer.Option(metavar="H:MM:SS", help="For each job; it is then replaced. [default: 1:00:00]"),
    ] = None,
    interface: Annotated[
        str | None, typer.Option(metavar="NAME", help="The network that the jobs use, as in ib0.")
    ] = None,
    sbatch: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION", help="For sbatch, as in --sbatch=--qos=long. Repeatable."),
    ] = None,
) -> None:
    """Run an experiment, or resume or extend it."""
    from animat import experiments
    from animat.cli import _display
    from animat.workers import keep_freed_memory

    of_slurm = {
        "partition": partition,
        "account": account,
        "jobs": jobs,
        "cores": cores,
        "memory": memory,
        "walltime": walltime,
        "interface": interface,
        "sbatch": sbatch,
    }
    executor = _place(
        scheduler, slurm, {name: value for name, value in of_slurm.items() if value is not None}
    )
    experiment = experiments.Experiment.from_file(file_or_study, overrides or ())
    if dry_run:
        left = experiments.estimate(
            experiment, out, workers=workers, executor=executor, accept_changes=accept_changes
        )
        _display.show_plan(left.plan, left)
        return
    keep_freed_memory()
    try:
        results = experiments.run(
            experiment, out, workers=workers, executor=executor, accept_changes=accept_changes
        )
    except (KeyboardInterrupt, SystemExit) as stop:
        print("\nStopped. Run the same command again to resume.", file=sys.stderr)
        raise typer.Exit(getattr(stop, "code", _INTERRUPTED)) from None
    _display.show_summary(results)


def _place(scheduler: str | None, slurm: bool, of_slurm: dict[str, Any]) -> "animat.Slurm | str | None":
    if slurm and scheduler:
        raise InputError("--slurm starts a scheduler of its own. Leave out --slurm or --scheduler.")
    if of_slurm and not slurm:
        raise InputError(f"--{next(iter(of_slurm))}: would have no effect. Add --slurm, or leave it out.")
    try:
        return animat.Slurm(**of_slurm) if slurm else scheduler
    except SettingsError as error:
        raise InputError(f"--{error}") from None
