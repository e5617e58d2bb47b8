"""Running programs, an instruction at a time on a span of cases."""

import functools
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from animat.brains._draws import choose
from animat.brains._programs import operations as op
from animat.brains._programs._links import trace_links
from animat.brains._programs.code import CHANCE, COLUMNS, LEARNED, VALUES
from animat.brains._programs.learning import learn_and_choose
from animat.kernels import Array, Ragged, convert, jit
from animat.kernels.channels import copy_lanes
from animat.kernels.lookups import like
from animat.kernels.streams import draw
from animat.kernels.tiles import REALS, TILE, aligned_zeros, load, load_wide, store

# Enough cases to hide the choice of operation, and few enough for all values to stay in the nearest cache.
_SPAN = TILE


@dataclass(frozen=True)
class Programs:
    """A program for each network. Unless they are `real`, nodes come in and go out as bits."""

    signatures: Ragged
    sensors: int
    actions: int
    hidden: int
    real: bool

    @classmethod
    def of(cls, code: Array, starts: Array, sizes: tuple[int, int, int], real: bool = True) -> Self:
        """From finished programs laid end to end, and the numbers of sensors, actions and hidden nodes."""
        return cls(Ragged(code[: starts[-1]].view(np.uint64), starts // 2), *sizes, real)

    @property
    def chance(self) -> Array:
        return self.header(CHANCE) != 0  # type: ignore[no-any-return]

    def header(self, field: int) -> Array:
        column: Array = self.signatures.values.view(np.int32)[2 * self.signatures.starts[:-1] + field]
        return column

    def take(self, indices: Array) -> Self:
        return replace(self, signatures=self.signatures.take(indices))

    def start(self, cases: int, keys: Array) -> "_Running":
        return _Running(self, cases, keys)

    def links(self) -> Array:
        """The nodes that each node's next value is computed from, `[network, source, target]`."""
        return self._traced()[0]

    @functools.cached_property
    def written(self) -> Array:
        """Which actions and hidden nodes each program writes, `[node, network]`."""
        return self._traced()[1]

    def _traced(self) -> tuple[Array, Array]:
        code, starts = self.signatures.values.view(np.int32), 2 * self.signatures.starts
        return trace_links(code, starts, self.sensors, self.sensors + self.actions + self.hidden)


class _Running:
    def __init__(self, programs: Programs, cases: int, keys: Array) -> None:
        self._programs, self._steps, self._was_set = programs, 0, False
        words, starts = programs.signatures.values, programs.signatures.starts
        learned_starts = np.cumsum([0, *programs.header(LEARNED).tolist()]) * cases
        self._written = aligned_zeros((programs.actions + programs.hidden, len(keys), cases), np.float32)
        values = aligned_zeros((programs.header(VALUES).max() * _SPAN,), np.float32)
        learned = aligned_zeros((learned_starts[-1],), np.float32)
        code = words.view(np.int32), words.view(np.float32), 2 * starts
        self._state = *code, keys, self._written, values, learned, learned_starts

    @property
    def memory(self) -> Array:
        programs = self._programs
        return convert(self._written[programs.actions :], programs.hidden, programs.real)

    def set_memory(self, memory: Array) -> None:
        self._written[self._programs.actions :] = convert(memory, self._programs.hidden, real=True)
        self._was_set = True

    def step(self, sensors: Array, running: Array) -> Array:
        programs = self._programs
        _step(convert(sensors, programs.sensors, real=True), running, self._steps, *self._state)
        if self._was_set:  # A program counts on the nodes that it never writes being 0 already.
            self._written[:, running] *= programs.written[:, running, None]
            self._was_set = False
        self._steps += 1
        return convert(self._written[: programs.actions], programs.actions, programs.real)


@jit
def _step(
    sensors: Array,
    running: Array,
    step: int,
    code: Array,
    reals: Array,
    starts: Array,
    keys: Array,
    written: Array,
    values: Array,
    learned: Array,
    learned_starts: Array,
) -> None:
    """`code` and `reals` are the same words, read as whole numbers and as floats."""
    _, agents, cases = written.shape
    plane, spare = agents * cases, np.empty(3 * TILE, np.uint8)
    for agent in running:
        for case in range(0, cases, _SPAN):
            lane, lanes = agent * cases + case, min(_SPAN, cases - case)
            word, result, table, drawn = starts[agent] + COLUMNS, _SPAN, learned_starts[agent], 0
            while word < starts[agent + 1]:
                at = np.uint64(word)
                operation, constant = code[at], int(np.int64(code[at + np.uint64(3)]))
                first, second = code[at + np.uint64(1)] * _SPAN, code[at + np.uint64(2)] * _SPAN
                word += COLUMNS
                if operation >= op.CONSTANT and lanes > _SPAN // 2:
                    wide = op.apply(
                        operation, load_wide(values, first, _SPAN), load_wide(values, second, _SPAN), constant
                    )
                    store(values, result, _SPAN, wide)
                elif operation >= op.CONSTANT:
                    for part in range(0, lanes, REALS):
                        a, b = load(values, first + part, REALS), load(values, second + part, REALS)
                        store(values, result + part, REALS, op.apply(operation, a, b, constant))
                elif operation == op.SENSE:
                    copy_lanes(values, result, sensors, constant * plane + lane, lanes)
                elif operation == op.RECALL:
                    copy_lanes(values, result, written, constant * plane + lane, lanes)
                elif operation == op.KEEP:
                    copy_lanes(written, constant * plane + lane, values, first, lanes)
                else:
                    # By its turn among the draws, so that knocking out another gate leaves its luck alone.
                    key, size = draw(draw(draw(keys[agent], step), drawn), case), constant * COLUMNS
                    drawn += 1
                    if operation == op.CHOOSE:
                        columns = choose(
                            reals, word, like(spare, load_wide(values, first, _SPAN)), lanes, key, spare
                        )
                        store(values, result, _SPAN, like(values, columns))
                    else:
                        own = table + case * size
                        for part in range(lanes * (step == 0)):
                            copy_lanes(learned, own + part * size, reals, word, size)
                        learn_and_choose(learned, own, size, values, first, second, result, lanes, key)
                        table += cases * size
                    word += size
                result += _SPAN
