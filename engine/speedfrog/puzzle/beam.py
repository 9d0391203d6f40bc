"""Beam search: good solutions, quickly, with no proof. It keeps only the most promising states of a layer.

A *guide* is a table, by two pads, of how far two frogs on them have to go. A state costs its pairs' sum.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog.board import distances
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.side import Side, Way, way_through
from engine.speedfrog.puzzle.state import (
    EXTRAS,
    FROGS,
    PLACEMENT,
    PLACES,
    Layer,
    pad_of,
    pads_of,
    size,
    states_of,
)
from engine.speedfrog.puzzle.stateset import StateSet

LONGEST = 255  # no beam looks further
_FARTHEST = 70  # a guide's entries are bytes
_STEPS = np.array([*distances(frozenset([0])), *[0] * len(EXTRAS)], np.uint8)

# Steps to the goal's very tip, as a player would count them who plans no jumps.
STEPS_GUIDE = _STEPS[:, None] + _STEPS


def guide_to(end: Side, is_goal: bool) -> Array:
    """The moves that two frogs alone need to reach a side's end. This knows of chains and of mutual help."""
    pads = sorted(set().union(*map(pads_of, end.layers[0][0].tolist())))
    frogs = min(2, len(pads_of(int(end.layers[0][0][0]))))
    side = replace(end, room=Room(), layers=([states_of(combinations(pads, frogs))],))
    moves = np.full((PLACES, PLACES), _FARTHEST, np.uint8)
    while size(side.frontier) and side.depth < _FARTHEST:
        for chunk in side.frontier:
            moves[chunk & np.uint64(255), chunk >> np.uint64(8) & np.uint64(255)] = side.depth
        side, _ = side.grown()
    # With more frogs about, plain distance counts for more than it does for two.
    return 3 * moves + (STEPS_GUIDE if is_goal else STEPS_GUIDE.max() - STEPS_GUIDE)


def beam(near: Side, far: Side, guide: Array, width: int, most_moves: int = LONGEST) -> Way | None:
    """A way of at most `most_moves` from the end of `near`, through both frontiers, to the end of `far`."""
    side, target = near, StateSet(near.room, 3 * size(far.frontier) // 2, far.frontier)
    while side.depth + far.depth < most_moves and size(side.frontier):
        side = side.keeping(_cheapest(side.room, side.frontier, guide, width))
        side, _ = side.grown(expected=25 * size(side.frontier), since=near.depth)
        if (met := target.first_of(side.frontier)) is not None:
            return way_through(side, met, far)
    return None


def _cheapest(room: Room, layer: Layer, guide: Array, width: int) -> Layer:
    """Ties go to the earlier state, so that no sorting routine's whims reach the result."""
    costs = [room.zeros(len(chunk), np.uint16) for chunk in layer]
    tally = np.zeros(256 * FROGS * (FROGS - 1) // 2, np.int64)
    for chunk, cost in zip(layer, costs, strict=True):
        _price(chunk, guide, cost, tally)
    limit = int(np.searchsorted(tally.cumsum(), width))
    ties, kept = width - int(tally[:limit].sum()), []
    for chunk, cost in zip(layer, costs, strict=True):
        keep, tied = cost < limit, np.flatnonzero(cost == limit)[:ties]
        keep[tied] = True
        ties -= len(tied)
        kept.append(chunk[keep] & PLACEMENT)  # with states gone, no other order of moves can be relied on
    return [np.concatenate(kept)]


@kernel
def _price(states: Array, guide: Array, costs: Array, tally: Array) -> None:
    for i, state in enumerate(states):
        a, b, c = pad_of(state, 0), pad_of(state, 1), pad_of(state, 2)
        d, e, f = pad_of(state, 3), pad_of(state, 4), pad_of(state, 5)
        cost = guide[a, b] + guide[a, c] + guide[a, d] + guide[a, e] + guide[a, f]
        cost += guide[b, c] + guide[b, d] + guide[b, e] + guide[b, f]
        cost += guide[c, d] + guide[c, e] + guide[c, f] + guide[d, e] + guide[d, f] + guide[e, f]
        costs[i] = cost
        tally[cost] += 1
