"""The solver's two inner loops: listing the states one move away, and noting the groups of frogs in them.

A *sieve* is a set of groups, all of one size from 1 to 4 frogs. It has a row for each group of one frog
fewer, a *stem*, with the pads that complete it. So a few rows judge all the moves of a state at once.
"""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array, Word, lowest, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import (
    SPOT,
    Pads,
    first_of_lanes,
    is_empty,
    lane,
    load,
    no_pads,
    only,
    pack,
    save,
    whole_lanes,
)
from engine.speedfrog.board import PADS
from engine.speedfrog.movegen import destinations, landings, ways
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.state import FROGS, RANK, joined, rank, spot_of, without

MAX_CHILDREN = FROGS * 42  # six steps and 36 landings a frog

# Rows of `Pond.sets`, each a set of pads.
_ONLY, _STEPS = 0, 256  # by spot: the spot itself, and its steps
_SLEEPERS, _LOCKED = 512, 513
_ROUNDS, _MOVES, _WANTED = 514, 520, 526  # scratch, six of each
_ROWS = 532

# By the size of a stem: each choice of that many frogs, followed by the other frogs.
_CHOICES = np.zeros((4, 20, FROGS), np.uint8)
_CHOICE_COUNT = np.array([1, 6, 15, 20])
for _size in range(4):
    for _i, _stem in enumerate(combinations(range(FROGS), _size)):
        _CHOICES[_size, _i] = (*_stem, *(frog for frog in range(FROGS) if frog not in _stem))


class Pond(NamedTuple):
    """What a search needs to know of a puzzle to make moves, or to take them back."""

    sets: Array
    strict: bool


def pond_of(puzzle: Puzzle, backward: bool = False) -> Pond:
    # Played backwards, a frog cannot enter the goal. That is the same lock, put on all the other pads.
    sets = np.zeros((_ROWS, 4), np.uint64)
    sets[_SLEEPERS] = pack(puzzle.sleepers)
    sets[_LOCKED] = pack(set(PADS) - puzzle.goal_pads if backward else puzzle.goal_pads)
    _fill_tables(sets, SPOT)
    return Pond(sets, puzzle.goal_lock == "strict")


@kernel
def _fill_tables(sets: Array, spots: Array) -> None:
    for spot in range(256):
        save(sets, _ONLY + spot, only(spot))
    for spot in spots:
        save(sets, _STEPS + spot, destinations(spot, only(spot), load(sets, _LOCKED), True, False))


@inlined
def _frog(sets: Array, state: Word, frog: int) -> Pads:
    return load(sets, _ONLY + spot_of(state, frog))


@inlined
def _frogs(sets: Array, state: Word) -> Pads:
    frogs = no_pads()
    for frog in range(FROGS):
        frogs |= _frog(sets, state, frog)
    return frogs


@inlined
def _find_moves(sets: Array, strict: bool, state: Word, frogs: Pads) -> None:
    """Leave each frog's destinations in `_MOVES`."""
    occupied, locked = frogs | load(sets, _SLEEPERS), load(sets, _LOCKED)
    open_ways = ways(occupied, locked, strict)
    turn = 0
    while not is_empty(frogs):
        some = first_of_lanes(frogs)
        frogs ^= some
        save(sets, _ROUNDS + turn, landings(some, open_ways, locked, True))
        turn += 1
    last_lane = -1
    for frog in range(FROGS):
        spot = spot_of(state, frog)
        turn = (turn + 1) * (spot >> 6 == last_lane)
        last_lane = spot >> 6
        jumps = load(sets, _ROUNDS + turn) & whole_lanes(load(sets, _ONLY + spot))
        save(sets, _MOVES + frog, jumps | load(sets, _STEPS + spot) & ~occupied)


@inlined
def _row(state: Word, size: int, choice: int) -> Any:
    row = np.int64(0)
    for place in range(size):
        row += np.int64(RANK[place, spot_of(state, np.int64(_CHOICES[size, choice, place]))])
    return row


