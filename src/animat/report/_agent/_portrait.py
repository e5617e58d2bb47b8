"""Everything about one agent: its figures one by one, and together as a page."""

import base64
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from animat import inspection
from animat.errors import InputError
from animat.measures.subsets import subset_bound
from animat.problems import Agent, chosen_trials
from animat.report._agent import _animation, _charts, _gait_diagram, _networks, _state_graph
from animat.report._agent._page import framed, render, write_page
from animat.report._agent._picture import Picture
from animat.report._figures import ONE_COLUMN, paper_style
from animat.settings import as_toml
from animat.tasks import Hexapod, Legged, Task

Normalise = Literal["entropy", "memory"] | None

_ANIMATED_CASES = 4
_FIGURES = (
    *("gait", "wiring", "node_concept_matrix", "gate_knockouts", "node_knockouts"),
    *("fragmentation_matrix", "information_flow", "state_transitions"),
)


def show(
    agent: Agent,
    task: Task | None = None,
    *,
    animate: ArrayLike | None = None,
    normalise: Normalise = "entropy",
    largest_subset: int | None = None,
    threshold: float | None = None,
    seed: int = 0,
    title: str = "An agent",
) -> "Portrait":
    """See inside an agent, on all the cases of a task: by default, its own.

    Args:
        animate: The numbers of the cases to animate, and to draw the gait of; by default four, evenly spread.
        normalise: The fragmentation matrix shows bits as a share of the concept's entropy, or of what the
            whole memory knows of it, or with None as they are.
        largest_subset, threshold: As in `inspection.fragmentation` and `inspection.information_flow`, each
            of which has its own defaults.
        seed: As in `evaluate`.
    """
    nodes, (task, _) = inspection.nodes(agent, task), agent.on(task)
    if normalise not in _charts.FRAGMENTATION_SCALES:
        raise InputError(f'normalise: {normalise!r} is not known. Pass "entropy", "memory" or None.')
    subset_bound(len(nodes.hidden), largest_subset)
    if animate is None:
        animate = np.unique(np.linspace(0, task.cases - 1, _ANIMATED_CASES).round().astype(int))
    cases = chosen_trials(task, animate, seed).cases[0].tolist()
    return Portrait(agent, task, cases, normalise, largest_subset, threshold, seed, title)


