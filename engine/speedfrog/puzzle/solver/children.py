"""The states that are one move away, less those that a pattern database puts too far from the goal."""

from collections.abc import Iterator
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from engine.intrinsics import Array, Word, lowest, popcount, without_lowest
from engine.jit import inlined, kernel
from engine.rng import STRIDE
from engine.speedfrog.bitboard import SPOT, load, no_pads, save
from engine.speedfrog.board import POINTS
from engine.speedfrog.board import distances as steps_to
from engine.speedfrog.movegen import MAX_MOVES, destinations
from engine.speedfrog.puzzle.puzzle import MAX_FROGS
from engine.speedfrog.puzzle.solver.patterns import PatternDatabase
from engine.speedfrog.puzzle.solver.rows import as_row, load_two, prefetch, single
from engine.speedfrog.puzzle.solver.space import (
    HOME,
    SLEEPING,
    StateSpace,
    choices,
    decode,
    rank_of,
    with_frog,
    without_frog,
)

_BATCH = 1 << 17  # states that are listed at a time
_RECENT = (
    1 << 15
)  # children that are remembered, to drop many repeats while they are in the processor's cache
_STEPS = np.array(steps_to(POINTS[0]))  # from each pad to the goal
_STEPS_PER_LEVEL = 8  # so many steps of one frog count as much as a level of every group


class Bound(NamedTuple):
    """What a child must meet to be kept."""

    moves: int  # that are left after it
    rows: Array  # that must hold all its groups
    keys: Array  # the choices of frogs that make a key
    members: Array  # for each key, a row for each frog: full if the frog is in the key, else empty

    @staticmethod
    def of(moves: int, frogs: int, size: int, rows: Array) -> "Bound":
        return Bound(moves, rows, choices(frogs, size - 1), _members(frogs, size - 1))

    @staticmethod
    def without_database(moves: int) -> "Bound":
        return Bound(moves, np.zeros((0, 2), np.uint64), choices(1, 1)[:0], _members(1, 1))


def children(space: StateSpace, parents: Array, bound: Bound, backward: bool = False) -> Iterator[Array]:
    """The children that meet `bound`, in batches that overwrite each other. Some come more than once."""
    batch = np.empty(min(_BATCH, MAX_MOVES * len(parents)), np.uint64)
    recent = np.zeros(min(_RECENT, 64 << len(parents).bit_length()), np.uint64)
    pads, ranks = np.empty(space.frogs, np.uint8), np.empty(len(bound.keys), np.uint32)
    wanted = np.empty((MAX_FROGS, 2), np.uint64)
    while len(parents):
        done, n = _list_children(space, backward, bound, parents, pads, ranks, wanted, recent, batch)
        parents = parents[done:]
        yield batch[:n]


def parents_of(space: StateSpace, state: int) -> Array:
    """The states from which one move leads to `state`, forbidden moves aside."""
    return next(children(space, np.array([state], np.uint64), Bound.without_database(space.frogs), True))


def costs(table: PatternDatabase, states: Array, progress: bool = False) -> Array:
    """How beams judge states: by the sum of their groups' levels.

    A database takes help for granted, so it hardly sees how far a close crowd of frogs has come. With
    `progress`, each step between a frog and the goal counts as well.
    """
    space, totals = table.space, np.empty(len(states), np.uint16)
    tails, pads = choices(space.frogs - 1, table.size - 1) + np.uint8(1), np.empty(space.frogs, np.uint8)
    own = _STEPS * comb(space.frogs, table.size) * progress // _STEPS_PER_LEVEL
    _sum_distances(space.group_terms[1:], table.distances, table.depth + 1, own, tails, states, pads, totals)
    return totals


@cache
def _members(frogs: int, size: int) -> Array:
    members = np.zeros((len(keys := choices(frogs, size)), MAX_FROGS, 2), np.uint64)
    members[np.arange(len(keys))[:, None], keys[:, :size]] = ~np.uint64(0)
    return members


