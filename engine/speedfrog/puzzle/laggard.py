"""The last sieve, for two frontiers that are at most two moves apart.

Four frogs, a *quad*, sit still through two moves. Of the other two, the *laggard* is the one nearer to its
own side's end. In the state between the moves it is where it was or one move on, and the other side must
be able to put a frog there too. Mostly it cannot.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array, Word, lowest, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, is_empty, load, save
from engine.speedfrog.puzzle.pond import MOVES, Pond, find_moves, frog_of
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.sieve import PAIRS, Sieve, add_groups, empty_sieve, quads_in
from engine.speedfrog.puzzle.state import PLACEMENT, without


class Laggards(NamedTuple):
    """Some quads, and for each the pads where its laggard can be between the two moves.

    Quads share rows by a hash. That lets more states through, but stops none that should pass.
    """

    quads: Sieve
    rows: Array

    @classmethod
    def anywhere(cls, quads: Sieve) -> "Laggards":
        return cls(quads, np.full(4, ~np.uint64(0)))


def narrow(room: Room, pond: Pond, chunks: Sequence[Array], far: Laggards) -> tuple[list[Array], Laggards]:
    """Drop, in place, the states that cannot meet the far side. Return the rest, and their own laggards."""
    own = Laggards(empty_sieve(room, 4), room.zeros(4 * (sum(map(len, chunks)) // 4 + 1024), np.uint64))
    tables = far.quads.rows, far.rows, own.quads.rows, own.rows
    return [chunk[: _narrow(*pond, chunk, *tables)] for chunk in chunks], own


@inlined
def _row(rows: Array, quad: Word) -> Any:
    mixed = quad * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
    return np.int64(mixed * np.uint64(len(rows) >> 2) >> np.uint64(32))


@inlined
def _reach(sets: Array, state: Word, frog: Any) -> Pads:
    return load(sets, MOVES + frog) | frog_of(sets, state, frog)


@kernel
def _narrow(
    sets: Array,
    strict: bool,
    forward: bool,
    states: Array,
    far_quads: Array,
    far_rows: Array,
    quads: Array,
    rows: Array,
) -> int:
    n = 0
    for state in states:
        shared = quads_in(sets, state, far_quads)
        if shared:
            find_moves(sets, strict, state)
        passed = False
        while shared:
            front, rear = PAIRS[lowest(shared), 0], PAIRS[lowest(shared), 1]
            shared = without_lowest(shared)
            quad = without(without(state & PLACEMENT, rear), front)
            reach = _reach(sets, state, front) | _reach(sets, state, rear)
            if not is_empty(reach & load(far_rows, _row(far_rows, quad))):
                passed = True
                add_groups(sets, quads, without(quad, 3), 3, frog_of(sets, quad, 3))
                row = _row(rows, quad)
                save(rows, row, load(rows, row) | _reach(sets, state, rear if forward else front))
        states[np.uint64(n)] = state
        n += passed
    return n
