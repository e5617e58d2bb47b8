"""The state of one run: a record, whose keys are named here."""

import numpy as np

from animat.genomes import Encoding, Genomes
from animat.kernels import Array
from animat.kernels.records import Record, nest, nest_ragged, nested, nested_ragged
from animat.search import Births, Members, Pedigree

NOT_STARTED = -1
UNSOLVED = -1


class State:
    """
    Attributes:
        generation: The last that has been evaluated.
        solved_at: The evaluations up to the first agent that solved the present task.
        search, pedigree: What each of those saved.
        founders: Genomes to start from, until they are used.
    """

    def __init__(self, seed: int, founders: Genomes | None = None) -> None:
        self.seed, self.generation, self.evaluations, self.cpu_seconds = seed, NOT_STARTED, 0, 0.0
        self.search: Record = {}
        self.pedigree: Record = {}
        self.founders = founders
        self.forget_records()

    @classmethod
    def restore(cls, saved: Record) -> "State":
        state = cls(0, nested_ragged("founders", saved) if "founders.values" in saved else None)
        vars(state).update({name: value.item() for name, value in nested("figure", saved).items()})
        state.search = nested("search", saved)
        state.pedigree = nested("pedigree", saved)
        state.best = saved["best"]
        return state

    def save(self) -> Record:
        names = "seed", "generation", "evaluations", "cpu_seconds", "best_score", "solved_at"
        return {
            **nest("figure", {name: np.array(getattr(self, name)) for name in names}),
            **nest("search", self.search),
            **nest("pedigree", self.pedigree),
            **({} if self.founders is None else nest_ragged("founders", self.founders)),
            "best": self.best,
        }

    def forget_records(self) -> None:
        """Scores on another task say nothing of this one."""
        self.best_score, self.solved_at = -np.inf, UNSOLVED
        self.best: Array = np.empty(0)

    def note_best(self, scores: Array, genomes: Genomes, first: int = 0) -> None:
        """Take the scores of the genomes from `first` on."""
        if scores.max() > self.best_score:
            self.best_score, self.best = float(scores.max()), genomes[first + int(scores.argmax())].copy()

    @property
    def members(self) -> Members:
        return Members.restore(self.search)

    @property
    def births(self) -> Births:
        """The members, and their ancestors back to one that they share."""
        return Pedigree.saved_births(self.pedigree)

    def restore_pedigree(self, encoding: Encoding) -> Pedigree:
        pedigree = Pedigree(encoding, self.seed)
        return pedigree.restore(self.pedigree) if self.pedigree else pedigree
