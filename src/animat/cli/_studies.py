"""The command that lists the bundled studies."""

from typing import Annotated

import typer

_HEADINGS = {
    "figure": "The dissertation's figures",
    "question": "Questions that it left open",
    "other": "Other studies",
}


def studies(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The study to print.")] = None,
) -> None:
    """List the bundled studies, or print one as a file to edit."""
    from animat import studies as bundled

    if name is not None:
        print(bundled.text(name), end="")
        return
    listed = [study for study in bundled.catalogue().values() if study.group in _HEADINGS]
    costs = bundled.costs()
    names, folders = (
        max(map(len, texts)) for texts in zip(*((s.name, s.path.stem) for s in listed), strict=True)
    )
    for group, heading in _HEADINGS.items():
        print(heading)
        for study in (study for study in listed if study.group == group):
            if group == "other":
                print(f"{study.name:<{names}}  {study.summary}")
            else:
                cost = _rough(costs[study.name]["cpu_seconds"])
                print(f"{study.name:<{names}}{cost:>7}  {study.path.stem:<{folders}}  {study.summary}")
        print()
    print(
        "Times are rough CPU times on one core of an AMD Zen 3; `animat run NAME --dry-run` tries yours.\n"
        "After the time comes the study's folder in runs/. Studies with one folder make no run twice."
    )


def _rough(seconds: float) -> str:
    hours = seconds / 3_600
    return f"{max(1, round(seconds / 60))} min" if hours < 1 else f"{hours:,.{int(hours < 10)}f} h"
