"""Tiles: 64 bytes that a kernel treats as one value, with NumPy's operators.

LLVM maps a tile onto the vector registers that the CPU has. Numba's own vectoriser widens bytes to 64
bits and checks for overlap in every short loop, so the hottest kernels say what they mean instead.
Arithmetic wraps at 256, a comparison gives 255 or 0 in each lane, and an integer stands for 64 copies
of its low byte. These functions exist only inside kernels, and honour `NUMBA_BOUNDSCHECK`.
"""

import functools
import inspect
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

TILE = 64

Tile = Any

_INDEX = ir.IntType(64)
_VECTOR = ir.VectorType(ir.IntType(8), TILE)
_LANES = ir.VectorType(ir.IntType(1), TILE)
_ZEROS = ir.Constant(_VECTOR, None)


class _TileType(types.Type):  # type: ignore[misc]
    pass


_tile = _TileType("Tile")
register_model(_TileType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _primitive(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function for kernels from one that emits its instructions, given (type, value) pairs."""

    def define(emit: Callable[..., Any]) -> Any:
        def stub(*arguments: Any) -> Any:
            raise TypeError(f"{emit.__name__} can be called only inside a kernel")

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            emitted = emit(context, builder, *zip(signature.args, values, strict=True))
            return context.get_dummy_value() if emitted is None else emitted

        def typer(*arguments: Any) -> Any:
            return returns

        typer.__signature__ = inspect.signature(functools.partial(emit, None, None))  # type: ignore[attr-defined]
        type_callable(stub)(lambda _: typer)
        lower_builtin(stub, types.VarArg(types.Any))(lower)
        return stub

    return define


def _integer(context: Any, builder: Any, number: Any, kind: Any = types.int64) -> Any:
    return context.cast(builder, number[1], number[0], kind)


def _vector(context: Any, builder: Any, operand: Any) -> Any:
    if operand[0] == _tile:
        return operand[1]
    first = builder.insert_element(_ZEROS, _integer(context, builder, operand, types.uint8), _INDEX(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), TILE), None))


def _address(context: Any, builder: Any, array: Any, start: Any, count: Any) -> Any:
    """The address of `count` bytes of a contiguous array, from the flat index `start`."""
    if array[0].layout != "C" or array[0].dtype != types.uint8:
        raise TypeError(f"expected a contiguous array of bytes, not {array[0]}")
    fields = context.make_array(array[0])(context, builder, array[1])
    offset = _integer(context, builder, start)
    if context.enable_boundscheck:
        past_end = builder.add(fields.nitems, _INDEX(1))
        cgutils.do_boundscheck(context, builder, offset, past_end)
        cgutils.do_boundscheck(context, builder, count, builder.sub(past_end, offset))
    return builder.gep(fields.data, [offset])


def _span(context: Any, builder: Any, array: Any, start: Any, count: Any) -> tuple[Any, Any, Any]:
    """A tile's address, whether all of its lanes are wanted, and which are."""
    wanted = _integer(context, builder, count)
    whole = builder.icmp_signed(">=", wanted, _INDEX(TILE))
    address = _address(context, builder, array, start, builder.select(whole, _INDEX(TILE), wanted))
    lanes = builder.bitcast(builder.sub(builder.shl(_INDEX(1), wanted), _INDEX(1)), _LANES)
    return builder.bitcast(address, _VECTOR.as_pointer()), whole, lanes


def _call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


@_primitive(_tile)
def load(context: Any, builder: Any, array: Any, start: Any, count: Any) -> Any:
    """`load(array, start, count)`: up to `count` bytes from a flat index, then zeros."""
    address, whole, lanes = _span(context, builder, array, start, count)
    loaded = cgutils.alloca_once(builder, _VECTOR)
    with builder.if_else(whole, likely=True) as (all_lanes, some_lanes):
        with all_lanes:
            builder.store(builder.load(address, align=1), loaded)
        with some_lanes:
            arguments = address, cgutils.int32_t(1), lanes, _ZEROS
            builder.store(_call(builder, "llvm.masked.load.v64i8.p0", _VECTOR, *arguments), loaded)
    return builder.load(loaded)


@_primitive(types.void)
def store(context: Any, builder: Any, array: Any, start: Any, count: Any, tile: Any) -> None:
    """`store(array, start, count, tile)`: write up to `count` lanes at a flat index."""
    address, whole, lanes = _span(context, builder, array, start, count)
    with builder.if_else(whole, likely=True) as (all_lanes, some_lanes):
        with all_lanes:
            builder.store(tile[1], address, align=1)
        with some_lanes:
            arguments = tile[1], address, cgutils.int32_t(1), lanes
            _call(builder, "llvm.masked.store.v64i8.p0", ir.VoidType(), *arguments)


@_primitive(_tile)
def full(context: Any, builder: Any, byte: Any) -> Any:
    """`full(byte)`: the same in every lane."""
    return _vector(context, builder, byte)


@_primitive(_tile)
def where(context: Any, builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`where(condition, chosen, otherwise)`, as in NumPy."""
    lanes = builder.icmp_unsigned("!=", condition[1], _ZEROS)
    return builder.select(lanes, _vector(context, builder, chosen), _vector(context, builder, otherwise))


@_primitive(types.uint64)
def nonzero(context: Any, builder: Any, tile: Any) -> Any:
    """`nonzero(tile)`: a word whose bit `i` says whether lane `i` is not zero."""
    return builder.bitcast(builder.icmp_unsigned("!=", tile[1], _ZEROS), _INDEX)


@_primitive(types.int64)
def lowest_bit(context: Any, builder: Any, word: Any) -> Any:
    """`lowest_bit(word)`: the position of the lowest bit that is set."""
    return builder.cttz(_integer(context, builder, word), cgutils.false_bit)


@_primitive(types.void)
def copy_bytes(context: Any, builder: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> None:
    """`copy_bytes(target, to, source, start, count)`; the two stretches may overlap."""
    size = _integer(context, builder, count)
    destination = _address(context, builder, target, to, size)
    cgutils.raw_memmove(builder, destination, _address(context, builder, source, start, size), size, 1)


def _define_operator(function: Any, instruction: Callable[[Any, Any, Any], Any]) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return _tile if _tile in (left, right) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = (_vector(context, builder, pair) for pair in zip(signature.args, values, strict=True))
        return instruction(builder, left, right)

    type_callable(function)(lambda _: result_type)
    for operands in ((_TileType, _TileType), (_TileType, types.Integer), (types.Integer, _TileType)):
        lower_builtin(function, *operands)(lower)


def _comparison(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, left, right: builder.sext(builder.icmp_unsigned(symbol, left, right), _VECTOR)


_define_operator(operator.and_, ir.IRBuilder.and_)
_define_operator(operator.or_, ir.IRBuilder.or_)
_define_operator(operator.add, ir.IRBuilder.add)
_define_operator(operator.sub, ir.IRBuilder.sub)
_define_operator(operator.eq, _comparison("=="))
_define_operator(operator.lt, _comparison("<"))
