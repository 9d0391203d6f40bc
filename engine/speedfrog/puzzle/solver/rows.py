"""A *row* is a set of pads in two words, in which bit `n` stands for pad `n`.

Rows take half the room of `Pads`, and 128 of them form a square matrix of bits that can be transposed.
Moves are still made on `Pads`. A vector of that type also serves to hold two rows side by side.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from engine.intrinsics import I64, Array, Word, primitive
from engine.jit import inlined
from engine.speedfrog.bitboard import PADS_TYPE, SPOT, VECTOR, Pads, load, save

ROW_BITS = 128

_AHEAD = 8  # rows. The next matrices have most of their rows right behind those of this one.
_I8, _I32 = ir.IntType(8), ir.IntType(32)
_ROW = ir.VectorType(I64, 2)
_WORDS = types.UniTuple(types.uint64, 2)


@inlined
def single(pad: Any) -> tuple[Word, Word]:
    """The row of one pad."""
    bit, is_high = np.uint64(1) << np.uint64(pad & 63), np.uint64(-(np.int64(pad) >> 6))
    return bit & ~is_high, bit & is_high


@inlined
def below(pad: Any) -> tuple[Word, Word]:
    """The row of all pads with a lower number."""
    part = (np.uint64(1) << np.uint64(pad & 63)) - np.uint64(1)
    beyond = np.uint64(-(pad >> 6))
    return part | beyond, part & beyond


def _shuffled(builder: Any, first: Any, second: Any, order: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_I32, len(order)), list(order)))


def _permuted(builder: Any, words: Any, sources: dict[int, int], result: Any) -> Any:
    """A vector whose bit `n` is bit `sources[n]` of `words`. It takes a few shuffles of bytes."""
    bits = range(64 * result.count)
    octets = builder.bitcast(words, ir.VectorType(_I8, 8 * words.type.count))
    spread = _shuffled(builder, octets, octets, [sources.get(bit, 0) // 8 for bit in bits])
    wanted = ir.Constant(spread.type, [1 << sources[bit] % 8 if bit in sources else 0 for bit in bits])
    nothing = ir.Constant(spread.type, None)
    return builder.bitcast(builder.icmp_unsigned("!=", builder.and_(spread, wanted), nothing), result)


def _address(context: Any, builder: Any, kind: Any, rows: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, rows).data
    return builder.gep(builder.bitcast(data, _ROW.as_pointer()), [index])


@primitive
def as_row(_: Any, pads: Any) -> Any:
    """The low and the high word of the row that holds `pads`."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        row = _permuted(builder, args[0], dict(enumerate(SPOT.tolist())), _ROW)
        return context.make_tuple(builder, _WORDS, [builder.extract_element(row, _I32(n)) for n in (0, 1)])

    return _WORDS(PADS_TYPE), emit


@primitive
def load_as_pads(_: Any, rows: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        row = builder.load(_address(context, builder, rows, *args), align=8)
        return _permuted(builder, row, {spot: pad for pad, spot in enumerate(SPOT.tolist())}, VECTOR)

    return PADS_TYPE(rows, types.int64), emit


@primitive
def load_two(_: Any, rows: Any, first: Any, second: Any) -> Any:
    """Two rows in one vector."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        one, other = (builder.load(_address(context, builder, rows, args[0], at), align=8) for at in args[1:])
        return _shuffled(builder, one, other, range(4))

    return PADS_TYPE(rows, types.int64, types.int64), emit


@primitive
def _save_two(_: Any, rows: Any, first: Any, second: Any, both: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        for at, words in (args[1], (0, 1)), (args[2], (2, 3)):
            row = _shuffled(builder, args[3], args[3], words)
            builder.store(row, _address(context, builder, rows, args[0], at), align=8)

    return types.none(rows, types.int64, types.int64, PADS_TYPE), emit


@primitive
def at_most(_: Any, octets: Any, start: Any, limit: Any) -> Any:
    """A bit for each of the 64 bytes from `start` on that is at most `limit`."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = ir.VectorType(_I8, 64)
        address = builder.gep(context.make_array(octets)(context, builder, args[0]).data, [args[1]])
        loaded = builder.load(builder.bitcast(address, kind.as_pointer()), align=1)
        one = builder.insert_element(ir.Constant(kind, None), builder.trunc(args[2], _I8), _I32(0))
        return builder.bitcast(
            builder.icmp_unsigned("<=", loaded, _shuffled(builder, one, one, [0] * 64)), I64
        )

    return types.uint64(octets, types.int64, types.int64), emit


@inlined
def add_transpose(rows: Array, indexes: Array, matrix: Array) -> None:
    """Make the 128 rows at `indexes` symmetric: if the i-th has bit j, the j-th gains bit i.

    The matrix is four squares of 64 by 64 bits. Each lies in one lane of the scratch room `matrix`, so all
    four are transposed at once, and then the two off the diagonal change places.
    """
    for i in range(64):
        save(matrix, i, load_two(rows, np.int64(indexes[i]), np.int64(indexes[i + 64])))
    for i in range(8):
        _transpose_blocks(matrix, i, 8)
    for i in range(8):
        _transpose_blocks(matrix, 8 * i, 1)
    for i in range(64):
        first, second = np.int64(indexes[i]), np.int64(indexes[i + 64])
        _save_two(rows, first, second, load_two(rows, first, second) | _swap_middle(load(matrix, i)))
        prefetch(rows, first + _AHEAD)
        prefetch(rows, second + _AHEAD)


@primitive
def prefetch(_: Any, rows: Any, index: Any) -> Any:
    """Have the processor fetch a row into its cache. An index beyond the array does no harm."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, rows, *args), _I8.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])

    return types.none(rows, types.int64), emit


@primitive
def _swap_middle(_: Any, words: Pads) -> Any:
    return PADS_TYPE(PADS_TYPE), lambda _c, b, _s, args: _shuffled(b, args[0], args[0], (0, 2, 1, 3))


@primitive
def _transpose_blocks(_: Any, matrix: Any, first: Any, stride: Any) -> Any:
    """Three of a transposition's six steps, on eight vectors that lie `stride` apart and fit in registers.

    A step swaps the blocks of `width` bits that lie off the diagonal of each square of twice that width.
    """
    if not isinstance(stride, types.IntegerLiteral):
        return None

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        data = builder.bitcast(
            context.make_array(matrix)(context, builder, args[0]).data, VECTOR.as_pointer()
        )
        places = [builder.gep(data, [builder.add(args[1], I64(n * stride.literal_value))]) for n in range(8)]
        words = [builder.load(place, align=8) for place in places]
        for apart in 4, 2, 1:
            width = apart * stride.literal_value
            shift = ir.Constant(VECTOR, [width] * 4)
            mask = ir.Constant(VECTOR, [sum(1 << bit for bit in range(64) if not bit & width)] * 4)
            for n in (n for n in range(8) if not n & apart):
                unlike = builder.and_(builder.xor(builder.lshr(words[n], shift), words[n + apart]), mask)
                words[n] = builder.xor(words[n], builder.shl(unlike, shift))
                words[n + apart] = builder.xor(words[n + apart], unlike)
        for place, word in zip(places, words, strict=True):
            builder.store(word, place, align=8)

    return types.none(matrix, types.int64, stride), emit
