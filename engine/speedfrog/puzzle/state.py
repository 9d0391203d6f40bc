"""A *state* is where the frogs sit: six spots in rising order, one a byte, in one word.

A puzzle with fewer frogs is filled up with *extras*, which sit on the bank and never move, so that every
loop runs over six frogs.
"""

from collections.abc import Iterable
from math import comb
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from engine.intrinsics import I64, Array, Word, primitive
from engine.jit import inlined
from engine.speedfrog.bitboard import PAD, SPOT

FROGS = 6
EXTRAS = (251, 252, 253, 254, 255)
SPOTS = (*sorted(SPOT.tolist()), *EXTRAS)

# The spots s0 < s1 < ... of a set have the rank RANK[0, s0] + RANK[1, s1] + ..., and no other set has.
RANK = np.zeros((FROGS, 256), np.uint32)
RANK[:, SPOTS] = [[comb(i, place + 1) % 2**32 for i in range(len(SPOTS))] for place in range(FROGS)]


def states_of(placements: Iterable[Iterable[int]]) -> Array:
    """The state of each set of pads."""
    rows = ([*sorted(SPOT[pad] for pad in pads), *EXTRAS][:FROGS] for pads in placements)
    return np.array([int.from_bytes(bytes(row), "little") for row in rows], np.uint64)


def pads_of(state: int) -> frozenset[int]:
    return frozenset(int(PAD[spot]) for spot in state.to_bytes(FROGS, "little") if spot not in EXTRAS)


@inlined
def spot_of(state: Word, frog: Any) -> Any:
    return np.int64(state >> np.uint64(8 * frog) & np.uint64(255))


@inlined
def without(state: Word, frog: int) -> Word:
    """The other spots, moved up to close the gap."""
    below = (np.uint64(1) << np.uint64(8 * frog)) - np.uint64(1)
    return state & below | state >> np.uint64(8) & ~below


@inlined
def joined(spots: Word, size: int, spot: int) -> Word:
    """`size` spots in rising order, with one more in its place."""
    return _merged(spots << np.uint64(8), spots | np.uint64(255) << np.uint64(8 * size), spot)


@inlined
def rank(spots: Word, size: int) -> Any:
    """The number of a set among those of its size. For a state it fits 32 bits, or wraps round harmlessly."""
    total = np.uint64(0)
    for place in range(size):
        total += np.uint64(RANK[place, spot_of(spots, place)])
    return total


@primitive
def _merged(_: Any, low: Any, high: Any, spot: Any) -> Any:
    """In each byte, `spot` held between `low` and `high`: an insertion sort without a branch."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        everywhere = builder.mul(args[2], I64(0x0101010101010101))
        a, b, x = (builder.bitcast(word, ir.VectorType(ir.IntType(8), 8)) for word in (*args[:2], everywhere))
        x = builder.select(builder.icmp_unsigned("<", x, b), x, b)
        return builder.bitcast(builder.select(builder.icmp_unsigned(">", x, a), x, a), I64)

    return types.uint64(types.uint64, types.uint64, types.int64), emit
