"""A search for those who keep their own loop."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from animat.brains import Brain
from animat.errors import InputError
from animat.genomes import Genomes
from animat.kernels import Array
from animat.measures import column_of
from animat.problems import Agent, Cases, encoding_for
from animat.search import GA, Brood, Members, Search, Verdict, logarithm
from animat.tasks import Task


class AskTell:
    """`ask` for agents, judge them as you like, and `tell` how they did. Higher is better.

    When to stop is up to you, so the search's `generations` has no say.

    Args:
        task: The task, or just its numbers of sensors and actions.
        search: By default, `GA()`.
        founders: Agents to make generation 0 of, in place of random ones.

    Attributes:
        generation: That of the agents that `ask` gives next, or that still wait for `tell`.
    """

    def __init__(
        self,
        brain: Brain,
        task: Task | tuple[int, int],
        search: Search | None = None,
        *,
        seed: int = 1,
        founders: Sequence[Agent] = (),
    ) -> None:
        self._brain, self._search = brain, GA() if search is None else search
        self._task = task if isinstance(task, Task) else None
        channels = (task.sensors, task.actions) if isinstance(task, Task) else task
        if not (isinstance(brain, Brain) and isinstance(self._search, Search) and np.shape(channels) == (2,)):
            raise InputError(
                "AskTell takes a brain, a task and a search, as in "
                "AskTell(brains.Markov(), tasks.BlockCatching(), search.GA())."
            )
        if self._search.start_from or self._search.stop_when_solved:
            raise InputError(
                "search: start_from and stop_when_solved would have no effect in a loop of your own. "
                "Pass agents as founders, and leave the loop yourself."
            )
        if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**63:
            raise InputError(f"seed: got {seed!r}. Pass a whole number of at least 0.")
        if not all(isinstance(agent, Agent) and agent.brain == brain for agent in founders):
            raise InputError("founders: pass a list of agents that have this brain.")
        encoding = encoding_for(brain, self._task, Cases()) if self._task else brain.encoding(*channels)
        self._given = [Genomes.of([encoding.read(agent.genome) for agent in founders])] if founders else []
        self._populations = self._search.populations(encoding, np.array([seed]), [])
        self._asked: Brood | None = None
        self.generation = 0

    def ask(self) -> list[Agent]:
        """The next generation."""
        if self._asked is not None:
            raise InputError("ask: the last agents have not been judged. Call tell first.")
        self._asked = self._populations.ask(self.generation, self._given)
        return self._agents(self._asked.genomes, np.arange(len(self._asked.ids)))

    def tell(
        self,
        fitness: ArrayLike,
        measures: Mapping[str, Any] | None = None,
        case_scores: ArrayLike | None = None,
    ) -> None:
        """Judge the agents of the last `ask`, in their order.

        Args:
            fitness: A number for each. Roulette draws in proportion to it, so there it cannot be negative.
            measures: For MAP-Elites, a number for each agent under the name of each axis.
            case_scores: For lexicase selection, `[agent, case]`.
        """
        if self._asked is None:
            raise InputError("tell: there are no agents to judge. Call ask first.")
        search, count = self._search, len(self._asked.ids)
        scores = _numbers("fitness", fitness, count)
        if search.uses_ratios and scores.min() < 0:
            raise InputError(
                f"fitness: agent {scores.argmin()} has {scores.min():g}, and roulette needs at least 0. "
                'Shift the values, or use selection = "tournament".'
            )
        by_case = (
            _numbers("case_scores", case_scores, count, axes=2)
            if search.wants_cases
            else np.empty((count, 0))
        )
        axes = np.empty((count, len(search.measures)))
        for axis, name in enumerate(map(column_of, search.measures)):
            given = measures.get(name) if isinstance(measures, Mapping) else None
            axes[:, axis] = _numbers(f'measures["{name}"]', given, count)
        rating = logarithm(scores) if search.uses_ratios else scores
        self._populations.tell(Verdict._make(values[None] for values in (scores, rating, by_case, axes)))
        self._asked, self.generation = None, self.generation + 1

    @property
    def population(self) -> list[Agent]:
        """The last generation, or the archive's elites: the fittest first."""
        if self._asked is not None or not self.generation:
            raise InputError("population: it is known only once the agents are judged. Call ask, then tell.")
        members = Members.restore(self._populations.save(0))
        return self._agents(members.genomes, members.ranking)

    def _agents(self, genomes: Genomes, order: Array) -> list[Agent]:
        return [Agent(self._brain, genomes[index].copy(), self._task) for index in order]


def _numbers(name: str, given: Any, count: int, axes: int = 1) -> Array:
    wanted = f"Pass {'a number' if axes == 1 else 'a row of numbers'} for each of the {count} agents."
    try:
        values = np.array(given, float)
    except (TypeError, ValueError):
        raise InputError(f"{name}: these are not all numbers. {wanted}") from None
    if values.ndim != axes or len(values) != count or not values.size:
        raise InputError(
            f"{name}: {'it is missing' if given is None else f'got shape {values.shape}'}. {wanted}"
        )
    if len(wrong := np.argwhere(~np.isfinite(values))):
        raise InputError(f"{name}: agent {wrong[0, 0]} has {values[tuple(wrong[0])]}. {wanted}")
    return values
