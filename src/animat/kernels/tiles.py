"""Tiles: 64 bytes that a kernel treats as one value, with NumPy's operators.

The lanes of a tile are of its array's type: 64 bytes, say, or 16 single floats or 8 doubles.

LLVM maps a tile onto the vector registers that the CPU has. Numba's own vectoriser widens bytes to 64
bits and checks for overlap in every short loop, so the hottest kernels say what they mean instead.
A number stands for a copy in each lane. Bytes wrap at 256, and their comparisons give 255 or 0; those of
floats give 1 or 0. These functions exist only inside kernels, and honour `NUMBA_BOUNDSCHECK`.
"""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from animat.kernels._lowering import (
    INDEX,
    TILE,
    TileType,
    address_of,
    as_bytes,
    call,
    first_tile,
    primitive,
    scalar,
    spread,
    suffix,
    vector,
)

__all__ = ["TILE"]

REALS = TILE // 4
"""The lanes of a tile of single floats."""

Tile = Any


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    """An array whose tiles each lie in one line of the cache. This one is called from Python."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + TILE, np.uint8)
    first = -room.__array_interface__["data"][0] % TILE
    return np.ndarray(shape, dtype, room, first)


def _span(context: Any, builder: Any, array: Any, start: Any, count: Any, kind: TileType) -> tuple[Any, ...]:
    """The address of an item for each lane of a tile, their type, whether all are wanted, and which are."""
    wanted, items = scalar(context, builder, count), kind.of(context.get_data_type(array[0].dtype))
    whole = builder.icmp_signed(">=", wanted, INDEX(kind.lanes))
    address = address_of(context, builder, array, start, builder.select(whole, INDEX(kind.lanes), wanted))
    # A comparison, as only CPUs with mask registers can cheaply spread the bits of a word over lanes.
    numbers = ir.Constant(kind.of(ir.IntType(kind.dtype.bitwidth)), list(range(kind.lanes)))
    limits = spread(builder, builder.trunc(wanted, numbers.type.element), kind)
    return (
        builder.bitcast(address, items.as_pointer()),
        items,
        whole,
        builder.icmp_signed("<", numbers, limits),
    )


@contextmanager
def _if_masked(context: Any, builder: Any, array: Any, start: Any, items: Any) -> Iterator[tuple[Any, Any]]:
    """Branches for a part of a tile: by a masked instruction, or by a blend with the items that follow it.

    Few CPUs can mask bytes, and the others would take them one by one.
    """
    size = context.make_array(array[0])(context, builder, array[1]).nitems
    at_end = builder.icmp_signed(">", builder.add(scalar(context, builder, start), INDEX(items.count)), size)
    with builder.if_else(at_end if array[0].dtype == types.uint8 else cgutils.true_bit) as branches:
        yield branches


def _load(context: Any, builder: Any, array: Any, start: Any, count: Any, kind: TileType) -> Any:
    address, items, whole, lanes = _span(context, builder, array, start, count, kind)
    loaded, zeros = cgutils.alloca_once(builder, items), ir.Constant(items, None)
    with builder.if_else(whole, likely=True) as (all_lanes, some_lanes):
        with all_lanes:
            builder.store(builder.load(address, align=1), loaded)
        with some_lanes, _if_masked(context, builder, array, start, items) as (masked, blended):
            with masked:
                arguments = address, cgutils.int32_t(1), lanes, zeros
                builder.store(
                    call(builder, f"llvm.masked.load.{suffix(items)}.p0", items, *arguments), loaded
                )
            with blended:
                builder.store(builder.select(lanes, builder.load(address, align=1), zeros), loaded)
    return builder.load(loaded)


def _compare(builder: Any, kind: TileType, symbol: str, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if kind.is_real else builder.icmp_unsigned)(symbol, left, right)


def _set_lanes(builder: Any, tile: Any) -> Any:
    return _compare(builder, tile[0], "!=", tile[1], ir.Constant(tile[0].vector, None))


@primitive(lambda _: types.int64)
def lanes_of(context: Any, builder: Any, array: Any) -> Any:
    """`lanes_of(array)`: how many of its items make a tile. Unlike `itemsize`, the compiler knows this."""
    return INDEX(TileType(array[0].dtype).lanes)


@primitive(lambda array, *_: TileType(array.dtype))
def load(context: Any, builder: Any, array: Any, start: Any, count: Any) -> Any:
    """`load(array, start, count)`: up to `count` items from a flat index, then zeros."""
    return _load(context, builder, array, start, count, TileType(array[0].dtype))


@primitive(lambda array, *_: TileType(array.dtype, TILE))
def load_wide(context: Any, builder: Any, array: Any, start: Any, count: Any) -> Any:
    """`load_wide(array, start, count)`: as `load`, for 64 items of any type, to spare a loop over parts."""
    return _load(context, builder, array, start, count, TileType(array[0].dtype, TILE))


@primitive(lambda *_: TileType(types.float32))
def load_bit(context: Any, builder: Any, words: Any, start: Any, count: Any, bit: Any) -> Any:
    """`load_bit(words, start, count, bit)`: one bit of up to 16 bytes, as floats of 1 or 0."""
    kind = TileType(types.float32)
    wide = builder.zext(_load(context, builder, words, start, count, kind), kind.of(cgutils.int32_t))
    shifted = builder.lshr(wide, spread(builder, scalar(context, builder, bit, types.int32), kind))
    return builder.sitofp(builder.and_(shifted, spread(builder, cgutils.int32_t(1), kind)), kind.vector)


@primitive(lambda array, start, count, tile: types.void if array.dtype in (tile.dtype, types.uint8) else None)
def store(context: Any, builder: Any, array: Any, start: Any, count: Any, tile: Any) -> None:
    """`store(array, start, count, tile)`: write up to `count` lanes at a flat index; floats also as bytes."""
    address, items, whole, lanes = _span(context, builder, array, start, count, tile[0])
    values = tile[1]
    if values.type != items:
        values = as_bytes(builder, values)
    with builder.if_else(whole, likely=True) as (all_lanes, some_lanes):
        with all_lanes:
            builder.store(values, address, align=1)
        with some_lanes, _if_masked(context, builder, array, start, items) as (masked, blended):
            with masked:
                arguments = values, address, cgutils.int32_t(1), lanes
                call(builder, f"llvm.masked.store.{suffix(items)}.p0", ir.VoidType(), *arguments)
            with blended:
                builder.store(builder.select(lanes, values, builder.load(address, align=1)), address, align=1)


def _holding(number: Any) -> TileType:
    return TileType(number if isinstance(number, types.Float) else types.uint8)


@primitive(_holding)
def full(context: Any, builder: Any, number: Any) -> Any:
    """`full(number)`: the same in every lane; bytes for an integer, and floats of a float's own size."""
    return vector(context, builder, number, _holding(number[0]))


