"""Brains: what turns a genome into a network that senses, remembers and acts."""

from animat.brains._brain import Activity as Activity, Brain as Brain, Gate as Gate, Networks as Networks
from animat.brains._circuits import CTRNN, Circuit, CiTRuS
from animat.brains._dense import LSTM, RNN
from animat.brains._feedforward import BIAS as BIAS, Feedforward, Weights, Wiring as Wiring
from animat.brains._markov import Markov
from animat.brains._numpy_brain import NumpyBrain
from animat.brains._trees import GPForest, GPVector
from animat.settings import Family

KINDS: dict[str, type[Brain]] = {
    "markov": Markov,
    "rnn": RNN,
    "lstm": LSTM,
    "gp-forest": GPForest,
    "gp-vector": GPVector,
    "ctrnn": CTRNN,
    "citrus": CiTRuS,
    "feedforward": Feedforward,
}
"""Every brain by its kind; the first is the default."""

FAMILY = Family(Brain, KINDS, "animat.brains.NumpyBrain")  # type: ignore[type-abstract]

__all__ = [
    "CTRNN",
    "LSTM",
    "RNN",
    "CiTRuS",
    "Circuit",
    "Feedforward",
    "GPForest",
    "GPVector",
    "Markov",
    "NumpyBrain",
    "Weights",
]
