"""The CTRNN (Beer, 1995), and CiTRuS, which adds gated rates and product weights."""

import functools
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from animat import genomes as codings
from animat.brains._brain import Brain
from animat.brains._circuits._blueprints import Wiring, blueprint
from animat.brains._circuits._layouts import Fixed, Growing, Layout
from animat.brains._circuits._running import Circuits
from animat.errors import InputError, SettingsError
from animat.genomes import Coding, Encoding, Genomes, Graph, Reals, Space, VectorCoding
from animat.genomes.rows import (
    BIAS,
    GAIN,
    GATE,
    KIND,
    MAX_NODES,
    PRODUCT,
    TARGET,
    TIME_CONSTANT,
    WEIGHT,
    codes_of,
)
from animat.kernels import Array, Ragged

_Range = Annotated[tuple[Annotated[float, Field(gt=0, le=1e6)], ...], Field(min_length=2, max_length=2)]
_AnyCoding = Annotated[SerializeAsAny[Coding], BeforeValidator(codings.FAMILY.build), codings.FAMILY]

_SENSORY_GAINS = 1.0, 5.0

# Legs that all start alike, and sense nothing, would never fall out of step.
_NUDGE = 0.1

# A rate this near 1 is 1 in single floats.
_FASTEST_LOGIT = 20.0


class Circuit(NamedTuple):
    """One network's parameters. Neurons are those of the actions, the hidden ones, then any sensory ones.

    Attributes:
        weights: `[source, neuron]`, where the sources are the sensors and then the neurons.
        time_constants: That of a neuron which a growing network lacks is NaN.
        gates, products: For CiTRuS, `[source, neuron]` and `[source, later source, neuron]`.
    """

    weights: ArrayLike
    biases: ArrayLike
    time_constants: ArrayLike
    gains: ArrayLike = 1.0
    gates: ArrayLike = 0.0
    products: ArrayLike = 0.0


