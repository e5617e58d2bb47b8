"""Running networks of continuous-time neurons.

Episodes are taken 16 at a time, whether they are one agent's cases or several agents. Such a block has
every link that any of its agents has, with a weight for each lane. A zero changes no sum, so an agent does
the same in any block.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from animat.genomes.rows import GAIN, GATE, PRODUCT, TIME_CONSTANT, WEIGHT, parts_of
from animat.kernels import Array, Ragged, inline, jit
from animat.kernels.maths import exp, finite, multiply_add, tanh
from animat.kernels.tiles import REALS, Tile, aligned_zeros, full, load, store

# A program begins with these. Then, for each block, come where its own words and its tiles start.
_NEURONS, _GATED, _CENTRED, _BLOCKS = range(4)

# A block's tiles: each node's output; each neuron's bias, rate and gain; the weights. Its words: for each
# neuron and kind of link, how many there are and then where the output of each source lies.
_OWN_TILES = GAIN + 1
_LAST_CODE = 1 << 32


@dataclass(frozen=True, slots=True)
class Circuits:
    """A word for each parameter that is not 0: its code, then its value. A time constant is given as a rate.

    Attributes:
        neurons: Those of the actions, the hidden ones, and any others.
        gated: Whether rates are logits, to which gates add.
        centred: Whether links carry outputs less one half.
        nudge: The state that the first neuron starts in. All others start at 0.
    """

    signatures: Ragged
    actions: int
    hidden: int
    neurons: int
    sensors: int
    gated: bool
    centred: bool
    nudge: float
    chance = None

    def take(self, indices: Array) -> Self:
        return replace(self, signatures=self.signatures.take(indices))

    def start(self, cases: int, keys: Array) -> "_Running":
        return _Running(self, len(keys), cases)


class _Running:
    def __init__(self, circuits: Circuits, agents: int, cases: int) -> None:
        words, actions, sensors = circuits.signatures, circuits.actions, circuits.sensors
        codes = (words.values >> np.uint64(32)).view(np.int64)
        values = words.values.astype(np.uint32).view(np.float32)
        layout = codes, values, words.starts, cases, sensors, circuits.neurons
        size, tiles = _lay_out(*layout, np.empty(0, np.uint32), np.empty(0, np.float32))
        self._program, self._tiles = np.zeros(size, np.uint32), aligned_zeros((tiles,), np.float32)
        _lay_out(*layout, self._program, self._tiles)
        self._program[:_BLOCKS] = circuits.neurons, circuits.gated, circuits.centred
        # The actions, and then each neuron's state.
        self._channels = aligned_zeros((actions + circuits.neurons, agents, cases), np.float32)
        self._actions = self._channels[:actions]
        self.memory = self._channels[2 * actions :][: circuits.hidden]
        self._idle = np.zeros((sensors, agents, cases), np.float32), np.arange(agents)
        self._channels[actions] = circuits.nudge
        self.set_memory(self.memory)

    def set_memory(self, memory: Array) -> None:
        self.memory[:] = memory
        _step(*self._idle, self._channels, self._program, self._tiles, False)

    def step(self, sensors: Array, running: Array) -> Array:
        _step(sensors, running, self._channels, self._program, self._tiles, True)
        return self._actions


@jit
def _lay_out(
    codes: Array,
    values: Array,
    starts: Array,
    cases: int,
    sensors: int,
    neurons: int,
    program: Array,
    tiles: Array,
) -> tuple[int, int]:
    """How many words and floats the blocks take. They are written only if there is room."""
    episodes, writes = (len(starts) - 1) * cases, len(program) > 0
    blocks, cursors = (episodes + REALS - 1) // REALS, np.empty(REALS, np.int64)
    word, tile = _BLOCKS + 2 * blocks, 0
    for block in range(blocks):
        if writes:
            program[_BLOCKS + 2 * block], program[_BLOCKS + 2 * block + 1] = word, tile
        first, stop = block * REALS, min(episodes, (block + 1) * REALS)
        first_agent, agents = first // cases, (stop - 1) // cases + 1 - first // cases
        for agent in range(agents):
            cursors[agent] = starts[first_agent + agent]
        own_tiles, group, counter = tile + (sensors + neurons) * REALS, -1, 0
        tile = own_tiles + _OWN_TILES * neurons * REALS
        while True:
            code = _LAST_CODE
            for agent in range(agents):
                if cursors[agent] < starts[first_agent + agent + 1]:
                    code = min(code, codes[cursors[agent]])
            target, kind, source, other = parts_of(code)
            reached = 3 * neurons - 1 if code == _LAST_CODE else 3 * (target - sensors) + kind - WEIGHT
            while group < reached:
                group, counter, word = group + 1, word, word + 1
            if code == _LAST_CODE:
                break
            place = own_tiles + (_OWN_TILES * (target - sensors) + kind) * REALS
            if kind >= WEIGHT:
                if writes:
                    program[counter] += 1
                    program[word + (kind == PRODUCT)], program[word] = other * REALS, source * REALS
                place, word, tile = tile, word + 1 + (kind == PRODUCT), tile + REALS
            for agent in range(agents):
                cursor, lane = cursors[agent], (first_agent + agent) * cases
                if cursor < starts[first_agent + agent + 1] and codes[cursor] == code:
                    cursors[agent] += 1
                    for episode in range(max(first, lane), min(stop, lane + cases) * writes):
                        tiles[place + episode - first] = values[cursor]
    return word, tile


@jit
def _step(sensors: Array, running: Array, channels: Array, program: Array, tiles: Array, move: bool) -> None:
    """One step of Euler's method if asked to `move`; then every output, from the states."""
    _, agents, cases = channels.shape
    plane, neurons, done = agents * cases, int(program[_NEURONS]), -1
    actions, shift = len(channels) - neurons, np.float32(0.0 if program[_CENTRED] else 0.5)
    for agent in running:
        for block in range(max(done + 1, agent * cases // REALS), ((agent + 1) * cases - 1) // REALS + 1):
            lane, outputs, done = block * REALS, int(program[_BLOCKS + 2 * block + 1]), block
            lanes, own = plane - lane, outputs + (len(sensors) + neurons) * REALS
            if move:
                for sensor in range(len(sensors)):
                    store(tiles, outputs + sensor * REALS, REALS, load(sensors, sensor * plane + lane, lanes))
                word, weight = int(program[_BLOCKS + 2 * block]), own + _OWN_TILES * neurons * REALS
                for neuron in range(neurons):
                    rate = _tile(tiles, own + (_OWN_TILES * neuron + TIME_CONSTANT) * REALS)
                    total, word, weight = _sum(
                        full(np.float32(0)), WEIGHT, program, word, tiles, weight, outputs
                    )
                    if program[_GATED]:
                        total, word, weight = _sum(total, PRODUCT, program, word, tiles, weight, outputs)
                        rate, word, weight = _sum(rate, GATE, program, word, tiles, weight, outputs)
                        rate = 1 / (1 + exp(0 - rate))
                    else:
                        word += 2
                    place = (actions + neuron) * plane + lane
                    state = load(channels, place, lanes)
                    store(channels, place, lanes, finite(multiply_add(rate, total - state, state)))
            for neuron in range(neurons):
                first = own + _OWN_TILES * neuron * REALS
                raised = load(channels, (actions + neuron) * plane + lane, lanes) + _tile(tiles, first)
                signed = tanh(raised * _tile(tiles, first + GAIN * REALS) * 0.5)
                store(
                    tiles, outputs + (len(sensors) + neuron) * REALS, REALS, multiply_add(signed, 0.5, shift)
                )
                if neuron < actions:
                    store(channels, neuron * plane + lane, lanes, signed)


@inline
def _tile(tiles: Array, start: int) -> Tile:
    return load(tiles, start, REALS)


@inline
def _sum(
    total: Tile, kind: int, program: Array, word: int, tiles: Array, weight: int, outputs: int
) -> tuple[Tile, int, int]:
    """Add one neuron's links of one kind, and say where the next words and weights start."""
    for _ in range(program[np.uint64(word)]):
        word += 1
        carried = _tile(tiles, outputs + program[np.uint64(word)])
        if kind == PRODUCT:
            word += 1
            carried = finite(carried * _tile(tiles, outputs + program[np.uint64(word)]))
        total, weight = multiply_add(_tile(tiles, weight), carried, total), weight + REALS
    return total, word + 1, weight