@inlined
def _want(sets: Array, state: Word, sieve: Array, size: int) -> None:
    """Leave in `_WANTED`, for each frog, the pads that complete a stem among the other five."""
    for frog in range(FROGS):
        save(sets, _WANTED + frog, no_pads())
    for choice in range(_CHOICE_COUNT[size]):
        pads = load(sieve, _row(state, size, choice))
        for place in range(size, FROGS):
            wanted = _WANTED + np.int64(_CHOICES[size, choice, place])
            save(sets, wanted, load(sets, wanted) | pads)


@kernel
def children(
    sets: Array, strict: bool, parents: Array, sieve: Array, group: int, out: Array
) -> tuple[int, int]:
    """Write the states one move from `parents` that hold a group of the sieve, or all if `group` is 0.

    Stops when `out` is nearly full. Returns how many parents are done, and how many states were written.
    """
    n = done = 0
    while done < len(parents) and n + MAX_CHILDREN <= len(out):
        state = parents[np.uint64(done)]
        done += 1
        frogs = _frogs(sets, state)
        if group == 4:
            _want(sets, state, sieve, 3)
        elif group == 3:
            _want(sets, state, sieve, 2)
        elif group == 2:
            _want(sets, state, sieve, 1)
        elif group == 1:
            _want(sets, state, sieve, 0)
        _find_moves(sets, strict, state, frogs)
        for frog in range(FROGS):
            moves, wanted = load(sets, _MOVES + frog), load(sets, _WANTED + frog)
            if group and is_empty(wanted & (frogs ^ _frog(sets, state, frog))):
                moves &= wanted
            if is_empty(moves):
                continue
            others = without(state, frog)
            for index in range(4):
                rest = lane(moves, index)
                while rest:
                    out[np.uint64(n)] = joined(others, FROGS - 1, 64 * index + lowest(rest))
                    n += 1
                    rest = without_lowest(rest)
    return done, n


@inlined
def _note(sets: Array, state: Word, sieve: Array, size: int) -> None:
    for choice in range(_CHOICE_COUNT[size]):
        pads = no_pads()
        for place in range(size, FROGS):
            pads |= load(sets, _MOVES + np.int64(_CHOICES[size, choice, place]))
        row = _row(state, size, choice)
        known = load(sieve, row)
        if not is_empty(pads & ~known):
            save(sieve, row, known | pads)
            stem = np.uint64(0)
            for place in range(size):
                spot = spot_of(state, np.int64(_CHOICES[size, choice, place]))
                stem |= np.uint64(spot << 8 * place)
            _note_other_stems(sets, sieve, stem, size, pads & ~known)


@inlined
def _note_other_stems(sets: Array, sieve: Array, stem: Word, size: int, fresh: Pads) -> None:
    """A new group must be found from each of its stems."""
    for index in range(4):
        rest = lane(fresh, index)
        while rest:
            spot = 64 * index + lowest(rest)
            rest = without_lowest(rest)
            for place in range(size):
                row = np.int64(rank(joined(without(stem, place), size - 1, spot), size))
                save(sieve, row, load(sieve, row) | _frog(sets, stem, place))


@kernel
def note_groups(sets: Array, strict: bool, states: Array, sieve: Array, group: int, look_ahead: bool) -> None:
    """Add to the sieve every group in `states` and, with `look_ahead`, in the states one move from them."""
    for state in states:
        if look_ahead:
            _find_moves(sets, strict, state, _frogs(sets, state))
        for frog in range(FROGS):
            moves = load(sets, _MOVES + frog) if look_ahead else no_pads()
            save(sets, _MOVES + frog, moves | _frog(sets, state, frog))
        if group == 4:
            _note(sets, state, sieve, 3)
        elif group == 3:
            _note(sets, state, sieve, 2)
        elif group == 2:
            _note(sets, state, sieve, 1)
        else:
            _note(sets, state, sieve, 0)
