"""The finest sieve: each quad of one frontier, with every pad where two moves might leave its laggard."""

import numpy as np

from engine.intrinsics import Array, Word, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import Pads, lane, load, no_pads, step, vacant
from engine.speedfrog.movegen import around, landings, ways
from engine.speedfrog.puzzle.pairs import LAGGARD, SECOND, WIDTH
from engine.speedfrog.puzzle.pond import SLEEPERS, Pond, frog_of, pad_at
from engine.speedfrog.puzzle.quads import QuadTable, add_quad, company, number, table_for
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.sieve import Sieve, empty_sieve
from engine.speedfrog.puzzle.state import joined, without
from engine.speedfrog.puzzle.stems import add_to_row


def arrivals(room: Room, pond: Pond, pairs: QuadTable, quads: Array, far: Sieve) -> Sieve:
    """A sieve of fives that a far state passes if it is within two moves of the states behind `pairs`.

    `far` must hold all the far states' quads, and be the sieve that `pairs` was made with.
    """
    unnumbered = empty_sieve(room, 4).table
    _note_arrivals(pond.sets, pairs, quads, far.rows, unnumbered)
    fives, _ = table_for(room, pond.sets, unnumbered.rows, 1)
    _note_arrivals(pond.sets, pairs, quads, far.rows, fives)
    return Sieve(5, fives)


@kernel
def _note_arrivals(sets: Array, pairs: QuadTable, quads: Array, far: Array, fives: QuadTable) -> None:
    """Add each five's quads to `fives` or, once those are numbered, their fifths."""
    for quad in quads:
        ends = _ends(sets, quad, pairs, far)
        for index in range(4):
            rest = lane(ends, index)
            while rest:
                five = joined(quad, np.int64(4), pad_at(index, rest))
                rest = without_lowest(rest)
                for frog in range(5):
                    stem = without(five, frog)
                    if len(fives.pads):
                        add_to_row(fives.pads, number(sets, fives, stem), frog_of(sets, five, frog))
                    else:
                        add_quad(sets, fives.rows, stem)


@inlined
def _ends(sets: Array, quad: Word, pairs: QuadTable, far: Array) -> Pads:
    """Where the laggard can end up, with no lock, and with the sixth frog on whichever pad helps most."""
    row = WIDTH * number(sets, pairs, quad)
    starts, others = load(pairs.pads, row + SECOND), company(far, quad)
    occupied = load(sets, SLEEPERS)
    for frog in range(4):
        occupied |= frog_of(sets, quad, frog)
    open_ways = ways(occupied, no_pads(), False)
    alone = starts | landings(starts, open_ways, no_pads(), True)
    # One hop over the sixth frog is enough: a second would lead straight back.
    helped = step(step(alone, 0) & others, 0) | step(step(alone, 1) & others, 1)
    helped |= step(step(alone, 2) & others, 2) | step(step(alone, 3) & others, 3)
    helped |= step(step(alone, 4) & others, 4) | step(step(alone, 5) & others, 5)
    helped &= vacant(occupied)
    jumps = alone | helped | landings(helped, open_ways, no_pads(), True)
    return (load(pairs.pads, row + LAGGARD) | around(starts) | jumps) & others
