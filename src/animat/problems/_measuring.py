"""Taking measures of a batch of agents: ours, those that the task reports, and users' functions."""

import math
import numbers
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

import numpy as np

from animat import own_code
from animat.brains import Brain
from animat.errors import OwnCodeError, SettingsError, suggest
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.records import Record, concatenate
from animat.measures import CATALOGUE, Choice, Sizes, column_of, count_cycles
from animat.problems._recording import Recording, Trace
from animat.tasks import Episodes, ReportingEpisodes, Task

# So that rounding in a sum can never decide a selection.
_DECIMALS = 9

_LINKS_AT_ONCE = 1 << 22

_REMEDIES = {
    "hidden": "memory. Raise brain.hidden",
    "concepts": "concepts. Name some in the task",
    "irrelevant": "an irrelevant concept. Name one in the task, as colour = true does in block catching",
    "sensors": "sensors. Give the task some",
}


def sizes_of(brain: Brain, task: Task) -> Sizes:
    bits = [math.log2(values) for values in task.concept_values.values()]
    irrelevant = sum(bits[place] for place in task.irrelevant_concepts)
    longest = brain.encoding(task.sensors, task.actions).longest
    return Sizes(task.sensors, task.actions, brain.hidden, sum(bits) - irrelevant, irrelevant, longest)


def check_measures(
    choices: Sequence[Choice], brain: Brain, task: Task, key: tuple[str, ...], selected: bool
) -> None:
    """Refuse, as the setting `key`, a measure that is unknown, or `selected` on and always 0."""
    known = [*CATALOGUE, *task.report_names]
    for name in (choice for choice in choices if isinstance(choice, str)):
        if name not in known:
            problem = (
                f'"{name}" is not known. {suggest(name, known)} Or name a function, as "my_file.py:name".'
            )
            raise SettingsError(key, problem)
        for need in CATALOGUE[name].needs if selected and name in CATALOGUE else ():
            if not getattr(sizes_of(brain, task), need):
                problem = (
                    f"would have no effect, as {name} is 0 without {_REMEDIES[need]}, or choose another."
                )
                raise SettingsError(key, problem)


def source_of(choice: Choice) -> str:
    """One of the catalogue's sources, `reports` or `traces`."""
    if not isinstance(choice, str):
        return "traces"
    return CATALOGUE[choice].source if choice in CATALOGUE else "reports"


def needs_recording(task: Task, choice: Choice) -> bool:
    """Without concepts, the measures about them have no value."""
    about_concepts = choice in CATALOGUE and "concepts" in CATALOGUE[str(choice)].needs
    return source_of(choice) != "reports" and bool(task.concept_values or not about_concepts)


def measure_behaviour(
    task: Task, episodes: Episodes, recording: Recording | None, choices: Sequence[Choice]
) -> Record:
    return {
        column_of(choice): _of_behaviour(task, episodes, recording, choice).round(_DECIMALS)
        for choice in choices
    }


def measure_structure(brain: Brain, task: Task, genomes: Genomes, names: Sequence[str]) -> Record:
    found = {name: CATALOGUE[name].of(genomes.lengths) for name in names if source_of(name) == "lengths"}
    if wired := [name for name in names if name not in found]:
        found |= concatenate(
            [
                {name: CATALOGUE[name].of(links).round(_DECIMALS) for name in wired}
                for links in _links(brain, task, genomes)
            ]
        )
    return found


def describe(brain: Brain, task: Task, genomes: Genomes) -> Record:
    """What results say of every agent's make-up."""
    return {
        **brain.describe(genomes, task.sensors, task.actions),
        **concatenate(list(map(count_cycles, _links(brain, task, genomes)))),
        "genome_length": genomes.lengths,
    }


def _links(brain: Brain, task: Task, genomes: Genomes) -> Iterator[Array]:
    step = max(1, _LINKS_AT_ONCE // (task.sensors + task.actions + brain.hidden) ** 2)
    for first in range(0, len(genomes), step):
        some = genomes.take(np.arange(first, len(genomes))[:step]) if step < len(genomes) else genomes
        yield brain.links(some, task.sensors, task.actions)


def _of_behaviour(task: Task, episodes: Episodes, recording: Recording | None, choice: Choice) -> Array:
    if choice in task.report_names and choice not in CATALOGUE:
        values = cast(ReportingEpisodes, episodes).reported()[task.report_names.index(choice)]
        return np.ma.filled(np.ma.masked_invalid(values).mean(axis=1), np.nan)
    if recording is None or not needs_recording(task, choice):  # Or it is what another stage's task reports.
        return np.full(len(episodes.scores()), np.nan)
    if not isinstance(choice, str):
        return np.array([_own_measure(choice, trace) for trace in recording.traces])
    return CATALOGUE[choice].of(getattr(recording, CATALOGUE[choice].source))


def _own_measure(function: Callable[..., Any], trace: Trace) -> float:
    value = own_code.call(function, trace)
    if not isinstance(value, numbers.Real | np.bool_):
        raise OwnCodeError(f"{own_code.name_of(function)}: it returned {value!r:.60}. Return one number.")
    return float(value)