class CTRNN(Brain):
    """Leaky neurons with logistic outputs: one for each action, and the hidden ones.

    In a graph genome `hidden` is the most that can grow, and those that have not read as 0.
    """

    gated: ClassVar[bool] = False

    kind: Literal["ctrnn"] = "ctrnn"
    genome: _AnyCoding = Field(default_factory=Reals)
    wiring: Wiring = "full"
    """Everything to every neuron; sensory, hidden and motor layers; or six coupled copies of a circuit."""
    mirrored: bool = False
    """Whether the network stays the same when sensors, actions and hidden nodes are each reversed."""
    start: Literal["random", "centre-crossing"] = "random"
    """The founders' biases."""
    centred: bool | None = None
    """Whether links carry outputs less one half. Default: only in a graph genome, which needs that."""
    dt: float = Field(0.1, gt=0, le=1e6)
    """The time that one step stands for."""
    time_constants: _Range = (0.5, 10.0)
    """The least and the greatest. None may be below `dt`, so that every network is stable."""
    max_weight: float = Field(16.0, gt=0, le=1e6)
    """Weights run from minus this to this."""
    max_bias: float = Field(16.0, ge=0, le=1e6)
    """And biases likewise. With 0, a centred CTRNN answers opposite sensors with opposite actions."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        fastest, slowest = self.time_constants
        if not self.dt <= fastest <= slowest:
            problem = (
                f"give two in rising order, from dt ({self.dt:g}) up. A neuron faster than a step is "
                "unstable."
            )
            raise SettingsError(("time_constants",), problem)
        grows = isinstance(self.genome, Graph)
        for name, wrong, reason in (
            ("wiring", grows and self.wiring != "full", "a graph genome evolves its own"),
            ("mirrored", grows and self.mirrored, "a graph genome has no symmetry"),
            ("mirrored", self.wiring == "legs" and self.mirrored, "all legs are alike already"),
            ("centred", grows and self.centred is False, "a graph genome's operators need centred links"),
        ):
            if wrong:
                raise SettingsError((name,), f"{reason}. Leave it out.")
        return self

    @property
    def is_centred(self) -> bool:
        return bool(self.centred) or isinstance(self.genome, Graph)

    def encoding(self, sensors: int, actions: int) -> Encoding:
        return _layout(self, sensors, actions).encoding

    def decode(self, genomes: Genomes, sensors: int, actions: int) -> Circuits:
        layout = _layout(self, sensors, actions)
        owners, rows, values = layout.parameters(genomes)
        timed, values = rows[:, KIND] == TIME_CONSTANT, values.astype(np.float32)
        rates = np.minimum(self.dt / values[timed].astype(float), 1)
        if self.gated:
            with np.errstate(divide="ignore"):
                rates = np.minimum(np.log(rates) - np.log1p(-rates), _FASTEST_LOGIT)
        values[timed] = rates
        kept, nudge = values != 0, _NUDGE * (self.wiring == "legs")
        words = (codes_of(rows) << 32 | values.view(np.uint32))[kept].view(np.uint64)
        signatures = Ragged(words, owners[kept].searchsorted(np.arange(len(genomes) + 1)))
        return Circuits(
            signatures, actions, self.hidden, layout.neurons, sensors, self.gated, self.is_centred, nudge
        )

    def links(self, genomes: Genomes, sensors: int, actions: int) -> Array:
        """A weight of 0 is no link, and nor is a state's lingering. A sensory neuron counts as its sensor."""
        nodes = sensors + actions + self.hidden
        owners, rows, values = _layout(self, sensors, actions).parameters(genomes)
        links, used = np.zeros((len(genomes), nodes, nodes), bool), (values != 0) & (rows[:, TARGET] < nodes)
        target, kind, source, other = rows.T
        for ends, chosen in ((source, used & (kind >= WEIGHT)), (other, used & (kind == PRODUCT))):
            links[owners[chosen], ends[chosen] % nodes, target[chosen]] = True
        return links

    def describe(self, genomes: Genomes, sensors: int, actions: int) -> dict[str, Array]:
        owners, rows, _ = _layout(self, sensors, actions).parameters(genomes)
        counted = {"neurons": rows[:, KIND] == BIAS, "weights": rows[:, KIND] >= WEIGHT}
        return {name: np.bincount(owners[chosen], minlength=len(genomes)) for name, chosen in counted.items()}

    def circuit(self, genome: Any, sensors: int, actions: int) -> Circuit:
        """The parameters that a genome codes for."""
        layout = _layout(self, sensors, actions)
        _, rows, values = layout.parameters(Genomes.of([layout.encoding.read(genome)]))
        arrays = {
            kind: np.full(shape, np.nan if kind == TIME_CONSTANT else 0.0)
            for kind, shape in self._shapes(sensors, actions).items()
        }
        for (target, kind, *ends), value in zip(rows.tolist(), values, strict=True):
            arrays[kind][*ends[: arrays[kind].ndim - 1], target - sensors] = value
        return Circuit(*arrays.values())

    def genome_of(self, circuit: Circuit, sensors: int, actions: int) -> Array:
        """The genome that codes for a circuit; in bits, the nearest."""
        shapes = self._shapes(sensors, actions)
        try:
            arrays = [
                np.broadcast_to(np.asarray(given, float), shape)
                for given, shape in zip(circuit, shapes.values(), strict=False)
            ]
        except ValueError:
            raise InputError(
                f"circuit: give weights of shape {shapes[WEIGHT]}, and a bias and a time constant for "
                "each neuron."
            ) from None
        if any(np.any(given) for given in circuit[len(shapes) :]):
            raise InputError("circuit: a CTRNN has no gates or products. Use CiTRuS.")
        present, found = ~np.isnan(arrays[2]), []
        for kind, array in zip(shapes, arrays, strict=True):
            for *ends, neuron in np.argwhere(array if kind >= WEIGHT else present).tolist():
                found.append((sensors + neuron, kind, *[*ends, 0, 0][:2], array[*ends, neuron]))
        table = np.array(found)
        return _layout(self, sensors, actions).genome(table[:, :-1].astype(np.int64), table[:, -1])

    def _shapes(self, sensors: int, actions: int) -> dict[int, tuple[int, ...]]:
        """Of the arrays of a `Circuit`, in order, by kind."""
        neurons = _layout(self, sensors, actions).neurons
        nodes = sensors + neurons
        extras = {GATE: (nodes, neurons), PRODUCT: (nodes, nodes, neurons)} if self.gated else {}
        return {WEIGHT: (nodes, neurons), **dict.fromkeys((BIAS, TIME_CONSTANT, GAIN), (neurons,)), **extras}


class CiTRuS(CTRNN):
    """A CTRNN whose links may also gate a neuron's rate, or carry the product of two outputs.

    Its equations are our reconstruction. Without such links it is the CTRNN.
    """

    gated: ClassVar[bool] = True

    kind: Literal["citrus"] = "citrus"  # type: ignore[assignment]


@functools.lru_cache(maxsize=32)
def _layout(brain: CTRNN, sensors: int, actions: int) -> Layout:
    if (nodes := sensors * (1 + (brain.wiring == "layered")) + actions + brain.hidden) > MAX_NODES:
        raise SettingsError(
            ("hidden",), f"with the task's this makes {nodes} nodes, and the limit is {MAX_NODES}. Use fewer."
        )
    poised, (fastest, slowest) = brain.start == "centre-crossing", brain.time_constants
    if isinstance(brain.genome, Graph):
        space = Space(
            sensors,
            actions,
            brain.hidden,
            brain.gated,
            brain.max_weight,
            brain.max_bias,
            (fastest, slowest),
            poised,
        )
        return Growing(brain.genome.encoding(space), actions + brain.hidden)
    ranges = [
        (-brain.max_bias, brain.max_bias),
        (fastest, slowest),
        _SENSORY_GAINS,
        *[(-brain.max_weight, brain.max_weight)] * 3,
    ]
    fixed = blueprint(brain.wiring, brain.mirrored, brain.gated, sensors, actions, brain.hidden)
    resting = 0.5 * (not brain.is_centred) if poised else None
    return Fixed(fixed, cast(VectorCoding, brain.genome), np.array(ranges), sensors, resting)
