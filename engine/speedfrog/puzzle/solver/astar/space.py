"""A pond's states, for one to ten frogs.

A *place* is a pad's number among those without a sleeper, so the goal's places come first. A state is its
frogs' places in rising order, packed into one word by the Elias-Fano code:

    bits    holds
    0-29    the low three bits of each place, from frog 0 up
    30-54   for frog `i`, the bit 30 + i + (place >> 3)

`encode` and `decode` are the accessors. States that are close in value have their rear frogs close together.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import combinations
from math import comb
from typing import Any, NamedTuple, Self

import numpy as np

from engine.intrinsics import Array, Word, lowest, without_lowest
from engine.jit import inlined
from engine.speedfrog.bitboard import SPOT, pack
from engine.speedfrog.board import PADS
from engine.speedfrog.puzzle.puzzle import MAX_FROGS, Puzzle

_LARGEST = 5  # frogs in a group
_LOW_BITS = 3
_LOW_MASK = (1 << _LOW_BITS) - 1
_HIGH = _LOW_BITS * MAX_FROGS

# `StateSpace.sets` has each place's own pad, and then these: no pad, the sleepers, the goal.
NOWHERE, SLEEPING, HOME = range(len(PADS), len(PADS) + 3)

# The places p0 < p1 < ... of a group have the rank CHOOSE[1, p0] + CHOOSE[2, p1] + ..., with no gaps.
CHOOSE = np.array([[comb(place, size) for place in range(128)] for size in range(_LARGEST + 1)], np.int64)


class StateSpace(NamedTuple):
    """What kernels need to know of a pond. It is the same wherever the frogs sit."""

    frogs: int
    strict: bool
    homes: int  # how many places are in the goal
    sets: Array
    pads: Array  # by place
    places: Array  # by spot
    allowed: Array  # by place, the pads where a move from it may end

    @classmethod
    def of(cls, puzzle: Puzzle, forbidden: Callable[[int, int], bool] | None = None) -> Self:
        pads = sorted(set(PADS).difference(puzzle.sleepers))
        sets, places = np.zeros((HOME + 1, 4), np.uint64), np.zeros(256, np.uint8)
        sets[: len(pads)] = [pack([pad]) for pad in pads]
        sets[SLEEPING], sets[HOME] = pack(puzzle.sleepers), pack(puzzle.goal_pads)
        places[SPOT[pads]] = range(len(pads))
        strict, homes = puzzle.goal_lock == "strict", len(puzzle.goal_pads.intersection(pads))
        allowed = np.tile(pack(pads), (len(pads), 1))
        if forbidden:
            allowed[:] = [pack(end for end in pads if not forbidden(origin, end)) for origin in pads]
        return cls(len(puzzle.frogs), strict, homes, sets, np.array(pads, np.uint8), places, allowed)

    def state_of(self, frogs: Iterable[int]) -> int:
        return _state(sorted(self.places[SPOT[list(frogs)]].tolist()))

    def frogs_of(self, state: int) -> frozenset[int]:
        marks = [bit for bit in range(64 - _HIGH) if state >> _HIGH + bit & 1]
        places = [bit - i << _LOW_BITS | state >> _LOW_BITS * i & _LOW_MASK for i, bit in enumerate(marks)]
        return frozenset(self.pads[places].tolist())

    def solved(self, layer: Array) -> Array:
        """The states of a sorted array that have every frog in the goal."""
        solved = _solved(self.homes, self.frogs)
        layer = layer[: layer.searchsorted(solved[-1], "right")]
        return layer[solved[solved.searchsorted(layer)] == layer]


def _state(places: Iterable[int]) -> int:
    return sum(
        (p & _LOW_MASK) << _LOW_BITS * i | 1 << _HIGH + i + (p >> _LOW_BITS) for i, p in enumerate(places)
    )


@cache
def _solved(homes: int, frogs: int) -> Array:
    return np.array(sorted(map(_state, combinations(range(homes), frogs))), np.uint64)


@inlined
def encode(frog: Any, place: Any) -> Word:
    """The bits that frog number `frog` on `place` adds to a state."""
    low = np.uint64(place & _LOW_MASK) << np.uint64(_LOW_BITS * frog)
    return low | np.uint64(1) << np.uint64(_HIGH + frog + (place >> _LOW_BITS))


@inlined
def decode(state: Word, places: Array) -> None:
    """Write each frog's place."""
    marks = state >> np.uint64(_HIGH)
    for frog in range(len(places)):
        low = np.int64(state >> np.uint64(_LOW_BITS * frog)) & _LOW_MASK
        places[frog] = lowest(marks) - frog << _LOW_BITS | low
        marks = without_lowest(marks)


@inlined
def rank_of(places: Array, groups: Array, group: Any) -> Word:
    """The rank of the places of the frogs in one row of `groups`."""
    rank, row = 0, np.uint64(group)
    for i in range(_LARGEST):  # a fixed count, so that the loop is unrolled
        if i < groups.shape[1]:
            rank += CHOOSE[i + 1, places[groups[row, i]]]
    return np.uint64(rank)


@cache
def groups_of(frogs: int, size: int) -> Array:
    """A row for each choice of `size` frogs. Those with the rear frogs, which prune the most, come first."""
    return np.array(list(combinations(range(frogs), size))[::-1], np.uint8).reshape(-1, size)
