"""Dropping states from two frontiers that are at most two moves apart.

Four frogs, a quad, sit still through two moves. Of the other two, the *laggard* is the one farther from the
goal, and the other is the *leader*. Between the moves each is where it was or one move on, and the far
side must be able to put its own two frogs there. Mostly it cannot.
"""

from typing import Any

import numpy as np

from engine.intrinsics import Array, Word, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, all_if, is_empty, load
from engine.speedfrog.puzzle.pond import MOVES, Pond, find_moves, frog_of, reach_of
from engine.speedfrog.puzzle.quads import QuadTable, add_quad, company, number, quads_in, split, table_for
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.sieve import Sieve, empty_sieve
from engine.speedfrog.puzzle.state import Layer
from engine.speedfrog.puzzle.stems import add_to_row

# A quad's sets: where the laggard and the leader can be between the two moves, and where the laggard can
# begin the second.
LAGGARD, LEADER, SECOND = range(WIDTH := 3)


def narrow(room: Room, pond: Pond, layer: Layer, far: QuadTable) -> tuple[Layer, Sieve]:
    """Drop, in place, the states that cannot meet the far side. Return the rest, and their quads.

    Only the quads by which a state may meet count. If `far` has no sets, any of its quads will do.
    """
    quads = empty_sieve(room, 4)
    return [chunk[: _narrow(*pond, chunk, far, quads.rows)] for chunk in layer], quads


def pairs_of(room: Room, pond: Pond, layer: Layer, quads: Sieve, far: Sieve) -> tuple[QuadTable, Array]:
    """The table of `quads`, with what the layer's pairs can do, and its list. `far` serves for `SECOND`."""
    table, listed = table_for(room, pond.sets, quads.rows, WIDTH)
    for chunk in layer:
        _note_pairs(*pond, chunk, table, far.rows)
    return table, listed


@kernel
def _narrow(sets: Array, strict: bool, states: Array, far: QuadTable, quads: Array) -> int:
    n = 0
    for state in states:
        pairs, passed = quads_in(sets, state, far.rows), False
        if pairs and len(far.pads):
            find_moves(sets, strict, state)
        while pairs:
            front, rear, quad = split(state, pairs)
            pairs = without_lowest(pairs)
            if not len(far.pads) or _can_match(sets, state, front, rear, far, quad):
                add_quad(sets, quads, quad)
                passed = True
        states[np.uint64(n)] = state
        n += passed
    return n


@inlined
def _can_match(sets: Array, state: Word, one: Any, other: Any, far: QuadTable, quad: Word) -> bool:
    """Whether at most one move leaves one of two frogs on a laggard's pad and one on a leader's."""
    row = WIDTH * number(sets, far, quad)
    laggard, leader = load(far.pads, row + LAGGARD), load(far.pads, row + LEADER)
    return not is_empty(
        reach_of(sets, state, one) & _partner(frog_of(sets, state, other), laggard, leader)
        | reach_of(sets, state, other) & _partner(frog_of(sets, state, one), laggard, leader)
    )


@inlined
def _partner(still: Pads, laggard: Pads, leader: Pads) -> Pads:
    return leader & all_if(not is_empty(still & laggard)) | laggard & all_if(not is_empty(still & leader))


@kernel
def _note_pairs(sets: Array, strict: bool, states: Array, table: QuadTable, far: Array) -> None:
    for state in states:
        pairs = quads_in(sets, state, table.rows)
        find_moves(sets, strict, state)
        while pairs:
            leader, laggard, quad = split(state, pairs)
            pairs = without_lowest(pairs)
            row = WIDTH * number(sets, table, quad)
            # The laggard can have both moves only if the leader may stay where it is.
            twice = not is_empty(frog_of(sets, state, leader) & company(far, quad))
            second = frog_of(sets, state, laggard) | load(sets, MOVES + laggard) & all_if(twice)
            add_to_row(table.pads, row + SECOND, second)
            add_to_row(table.pads, row + LAGGARD, reach_of(sets, state, laggard))
            add_to_row(table.pads, row + LEADER, reach_of(sets, state, leader))
