"""A pond's states, for one to ten frogs.

A state is its frogs' pads in rising order, packed into one word by the Elias-Fano code:

    bits    holds
    0-29    the low three bits of each pad, from frog 0 up
    30-54   for frog `i`, the bit 30 + i + (pad >> 3)

States that are close in value have their rear frogs close together.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np

from engine.intrinsics import Array, Word, lowest, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import pack
from engine.speedfrog.board import PADS, mirrored
from engine.speedfrog.puzzle.puzzle import MAX_FROGS, Puzzle
from engine.speedfrog.puzzle.solver.rows import ROW_BITS, single

Forbidden = Callable[[int, int], bool]  # tells by a move's origin and end whether to do without it

LARGEST_GROUP = 5
NOWHERE = ROW_BITS  # a pad beyond all others, which fills up a group of fewer frogs and adds nothing to it
SLEEPING, HOME = NOWHERE + 1, NOWHERE + 2
TAKEN = 1 << 28  # the term of a pad that no frog can sit on, which is greater than any rank

_LOW_BITS = 3
_LOW_MASK = (1 << _LOW_BITS) - 1
_HIGH = _LOW_BITS * MAX_FROGS
_SINGLE_PADS = np.array([pack([pad] if pad in PADS else []) for pad in range(HOME + 1)])
_MIRRORED = np.array([mirrored(pad) for pad in PADS], np.uint8)


class StateSpace(NamedTuple):
    """What kernels need to know of a pond.

    The pads p0 < p1 < ... have the *rank* terms[0, p0] + terms[1, p1] + ..., which numbers all such sets.
    Keys' ranks have no gaps. Groups' ranks count the first frog by its pad, so that the groups that differ
    only in that frog lie side by side as the bits of a row do.
    """

    frogs: int
    strict: bool
    homes: int  # the pads below this number are the goal
    symmetric: bool  # whether a state and its mirror image are stored as one
    sets: Array  # as `Pads`: each pad alone, then the sleepers at `SLEEPING` and the goal at `HOME`
    pads: Array  # those without a sleeper
    allowed: Array  # for each pad, the `Pads` where a move from it may end
    key_terms: Array
    group_terms: Array

    @classmethod
    def of(cls, puzzle: Puzzle, forbidden: Forbidden | None = None) -> Self:
        pads = np.array(sorted(set(PADS).difference(puzzle.sleepers)), np.uint8)
        sets = _SINGLE_PADS.copy()
        sets[SLEEPING], sets[HOME] = pack(puzzle.sleepers), pack(puzzle.goal_pads)
        symmetric = not forbidden and all(
            set(map(mirrored, given)) == set(given) for given in (puzzle.frogs, puzzle.sleepers)
        )
        rules = len(puzzle.frogs), puzzle.goal_lock == "strict", len(puzzle.goal_pads), symmetric
        terms = _terms(pads, np.arange(len(pads))), _terms(pads, pads)
        return cls(*rules, sets, pads, _allowed(forbidden), *terms)

    def solved(self, layer: Array) -> Array:
        """The states of a sorted array that have every frog in the goal."""
        solved = _solved(self.homes, self.frogs)
        if not len(layer) or not len(solved) or layer[0] > solved[-1]:
            return layer[:0]
        layer = layer[: layer.searchsorted(solved[-1], "right")]
        return layer[solved[solved.searchsorted(layer)] == layer]

    def stored(self, states: Array) -> Array:
        """The states as layers hold them: in a symmetric pond, the lower of each and its mirror image."""
        if self.symmetric:
            _lower_images(states := states.copy(), np.empty(self.frogs, np.uint8))
        return states


def state_of(frogs: Iterable[int]) -> int:
    return sum(
        (pad & _LOW_MASK) << _LOW_BITS * i | 1 << _HIGH + i + (pad >> _LOW_BITS)
        for i, pad in enumerate(sorted(frogs))
    )


def frogs_of(state: int) -> frozenset[int]:
    marks = [bit for bit in range(64 - _HIGH) if state >> _HIGH + bit & 1]
    return frozenset(bit - i << _LOW_BITS | state >> _LOW_BITS * i & _LOW_MASK for i, bit in enumerate(marks))


@cache
def choices(frogs: int, size: int) -> Array:
    """A line for each choice of `size` frogs, by their numbers."""
    return np.array(list(combinations(range(frogs), size)), np.uint8).reshape(-1, size)


def _terms(pads: Array, first: Array) -> Array:
    terms = np.full((LARGEST_GROUP, NOWHERE + 1), TAKEN, np.int32)
    terms[:, NOWHERE], line = 0, first.astype(np.int64)
    for n in range(LARGEST_GROUP):
        terms[n, pads], line = line, line.cumsum() - line
    return terms


@lru_cache(maxsize=8)
def _allowed(forbidden: Forbidden | None) -> Array:
    if not forbidden:
        return np.tile(pack(PADS), (len(PADS), 1))
    return np.array([pack(end for end in PADS if not forbidden(origin, end)) for origin in PADS])


@cache
def _solved(homes: int, frogs: int) -> Array:
    return np.array(sorted(map(state_of, combinations(range(homes), frogs))), np.uint64)


@inlined
def decode(state: Word, frogs: int, pads: Array) -> None:
    """Write each frog's pad."""
    marks = state >> np.uint64(_HIGH)
    for frog in range(frogs):
        low = np.int64(state >> np.uint64(_LOW_BITS * frog)) & _LOW_MASK
        pads[frog] = lowest(marks) - frog << _LOW_BITS | low
        marks = without_lowest(marks)