@kernel
def _list_children(
    space: StateSpace,
    backward: bool,
    bound: Bound,
    parents: Array,
    pads: Array,
    ranks: Array,
    wanted: Array,
    recent: Array,
    out: Array,
) -> tuple[int, int]:
    """Stops when `out` is nearly full. Returns how many parents are done and how many states are written."""
    sets, goal, one = space.sets, load(space.sets, HOME), np.uint64(1)
    # Played backwards, a frog cannot enter the goal. That is the same lock, put on all the other pads.
    locked = ~goal if backward else goal
    home, shift = (one << np.uint64(space.homes)) - one, np.uint64(64 - lowest(np.uint64(len(recent))))
    n = done = 0
    _fetch_rows(space.key_terms, bound, parents[0], pads, ranks)
    while done < len(parents) and n + MAX_MOVES <= len(out):
        state = parents[np.uint64(done)]
        done += 1
        _intersect_rows(bound, ranks, len(pads), wanted)
        # The next parent's rows travel from memory while this one's moves are made.
        _fetch_rows(space.key_terms, bound, parents[np.uint64(min(done, len(parents) - 1))], pads, ranks)
        decode(state, len(pads), pads)
        frogs = no_pads()
        for pad in pads:
            frogs |= load(sets, np.int64(pad))
        low, high = as_row(frogs)
        outside = len(pads) - popcount(low & home)
        # A frog may move only if its rows hold all the others, so it must be the only one that they lack.
        movers = np.uint64(0)
        for frog in range(len(pads)):
            own = single(pads[frog])
            lacking = (low ^ own[0]) & ~wanted[frog, 0] | (high ^ own[1]) & ~wanted[frog, 1]
            movers |= np.uint64(lacking == 0) << np.uint64(frog)
        occupied = frogs | load(sets, SLEEPING)
        while movers:
            frog, movers = lowest(movers), without_lowest(movers)
            pad = np.int64(pads[np.uint64(frog)])
            others_outside = outside - (pad >= space.homes)
            if others_outside > bound.moves:  # each frog outside the goal needs a move
                continue
            ends = destinations(SPOT[np.uint64(pad)], occupied, locked, space.strict, True)
            ends &= load(space.allowed, pad)
            if others_outside == bound.moves:
                ends &= goal
            (ends_low, ends_high), own = as_row(ends), single(pad)
            ends_low, ends_high = (
                ends_low & wanted[np.uint64(frog), 0],
                ends_high & wanted[np.uint64(frog), 1],
            )
            others, others_low, others_high = without_frog(state, frog, pad), low ^ own[0], high ^ own[1]
            while ends_low | ends_high:
                is_high = ends_low == 0
                word = ends_high if is_high else ends_low
                lower = (word - one) & ~word
                before = popcount((others_high if is_high else others_low) & lower)
                child = with_frog(
                    others, before + popcount(others_low) * is_high, lowest(word) + 64 * is_high
                )
                ends_low, ends_high = (
                    without_lowest(ends_low),
                    without_lowest(ends_high) if is_high else ends_high,
                )
                slot = child * np.uint64(STRIDE) >> shift
                out[np.uint64(n)] = child
                n += recent[slot] != child
                recent[slot] = child
    return done, n


@inlined
def _fetch_rows(terms: Array, bound: Bound, state: Word, pads: Array, ranks: Array) -> None:
    """Write the ranks of a state's keys, and have their rows brought into the processor's cache."""
    decode(state, len(pads), pads)
    for key in range(len(ranks)):
        ranks[key] = rank = rank_of(terms, pads, bound.keys, key)
        prefetch(bound.rows, rank)


@inlined
def _intersect_rows(bound: Bound, ranks: Array, frogs: int, wanted: Array) -> None:
    """Write, for each frog, the pads that are in the rows of all keys among the other frogs.

    Each vector serves two frogs, and all five stay in registers.
    """
    a = b = c = d = e = ~no_pads()
    members = bound.members
    for key in range(len(ranks)):
        rank = np.int64(ranks[key])
        row, first = load_two(bound.rows, rank, rank), 5 * key
        a &= row | load(members, first)
        b &= row | load(members, first + 1)
        c &= row | load(members, first + 2)
        if frogs > 6:
            d &= row | load(members, first + 3)
        if frogs > 8:
            e &= row | load(members, first + 4)
    save(wanted, 0, a)
    save(wanted, 1, b)
    save(wanted, 2, c)
    save(wanted, 3, d)
    save(wanted, 4, e)


@kernel
def _sum_distances(
    terms: Array,
    distances: Array,
    most: int,
    own: Array,
    tails: Array,
    states: Array,
    pads: Array,
    totals: Array,
) -> None:
    """`own` is what a frog costs by itself, by its pad. `tails` are the groups without their first frog."""
    for i in range(len(states)):
        decode(states[i], len(pads), pads)
        total = 0
        for pad in pads:
            total += own[pad]
        for tail in range(len(tails)):
            rank, frog = rank_of(terms, pads, tails, tail), tails[tail, 0]
            while frog:
                frog -= np.uint8(1)
                total += min(distances[np.uint64(rank + pads[np.uint64(frog)])], most)
        totals[i] = total
