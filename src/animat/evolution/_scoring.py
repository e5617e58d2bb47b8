"""Scoring the broods of several runs: on what selection sees, and on all the training cases."""

import numpy as np

from animat import own_code
from animat.errors import AnimatError
from animat.evolution._setup import Setup
from animat.kernels import Array
from animat.kernels.records import Record
from animat.kernels.streams import Purpose, stream_keys
from animat.problems import Evaluator, Training
from animat.search import Brood, Verdict


class Scoring:
    def __init__(self, setup: Setup, seeds: Array) -> None:
        self._setup, self._seeds = setup, seeds
        self._ceiling = setup.objective.ceiling_for(setup.r_max, setup.brain.hidden)
        self._training = Training(setup.task, setup.cases, seeds)
        self._runs = np.repeat(np.arange(len(seeds)), setup.search.brood_size)
        self._evaluate = Evaluator(
            setup.brain, setup.task, setup.objective.measures, setup.search.wants_cases
        )
        self._rescore = Evaluator(setup.brain, setup.task)

    def select(self, brood: Brood, generation: int) -> tuple[Record, Verdict]:
        """What the evaluator finds on this generation's cases, and what the search is told of it."""
        setup, trials = self._setup, self._training.selecting(generation, self._runs)
        found = self._evaluate(brood.genomes, trials, self._brain_keys(brood))
        scores = found["score"].reshape(brood.parents.shape)
        merit = own_code.call(setup.task.merit, scores, self._training.count)
        if not (finite := np.isfinite(scores) & np.isfinite(merit)).all():
            raise AnimatError(
                f"Agent {brood.ids[finite.argmin() % len(brood.ids)]} of generation {generation} has a score "
                "that is not a finite number, so it cannot be selected on. Make the task give a number for "
                "every agent."
            )
        by_case = found["case_scores"]
        if setup.search.wants_cases:
            by_case = np.column_stack([by_case, *setup.objective.bonuses(found, self._ceiling)])
        log_fitness = setup.objective.log_fitness(scores, merit, found, self._ceiling)
        return found, Verdict(log_fitness, by_case.reshape(*scores.shape, by_case.shape[1]))

    def contenders(self, brood: Brood, generation: int, scores: Array, unsolved: Array) -> Array:
        """Scores on all the training cases, `[run, agent]`, of those who may be best, or first to solve.

        Under a subset, those are its top scorer and, until a run is solved, all who solve the subset. The
        others get minus infinity.
        """
        if not self._training.partial:
            return scores
        chosen = self._setup.task.solved(scores) & unsolved[:, None]
        chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
        return self._whole(brood, generation, chosen)

    def everyone(self, brood: Brood, generation: int, scores: Array) -> Array:
        """Every agent's score on all the training cases."""
        return (
            self._whole(brood, generation, np.ones(scores.shape, bool)) if self._training.partial else scores
        )

    def _whole(self, brood: Brood, generation: int, chosen: Array) -> Array:
        agents, scores = np.flatnonzero(chosen), np.full(chosen.shape, -np.inf)
        trials = self._training.whole(generation, self._runs[agents])
        scores[chosen] = self._rescore(brood.genomes.take(agents), trials, self._brain_keys(brood)[agents])[
            "score"
        ]
        return scores

    def _brain_keys(self, brood: Brood) -> Array:
        return stream_keys(self._seeds, Purpose.BRAIN, brood.ids)
