"""Arithmetic on tiles of floats. The C library's functions take one lane at a time, some 30 times slower.

`tanh`, `sigmoid`, `exp`, `log`, `sin` and `cos` are for single floats, and good to a few units in the last
place; the last two are good to 1e-6 up to arguments of 100,000, and stay within [-1, 1] beyond.
`atan2`, `small_sin` and `small_cos` are for doubles.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types

from animat.kernels._jit import inline
from animat.kernels._lowering import (
    INDEX,
    WORD,
    TileType,
    call,
    first_tile,
    halves,
    primitive,
    scalar,
    spread,
    suffix,
    vector,
)
from animat.kernels.tiles import Tile, where

_MANTISSA_BITS, _EXPONENT_BIAS = 23, 127

# Each is the sum of its parts, the first of which has so few bits that multiples of it are exact.
_PI = 3.140625, 9.675025939941406e-4, 1.5099579909783765e-7
_LN_2 = 0.693359375, -2.1219444005469057e-4

# A rational function of x squared, fitted to tanh(x) / x up to where tanh rounds to 1.
_TANH_LIMIT = 9.0
_TANH_ABOVE = 1.34196354e-08, 2.06611292e-05, 0.00349898802, 0.133839735, 1.0
_TANH_BELOW = 7.80465342e-07, 0.000329102516, 0.0258901758, 0.46717295, 1.0

# A polynomial in x squared, fitted to atan(x) / x up to tan(pi / 8).
_ATAN = (
    *(0.0306354439744184, -0.0587264650058639, 0.0756318092144934, -0.0907831502645423, 0.111103786843629),
    *(-0.142856901332366, 0.199999995981324, -0.333333333307377, 0.999999999999972),
)
_SIN = tuple((-1) ** term / math.factorial(2 * term + 1) for term in range(6, -1, -1))
_COS = tuple((-1) ** term / math.factorial(2 * term) for term in range(6, -1, -1))


def _intrinsic(context: Any, builder: Any, name: str, *operands: Any) -> Any:
    kind = first_tile(*(operand[0] for operand in operands))
    tiles = (vector(context, builder, operand, kind) for operand in operands)
    return call(builder, f"llvm.{name}.{suffix(kind.vector)}", kind.vector, *tiles)


@primitive(first_tile)
def multiply_add(context: Any, builder: Any, first: Any, second: Any, addend: Any) -> Any:
    """`first * second + addend`, rounded once where the CPU can."""
    return _intrinsic(context, builder, "fmuladd", first, second, addend)


@primitive(first_tile)
def absolute(context: Any, builder: Any, tile: Any) -> Any:
    return _intrinsic(context, builder, "fabs", tile)


@primitive(first_tile)
def rint(context: Any, builder: Any, tile: Any) -> Any:
    return _intrinsic(context, builder, "rint", tile)


@primitive(first_tile)
def sqrt(context: Any, builder: Any, tile: Any) -> Any:
    return _intrinsic(context, builder, "sqrt", tile)


@primitive(lambda _: TileType(types.float64))
def widened(context: Any, builder: Any, tile: Any) -> Any:
    """The first half of a tile of single floats, as doubles."""
    return builder.fpext(halves(builder, tile[1])[0], TileType(types.float64).vector)


@primitive(lambda tile: TileType(types.float32, tile.lanes))
def narrowed(context: Any, builder: Any, tile: Any) -> Any:
    """Doubles as half a tile of single floats, to be stored."""
    return builder.fptrunc(tile[1], tile[0].of(ir.FloatType()))


@primitive(first_tile)
def bit_at(context: Any, builder: Any, word: Any, positions: Any) -> Any:
    """`bit_at(word, positions)`: 1 or 0, for whole numbers below 32."""
    kind = positions[0]
    words = spread(builder, scalar(context, builder, word, types.int32), kind)
    shifted = builder.lshr(words, builder.fptosi(positions[1], words.type))
    return builder.sitofp(builder.and_(shifted, spread(builder, WORD(1), kind)), kind.vector)


@primitive(first_tile)
def _power_of_two(context: Any, builder: Any, exponents: Any) -> Any:
    kind = exponents[0]
    biased = builder.add(
        builder.fptosi(exponents[1], kind.of(WORD)), spread(builder, WORD(_EXPONENT_BIAS), kind)
    )
    return builder.bitcast(builder.shl(biased, spread(builder, WORD(_MANTISSA_BITS), kind)), kind.vector)


@primitive(first_tile)
def _exponent(context: Any, builder: Any, tile: Any) -> Any:
    kind = tile[0]
    biased = builder.lshr(
        builder.bitcast(tile[1], kind.of(WORD)), spread(builder, WORD(_MANTISSA_BITS), kind)
    )
    return builder.sitofp(builder.sub(biased, spread(builder, WORD(_EXPONENT_BIAS), kind)), kind.vector)


@primitive(lambda *_: types.int32)
def count_at_most(context: Any, builder: Any, tile: Any, limit: Any) -> Any:
    """How many lanes are at most a number. Half by half, as joining two registers' answers is slow."""
    counts = []
    for half in zip(
        *(halves(builder, vector(context, builder, side, tile[0])) for side in (tile, limit)), strict=True
    ):
        lanes = builder.bitcast(builder.fcmp_ordered("<=", *half), ir.IntType(tile[0].lanes // 2))
        counts.append(builder.ctpop(builder.zext(lanes, WORD)))
    return builder.add(*counts)


def _across_lanes(combine: Any) -> Any:
    def emit(context: Any, builder: Any, tile: Any) -> Any:
        values = tile[1]
        while values.type.count > 1:
            values = combine(builder, *halves(builder, values))
        return builder.extract_element(values, INDEX(0))

    return primitive(lambda tile: tile.dtype)(emit)


total = _across_lanes(ir.IRBuilder.fadd)
smallest = _across_lanes(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
largest = _across_lanes(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@inline
def minimum(first: Tile, second: Tile) -> Tile:
    return where(first < second, first, second)


@inline
def maximum(first: Tile, second: Tile) -> Tile:
    return where(first > second, first, second)


@inline
def finite(x: Tile) -> Tile:
    """Infinity and NaN become 0."""
    return where(absolute(x) < math.inf, x, 0)


@inline
def clip(x: Tile, limit: float) -> Tile:
    return minimum(maximum(x, -limit), limit)


@inline
def _polynomial(x: Tile, coefficients: tuple[float, ...]) -> Tile:
    """The highest power first."""
    value = multiply_add(x, coefficients[0], coefficients[1])
    for index in range(2, len(coefficients)):
        value = multiply_add(value, x, coefficients[index])
    return value


@inline
def tanh(x: Tile) -> Tile:
    x = clip(x, _TANH_LIMIT)
    square = x * x
    return clip(x * _polynomial(square, _TANH_ABOVE) / _polynomial(square, _TANH_BELOW), 1.0)


@inline
def sigmoid(x: Tile) -> Tile:
    return multiply_add(tanh(x * 0.5), 0.5, 0.5)


@inline
def exp(x: Tile) -> Tile:
    x = clip(x, 110.0)
    twos = rint(x * (1 / math.log(2)))
    rest = multiply_add(twos, -_LN_2[1], multiply_add(twos, -_LN_2[0], x))
    series = _polynomial(rest, (1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0))
    # In two halves, so that the result overflows and underflows where it should.
    half = rint(twos * 0.5)
    return series * _power_of_two(half) * _power_of_two(twos - half)


@inline
def log(x: Tile) -> Tile:
    """For finite values above 0."""
    # Scaled towards 1 first, as the tiniest floats have no exponent and the largest would overflow.
    small = x < 1
    x = x * where(small, 2.0**32, 2.0**-32)
    twos = _exponent(x * math.sqrt(2))
    mantissa = x * _power_of_two(0 - twos)
    twos = twos + where(small, -32, 32)
    ratio = (mantissa - 1) / (mantissa + 1)
    series = ratio * _polynomial(ratio * ratio, (2 / 9, 2 / 7, 2 / 5, 2 / 3, 2.0))
    return multiply_add(twos, _LN_2[0], multiply_add(twos, _LN_2[1], series))


@inline
def sin(x: Tile) -> Tile:
    return _sine(x, 0.0)


@inline
def cos(x: Tile) -> Tile:
    return _sine(x, 0.5)


@inline
def _sine(x: Tile, phase: float) -> Tile:
    """`sin(x + phase * pi)`."""
    half_turns = rint(multiply_add(x, 1 / math.pi, phase))
    for part in _PI:
        x = multiply_add(half_turns - phase, -part, x)
    x = clip(x, 1.6)
    series = x * _polynomial(x * x, (-1 / 39916800, 1 / 362880, -1 / 5040, 1 / 120, -1 / 6, 1.0))
    return clip(where(rint(half_turns * 0.5) == half_turns * 0.5, series, 0 - series), 1.0)


@inline
def small_sin(x: Tile) -> Tile:
    """Good to 3e-14 for angles up to 36 degrees, and to 2e-11 up to one radian; so is `small_cos`."""
    return x * _polynomial(x * x, _SIN)


@inline
def small_cos(x: Tile) -> Tile:
    return _polynomial(x * x, _COS)


@inline
def atan2(y: Tile, x: Tile) -> Tile:
    """For `x` above 0. It is good to 1e-13."""
    size = absolute(y)
    # Turned back by 0, 45 or 90 degrees, whichever leaves the smallest angle.
    low, high = size < x * math.tan(math.pi / 8), size > x * math.tan(3 * math.pi / 8)
    ratio = where(low, size, where(high, 0 - x, size - x)) / where(low, x, where(high, size, size + x))
    turned = where(low, 0, where(high, math.pi / 2, math.pi / 4))
    angle = multiply_add(ratio, _polynomial(ratio * ratio, _ATAN), turned)
    return where(y < 0, 0 - angle, angle)