class Portrait:
    """What `show` gives. It displays in a notebook, and so does each of its figures.

    A figure is made when it is first asked for, and is None if this agent and task have nothing to put in it.

    Attributes:
        outcome: As from `evaluate`.
    """

    def __init__(
        self,
        agent: Agent,
        task: Task,
        animated: list[int],
        normalise: Normalise,
        largest_subset: int | None,
        threshold: float | None,
        seed: int,
        title: str,
    ) -> None:
        self.agent, self.task, self.title, self.seed = agent, task, title, seed
        self._observed, self._nodes = inspection.Observed(agent, task, seed), inspection.nodes(agent, task)
        self.outcome = self._observed.outcome
        self._animated, self._normalise, self._largest_subset = animated, normalise, largest_subset
        self._flow_threshold = inspection.FLOW_THRESHOLD if threshold is None else threshold
        self._threshold = inspection.FRAGMENTATION_THRESHOLD if threshold is None else threshold

    def __repr__(self) -> str:
        return "\n".join([self.title, *self.summary])

    def _repr_html_(self) -> str:
        return framed(self._page)

    def save(self, path: str | Path) -> Path:
        """Write one HTML file that needs nothing else."""
        return write_page(path, self._page)

    @property
    def figures(self) -> dict[str, Picture]:
        """The figures that there are, by the names of their attributes."""
        return {name: picture for name in _FIGURES if (picture := getattr(self, name))}

    @property
    def summary(self) -> list[str]:
        """The main findings, in a few sentences."""
        outcome, hidden, cases = self.outcome, self._nodes.hidden, self.task.cases
        lines = [f"Score {outcome.score:.3f}{f' on all {cases:,} cases' * (cases > 1)}."]
        if isinstance(self.task, Hexapod):
            tripods = self._tripods["tripod"].sum()
            verdict = (
                f"a tripod in {tripods} of {cases:,} cases"
                if cases > 1
                else f"{'a' if tripods else 'no'} tripod"
            )
            lines.append(f"The gait is {verdict}.")
        if not hidden:
            lines.append("The brain has no hidden nodes, so there is no memory to measure.")
        elif not self.task.concept_values:
            lines.append("The task names no concepts, so what the memory knows is not measured.")
        else:
            lines.append(
                f"R is {outcome.R:.3f} bits, where chance would give {outcome.R_floor:.3f}. "
                f"Smearedness: Sn {outcome.Sn:.3f}, Sc {outcome.Sc:.3f}."
            )
        for parts, table in (("gates", self._without_gates), ("hidden nodes", self._without_nodes)):
            if len(table):
                lowered = (table["score_change"] < 0).sum()
                lines.append(f"Knockouts lower the score for {lowered} of {len(table)} {parts}.")
        return lines

    @functools.cached_property
    def animation(self) -> _animation.Animation:
        return _animation.animate(self.task, self._nodes, self.outcome, self._animated, self.seed)

    @functools.cached_property
    def gait(self) -> Picture | None:
        if not isinstance(self.task, Legged):
            return None
        table = inspection.gait(self._observed, self.task, seed=self.seed)
        caption = "A foot that is down bears no weight once it trails too far, so a long bar may be a stall."
        titles = {case: self._title_of_walk(case) for case in self._animated}
        return _picture(caption, table, _gait_diagram.draw_gait, self.task, table, titles)

    @functools.cached_property
    def wiring(self) -> Picture | None:
        table = inspection.wiring(self._observed, self.task)
        caption = "Which nodes go into which in one update. Hidden nodes with no links are left out."
        return _picture(caption, table, _networks.draw_wiring, self._nodes, table, self._without_gates)

    @functools.cached_property
    def node_concept_matrix(self) -> Picture | None:
        table = inspection.node_concept_matrix(self._observed, self.task, seed=self.seed)
        caption = "A row with several dark cells is a smeared node, and such a column a smeared concept."
        return _picture(caption, table, _charts.draw_node_concept_matrix, table)

    @functools.cached_property
    def gate_knockouts(self) -> Picture | None:
        table, note = self._without_gates, "Each gate is removed in turn."
        labels = [f"{gate} {kind}" for gate, kind in table["gate", "kind"].iter_rows()]
        caption = "Gates that back each other up show no effect alone."
        return _picture(caption, table, _charts.draw_knockouts, table, labels, "gates", note)

    @functools.cached_property
    def node_knockouts(self) -> Picture | None:
        table, note = self._without_nodes, "Each node in turn is set to 0 after every step."
        caption = "Knowing is not using: a node's loss may cost information and leave the score as it was."
        return _picture(caption, table, _charts.draw_knockouts, table, table["node"], "hidden nodes", note)

    @functools.cached_property
    def fragmentation_matrix(self) -> Picture | None:
        table = inspection.fragmentation_matrix(
            self._observed, self.task, largest_subset=self._largest_subset, seed=self.seed
        )
        caption = "A concept is fragmented if only large subsets know it."
        details = self._nodes.hidden, table, self._fragmentation, self._normalise, self._threshold
        return _picture(caption, table, _charts.draw_fragmentation, *details)

    @functools.cached_property
    def information_flow(self) -> Picture | None:
        table = inspection.information_flow(
            self._observed,
            self.task,
            threshold=self._flow_threshold,
            largest_subset=self._largest_subset,
            seed=self.seed,
        )
        caption = (
            "Which nodes predict which; they need not be wired together. With chance, real values or many "
            "nodes, most sources add a little and so count as necessary."
        )
        return _picture(caption, table, _networks.draw_flow, self._nodes, table, self._flow_threshold)

    @functools.cached_property
    def state_transitions(self) -> Picture | None:
        if not self._nodes.hidden:
            return None
        table = inspection.state_transitions(self._observed, self.task, seed=self.seed)
        caption = "How the memory moved from state to state, over all the cases."
        return _picture(caption, table, _state_graph.draw_state_graph, self._nodes.hidden, table)

    @functools.cached_property
    def _tripods(self) -> pl.DataFrame:
        return inspection.tripod(self._observed, self.task, seed=self.seed)

    def _title_of_walk(self, case: int) -> str:
        title = f"Case {case}: score {self.outcome.case_scores[case]:.3f}"
        if isinstance(self.task, Hexapod):
            tripod, cycle = self._tripods["tripod", "cycle"].row(case)
            title += f" with{'' if self.task.sensing[case] else 'out'} sensors; "
            title += (
                f"{'a' if tripod else 'no'} tripod, in cycles of {cycle:.1f}" if cycle else "no common rhythm"
            )
        return title

    @functools.cached_property
    def _without_gates(self) -> pl.DataFrame:
        return inspection.gate_knockouts(self._observed, self.task, seed=self.seed)

    @functools.cached_property
    def _without_nodes(self) -> pl.DataFrame:
        return inspection.node_knockouts(self._observed, self.task, seed=self.seed)

    @functools.cached_property
    def _fragmentation(self) -> pl.DataFrame:
        return inspection.fragmentation(
            self._observed,
            self.task,
            threshold=self._threshold,
            largest_subset=self._largest_subset,
            seed=self.seed,
        )

    @functools.cached_property
    def _page(self) -> str:
        figures = {
            name: {
                "caption": picture.caption,
                "data": base64.b64encode(picture._repr_svg_().encode()).decode(),
                "wide": picture.figure.get_figwidth() > ONE_COLUMN,
            }
            for name, picture in self.figures.items()
        }
        parts = {"brain": self.agent.brain, "task": self.task}
        return render(
            title=self.title,
            portrait=self,
            episodes=self.animation.episodes,
            figures=figures,
            gates=self._without_gates.to_dicts(),
            fragmentation=self._fragmentation.to_dicts(),
            threshold=self._threshold,
            settings=[
                f"{name}.{key} = {as_toml(value)}"
                for name, part in parts.items()
                for key, value in part.model_dump(mode="json").items()
            ],
        )


def _picture(caption: str, table: pl.DataFrame, draw: Callable[..., Figure], *details: Any) -> Picture | None:
    if table.is_empty():
        return None
    with paper_style():
        return Picture(caption, draw(*details), table)
