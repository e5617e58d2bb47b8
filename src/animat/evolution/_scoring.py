"""Scoring the broods of several runs: on what selection sees, and on all the training cases."""

import numpy as np

from animat import own_code
from animat.errors import AnimatError
from animat.evolution._setups._search import SearchSetup
from animat.genomes import Genomes
from animat.kernels import Array
from animat.kernels.streams import Purpose, stream_keys
from animat.measures import column_of
from animat.problems import brain_keys
from animat.search import Verdict
from animat.tasks import Trials


class Scoring:
    """Each method takes the genomes of all the runs, and the birth numbers that they have in each."""

    def __init__(self, setup: SearchSetup, seeds: Array) -> None:
        self._setup, self._seeds = setup, seeds
        objective = setup.followed
        self._factors = objective.factors(setup.sizes)
        self._training = setup.training(seeds)
        wanted = *objective.measures, *setup.search.measures, *filter(None, [setup.judge.loss])
        measures = {column_of(choice): choice for choice in wanted}
        self._measured, self._axes = list(measures), list(map(column_of, setup.search.measures))
        self._evaluate = setup.evaluator(list(measures.values()), setup.search.wants_cases)
        self._rescore = setup.evaluator()
        self.proofs = [(proof.judge, proof.evaluator()) for proof in setup.proofs]

    def select(self, genomes: Genomes, ids: Array, generation: int) -> tuple[Verdict, Array]:
        """What the search is told of this generation's cases, and a number for each network."""
        setup, shape = self._setup, (len(self._seeds), len(ids))
        trials = self._training.selecting(
            0 if setup.search.keeps_its_luck else generation, np.arange(shape[0]).repeat(shape[1])
        )
        found = self._evaluate(genomes, trials, self._brain_keys(ids))
        scores = found["score"].reshape(shape)
        rated = 1 - found[loss].reshape(shape) if (loss := setup.judge.loss) else scores
        merit = own_code.call(setup.judge.merit, rated, self._training.count)
        for name, values in (("score", scores + merit), *((name, found[name]) for name in self._measured)):
            if not (finite := np.isfinite(values)).all():
                raise AnimatError(
                    f"Agent {ids[finite.argmin() % len(ids)]} of generation {generation} has a {name} that "
                    "is not a finite number, so it cannot be selected on. Make it a number for every agent."
                )
        bonuses, by_case = [factor.bonus(found) for factor in self._factors], found["case_scores"]
        if setup.search.wants_cases:
            by_case = np.column_stack([by_case, *bonuses])
        measures = np.empty((*shape, len(self._axes)))
        for axis, name in enumerate(self._axes):
            measures[..., axis] = found[name].reshape(shape)
        log_fitness = setup.objective.log_fitness(rated, merit, bonuses)
        verdict = Verdict(scores, log_fitness, by_case.reshape(*shape, by_case.shape[1]), measures)
        return verdict, found["network"]

    def contenders(
        self, genomes: Genomes, ids: Array, generation: int, scores: Array, unsolved: Array
    ) -> Array:
        """Scores on all the training cases, `[run, agent]`, of those who may be best, or first to solve.

        Under a subset, those are its top scorer and, until a run is solved, all who solve the subset. The
        others get minus infinity.
        """
        if not self._training.partial:
            return scores
        chosen = self._setup.judge.solved(scores) & unsolved[:, None]
        chosen[np.arange(len(scores)), scores.argmax(axis=1)] = True
        return self._whole(genomes, ids, generation, chosen)

    def everyone(self, genomes: Genomes, ids: Array, generation: int, scores: Array) -> Array:
        """Every agent's score on all the training cases."""
        if not self._training.partial:
            return scores
        return self._whole(genomes, ids, generation, np.ones(scores.shape, bool))

    def is_proved(self, genome: Genomes, run: int) -> bool:
        """Whether an agent of one run also solves each of the task's proofs."""
        (key,) = keys = stream_keys(self._seeds[run : run + 1], Purpose.TESTING, np.zeros(1, np.int64))
        return all(
            proof.solved(
                evaluate(genome, Trials.alike(np.arange(proof.cases), 1, key), brain_keys(keys))["score"]
            )
            for proof, evaluate in self.proofs
        )

    def _whole(self, genomes: Genomes, ids: Array, generation: int, chosen: Array) -> Array:
        agents, scores = np.flatnonzero(chosen), np.full(chosen.shape, -np.inf)
        trials = self._training.whole(generation, agents // len(ids))
        scores[chosen] = self._rescore(genomes.take(agents), trials, self._brain_keys(ids)[agents])["score"]
        return scores

    def _brain_keys(self, ids: Array) -> Array:
        return stream_keys(self._seeds, Purpose.BRAIN, ids)