@inlined
def without_frog(state: Word, frog: Any, pad: Any) -> Word:
    """The state of the other frogs, when frog number `frog` is taken off `pad`."""
    low_bits, marks = _from_frog(frog, pad)
    lows_down = (state & low_bits) >> np.uint64(_LOW_BITS) & low_bits
    return state & ~(low_bits | marks) | lows_down | state >> np.uint64(1) & marks


@inlined
def with_frog(state: Word, frog: Any, pad: Any) -> Word:
    """The state with one more frog, on `pad`. `frog` says how many sit on lower pads."""
    low_bits, marks = _from_frog(frog, pad)
    own = np.uint64(pad & _LOW_MASK) << np.uint64(_LOW_BITS * frog) | marks & ~(marks << np.uint64(1))
    moved_up = (state & low_bits) << np.uint64(_LOW_BITS) | (state & marks) << np.uint64(1)
    return state & ~(low_bits | marks) | moved_up | own


@inlined
def _from_frog(frog: Any, pad: Any) -> tuple[Word, Word]:
    """The bits of a state's two parts that belong to this frog and to those after it."""
    ones = ~np.uint64(0)
    low_bits = ones << np.uint64(_LOW_BITS * frog) & np.uint64((1 << _HIGH) - 1)
    return low_bits, ones << np.uint64(_HIGH + frog + (pad >> _LOW_BITS))


@inlined
def rank_of(terms: Array, pads: Array, chosen: Array, line: Any) -> Any:
    """The rank of the pads of the frogs in one line of `choices`."""
    rank = 0
    for i in range(LARGEST_GROUP - 1):  # a fixed count, so that the loop is unrolled
        if i < chosen.shape[1]:
            rank += terms[i, pads[chosen[np.uint64(line), i]]]
    return rank


@kernel
def _lower_images(states: Array, pads: Array) -> None:
    for n in range(len(states)):
        decode(states[n], len(pads), pads)
        low = high = image = np.uint64(0)
        for pad in pads:
            other = single(_MIRRORED[pad])
            low, high = low | other[0], high | other[1]
        for frog in range(len(pads)):
            pad = lowest(low) if low else 64 + lowest(high)
            low, high = (without_lowest(low), high) if low else (low, without_lowest(high))
            image |= np.uint64(pad & _LOW_MASK) << np.uint64(_LOW_BITS * frog)
            image |= np.uint64(1) << np.uint64(_HIGH + frog + (pad >> _LOW_BITS))
        states[n] = min(states[n], image)
