"""Scoring and measuring batches of genomes."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from animat.brains import Brain, Networks
from animat.genomes import Genomes
from animat.kernels import Array
from animat.measures import Choice, column_of
from animat.problems._measuring import measure_behaviour, measure_structure, needs_recording, source_of
from animat.problems._recording import Recording
from animat.problems._register import Register
from animat.problems._rollout import roll_out
from animat.tasks import Task, Trials

# A recording should stay in the CPU's cache, unless that leaves too few episodes to hide Python's step.
_RECORDING_BYTES, _MOST_RECORDING_BYTES = 12 << 20, 64 << 20
_ENOUGH_EPISODES = 2_048
_CASE_SCORES_REMEMBERED = 1 << 20

Evaluate = Callable[[Genomes, Trials, Array], dict[str, Array]]
"""An `Evaluator`, or what stands for one in a problem without a brain."""


class Evaluator:
    """Evaluates genomes of one brain on one task.

    A network that it remembers is not run again in a world with the same key, unless it draws random numbers.
    So of all the trials that one evaluator gets, those with equal keys must have equal cases.
    """

    def __init__(
        self, brain: Brain, task: Task, measures: Sequence[Choice] = (), by_case: bool = False
    ) -> None:
        self._brain, self._task = brain, task
        # Signatures leave out parts that do nothing, so measures of structure cannot be remembered by them.
        self._structural = [str(choice) for choice in measures if source_of(choice) in ("links", "lengths")]
        self._measures = [choice for choice in measures if choice not in self._structural]
        self._names = "score", *map(column_of, self._measures)
        sources = set(map(source_of, self._measures))
        self._kept = "traces" in sources, not sources.isdisjoint(("node_steps", "reflexes"))
        self._episodes = min(task.episodes_at_once, brain.episodes_at_once)
        self._records = any(needs_recording(task, choice) for choice in self._measures)
        if self._records:
            size = Recording.bytes_per_episode(brain, task, traced="traces" in sources)
            room = np.clip(_ENOUGH_EPISODES * size, _RECORDING_BYTES, _MOST_RECORDING_BYTES)
            self._episodes = min(self._episodes, int(room) // max(1, size))
        self._by_case = by_case
        self._outcomes = Register(_CASE_SCORES_REMEMBERED // task.cases) if by_case else Register()
        self._known = np.empty((0, 0))

    @functools.cached_property
    def _networks(self) -> Register:
        """Only networks that draw need numbering apart from their outcomes."""
        return Register()

    def __call__(self, genomes: Genomes, trials: Trials, keys: Array) -> dict[str, Array]:
        """Columns with a value for each genome: `score` and the measures.

        A last column, `network`, is equal where two genomes of one world decode to the same network.
        `case_scores` is `[genome, case]`, with no cases unless they were asked for with `by_case`.

        Args:
            keys: A random key for each genome's brain.
        """
        networks = self._brain.decode(genomes, self._task.sensors, self._task.actions)
        salts = trials.keys[trials.worlds]
        if (chance := networks.chance) is not None and chance.any():
            distinct, _ = self._networks.number(networks.signatures, salts)
            numbers, new = self._outcomes.number(networks.signatures, salts ^ keys * chance)
        else:
            numbers, new = self._outcomes.number(networks.signatures, salts)
            distinct = numbers
        names = self._names
        if len(self._known) != self._outcomes.capacity:
            self._known = np.empty(
                (self._outcomes.capacity, len(names) + self._by_case * trials.cases.shape[1])
            )
        chunks = -(-len(new) // max(1, self._episodes // trials.cases.shape[1]))
        for number in range(chunks):
            chunk = new[number * len(new) // chunks : (number + 1) * len(new) // chunks]
            self._known[numbers[chunk]] = self._run(networks.take(chunk), trials.take(chunk), keys[chunk])
        known = self._known.take(numbers, axis=0)
        columns = dict(zip(names, known[:, : len(names)].T.copy(), strict=True))
        columns |= measure_structure(self._brain, self._task, genomes, self._structural)
        return {**columns, "case_scores": known[:, len(names) :], "network": distinct}

    def _run(self, networks: Networks, trials: Trials, keys: Array) -> Array:
        brain, task = self._brain, self._task
        recording = (
            Recording(brain, task, len(keys), trials.cases.shape[1], *self._kept) if self._records else None
        )
        episodes = roll_out(brain, networks, keys, task, trials, recording)
        scores = episodes.scores()
        measured = measure_behaviour(task, episodes, recording, self._measures).values()
        return np.column_stack([scores.mean(axis=1), *measured, *([scores] if self._by_case else [])])
