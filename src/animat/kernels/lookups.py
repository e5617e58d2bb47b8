"""Tiles of bytes as indices into small tables, and their conversion to and from other types."""

from typing import Any

from llvmlite import ir
from numba import types

from animat.kernels._lowering import (
    INDEX,
    TILE,
    WORD,
    TileType,
    address_of,
    as_bytes,
    call,
    halves,
    pick,
    primitive,
    spread,
)

ENTRIES = 16
"""The bytes in a table for `look_up`."""

_BYTES = TileType(types.uint8)


@primitive(lambda *_: _BYTES)
def look_up(context: Any, builder: Any, tables: Any, start: Any, indices: Any) -> Any:
    """`look_up(tables, start, indices)`: for each index below 16, that byte of a table at a flat index."""
    address = address_of(context, builder, tables, start, INDEX(8 * ENTRIES // tables[0].dtype.bitwidth))
    table = builder.load(
        builder.bitcast(address, ir.VectorType(ir.IntType(8), ENTRIES).as_pointer()), align=1
    )
    _, _, features = context.codegen().magic_tuple()
    if "+avx2" in features.split(","):  # Left to itself, LLVM would use half of each register.
        twice = pick(builder, table, table, [*range(ENTRIES)] * 2)
        low, high = (
            call(builder, "llvm.x86.avx2.pshuf.b", half.type, twice, half)
            for half in halves(builder, indices[1])
        )
        return pick(builder, low, high, range(TILE))
    found, inside = indices[1], builder.and_(indices[1], spread(builder, ir.IntType(8)(ENTRIES - 1), _BYTES))
    for lane in map(INDEX, range(TILE)):
        entry = builder.extract_element(table, builder.extract_element(inside, lane))
        found = builder.insert_element(found, entry, lane)
    return found


@primitive(lambda *_: _BYTES)
def bytes_of(context: Any, builder: Any, low: Any, high: Any) -> Any:
    """`bytes_of(low, high)`: two tuples of four 64-bit words as one tile."""
    joined = ir.Constant(ir.VectorType(INDEX, 8), None)
    for place in range(8):
        word = builder.extract_value((low, high)[place // 4][1], place % 4)
        joined = builder.insert_element(joined, word, INDEX(place))
    return builder.bitcast(joined, _BYTES.vector)


@primitive(lambda array, tile: TileType(array.dtype, tile.lanes))
def like(context: Any, builder: Any, array: Any, tile: Any) -> Any:
    """`like(array, tile)`: whole numbers in the type of an array; any to a wider one, or floats to bytes."""
    kind = TileType(array[0].dtype, tile[0].lanes)
    if tile[0].is_real:
        return as_bytes(builder, tile[1])
    if kind.is_real:
        return builder.sitofp(builder.zext(tile[1], kind.of(WORD)), kind.vector)
    return builder.zext(tile[1], kind.vector)