@primitive(first_tile)
def where(context: Any, builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`where(condition, chosen, otherwise)`, as in NumPy."""
    sides = (vector(context, builder, side, condition[0]) for side in (chosen, otherwise))
    return builder.select(_set_lanes(builder, condition), *sides)


@primitive(lambda _: types.uint64)
def nonzero(context: Any, builder: Any, tile: Any) -> Any:
    """`nonzero(tile)`: a word whose bit `i` says whether lane `i` is not zero."""
    return builder.zext(builder.bitcast(_set_lanes(builder, tile), ir.IntType(tile[0].lanes)), INDEX)


@primitive(lambda _: types.int64)
def lowest_bit(context: Any, builder: Any, word: Any) -> Any:
    """`lowest_bit(word)`: the position of the lowest bit that is set."""
    return builder.cttz(scalar(context, builder, word), cgutils.false_bit)


@primitive(lambda _: types.uint64)
def first_lanes(context: Any, builder: Any, count: Any) -> Any:
    """`first_lanes(count)`: a word with as many of its lowest bits set, from 1 up; past 64, all."""
    unused = call(builder, "llvm.usub.sat.i64", INDEX, INDEX(TILE), scalar(context, builder, count))
    return builder.lshr(INDEX(-1), unused)


@primitive(lambda *_: types.void)
def copy_bytes(context: Any, builder: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> None:
    """`copy_bytes(target, to, source, start, count)`, for arrays of bytes; the stretches may overlap."""
    size = scalar(context, builder, count)
    destination = address_of(context, builder, target, to, size)
    cgutils.raw_memmove(builder, destination, address_of(context, builder, source, start, size), size, 1)


def _define_operator(function: Any, instruction: Callable[[Any, TileType, Any, Any], Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = signature.return_type
        operands = (vector(context, builder, pair, kind) for pair in zip(signature.args, values, strict=True))
        return instruction(builder, kind, *operands)

    type_callable(function)(lambda _: lambda left, right: first_tile(left, right))
    for operands in ((TileType, TileType), (TileType, types.Number), (types.Number, TileType)):
        lower_builtin(function, *operands)(lower)


def _arithmetic(of_bytes: str, of_reals: str) -> Callable[[Any, TileType, Any, Any], Any]:
    return lambda builder, kind, *operands: getattr(builder, of_reals if kind.is_real else of_bytes)(
        *operands
    )


def _comparison(symbol: str) -> Callable[[Any, TileType, Any, Any], Any]:
    def emit(builder: Any, kind: TileType, left: Any, right: Any) -> Any:
        lanes = _compare(builder, kind, symbol, left, right)
        return (builder.uitofp if kind.is_real else builder.sext)(lanes, kind.vector)

    return emit


_define_operator(operator.and_, _arithmetic("and_", "and_"))
_define_operator(operator.or_, _arithmetic("or_", "or_"))
_define_operator(operator.xor, _arithmetic("xor", "xor"))
_define_operator(operator.lshift, _arithmetic("shl", "shl"))
_define_operator(operator.rshift, _arithmetic("lshr", "lshr"))
_define_operator(operator.add, _arithmetic("add", "fadd"))
_define_operator(operator.sub, _arithmetic("sub", "fsub"))
_define_operator(operator.mul, _arithmetic("mul", "fmul"))
_define_operator(operator.truediv, _arithmetic("udiv", "fdiv"))
_define_operator(operator.eq, _comparison("=="))
_define_operator(operator.lt, _comparison("<"))
_define_operator(operator.le, _comparison("<="))
_define_operator(operator.gt, _comparison(">"))
