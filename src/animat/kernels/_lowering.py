"""What Numba must be told about tiles, and how an operation on them becomes LLVM instructions."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

TILE = 64
INDEX, WORD = ir.IntType(64), ir.IntType(32)

_LANE_TYPES = {
    types.uint8: ir.IntType(8),
    types.uint16: ir.IntType(16),
    types.uint32: ir.IntType(32),
    types.float32: ir.FloatType(),
    types.float64: ir.DoubleType(),
}


class TileType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int = 0) -> None:
        self.dtype, self.lanes = dtype, lanes or 8 * TILE // dtype.bitwidth
        super().__init__(f"Tile({self.lanes} {dtype})")
        self.is_real = isinstance(dtype, types.Float)

    @property
    def vector(self) -> Any:
        return self.of(_LANE_TYPES[self.dtype])

    def of(self, lane: Any) -> Any:
        """A vector with as many lanes, of another type."""
        return ir.VectorType(lane, self.lanes)


register_model(TileType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def first_tile(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, TileType)), None)


def primitive(returns: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make a function for kernels from one that emits its instructions, given (type, value) pairs.

    Args:
        returns: Gives the type of the result from those of the arguments.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def stub(*arguments: Any) -> Any:
            raise TypeError(f"{emit.__name__} can be called only inside a kernel")

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            emitted = emit(context, builder, *zip(signature.args, values, strict=True))
            return context.get_dummy_value() if emitted is None else emitted

        def typer(*arguments: Any) -> Any:
            return returns(*arguments)

        typer.__signature__ = inspect.signature(functools.partial(emit, None, None))  # type: ignore[attr-defined]
        type_callable(stub)(lambda _: typer)
        lower_builtin(stub, types.VarArg(types.Any))(lower)
        return stub

    return define


def scalar(context: Any, builder: Any, number: Any, dtype: Any = types.int64) -> Any:
    return context.cast(builder, number[1], number[0], dtype)


def vector(context: Any, builder: Any, operand: Any, kind: TileType) -> Any:
    """A tile as it is, or a number in every lane."""
    if operand[0] == kind:
        return operand[1]
    return spread(builder, scalar(context, builder, operand, kind.dtype), kind)


def spread(builder: Any, value: Any, kind: TileType) -> Any:
    first = builder.insert_element(ir.Constant(kind.of(value.type), None), value, INDEX(0))
    return pick(builder, first, first, [0] * kind.lanes)


def pick(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    """Some lanes of two vectors, numbered on from the first to the second."""
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(WORD, len(lanes)), list(lanes)))


def halves(builder: Any, values: Any) -> list[Any]:
    lanes = values.type.count // 2
    return [pick(builder, values, values, range(first, first + lanes)) for first in (0, lanes)]


def as_bytes(builder: Any, floats: Any) -> Any:
    words, small = (ir.VectorType(lane, floats.type.count) for lane in (WORD, ir.IntType(8)))
    return builder.trunc(builder.fptosi(floats, words), small)


def address_of(context: Any, builder: Any, array: Any, start: Any, count: Any) -> Any:
    """The address of `count` items of a contiguous array, from the flat index `start`."""
    if array[0].layout != "C":
        raise TypeError(f"expected a contiguous array, not {array[0]}")
    fields = context.make_array(array[0])(context, builder, array[1])
    offset = scalar(context, builder, start)
    if context.enable_boundscheck:
        past_end = builder.add(fields.nitems, INDEX(1))
        cgutils.do_boundscheck(context, builder, offset, past_end)
        cgutils.do_boundscheck(context, builder, count, builder.sub(past_end, offset))
    return builder.gep(fields.data, [offset])


def suffix(vector: Any) -> str:
    """How the name of one of LLVM's functions says that it is for this type."""
    return f"v{vector.count}{vector.element.intrinsic_name}"


def call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)
