"""The command that looks inside one agent."""

from pathlib import Path
from typing import Annotated

import typer

import animat
from animat.cli._agent_options import Best, Code, Condition, Generation, Replicate, Source, Where
from animat.errors import InputError


def show(
    source: Source,
    condition: Condition = None,
    replicate: Replicate = None,
    where: Where = None,
    generation: Generation = None,
    best: Best = False,
    cases: Annotated[
        list[int] | None,
        typer.Option(
            "--case", metavar="N", help="A case to animate. Repeatable. [default: four, evenly spread]"
        ),
    ] = None,
    largest_subset: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The most nodes in a subset, for fragmentation and flow. [default: automatic]",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The page. [default: in DIR, or beside the agent's file]"),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Also save the agent, with its task.")
    ] = None,
    code: Code = None,
) -> None:
    """Write a page on one agent: wiring, behaviour, what it knows.

    Of several runs that fit the options, the one with the top score is shown.
    """
    from animat.cli._choosing import choose_agent

    agent, title, stem = choose_agent(source, condition, replicate, where, generation, best, code)
    out = out or stem.with_name(f"{stem.name}.html")
    if out.expanduser().resolve() in {path.expanduser().resolve() for path in (source, save) if path}:
        raise InputError(f"--out: the page would replace {out}. Give it a name of its own, ending in .html.")
    portrait = animat.report.show(agent, animate=cases, largest_subset=largest_subset, title=title)
    print(portrait)
    if save:
        print(f"Agent: {agent.save(save)}")
    print(f"Page: {portrait.save(out)}")
