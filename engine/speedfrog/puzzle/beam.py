"""Beam search: good solutions, quickly, with no proof. It keeps only the most promising states of a layer."""

from dataclasses import replace

import numpy as np

from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog.board import distances
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.side import Layer, Side, Way, size, way_through
from engine.speedfrog.puzzle.state import EXTRAS, FROGS, PLACEMENT, PLACES, pad_of
from engine.speedfrog.puzzle.stateset import StateSet

# A *guide* is a table, by two pads, of how far from done two frogs there are. A state costs its pairs' sum.
_LOST = 255


def steps_guide() -> Array:
    """Steps to the goal's very tip, as a player would count them who plans no jumps."""
    steps = np.array([*distances(frozenset([0])), *[0] * len(EXTRAS)], np.uint8)
    return steps[:, None] + steps


def pairs_guide(puzzle: Puzzle) -> Array:
    """The exact par of two frogs alone among the sleepers. It knows of chains, and of frogs helping frogs."""
    guide = np.full((PLACES, PLACES), _LOST, np.uint8)
    _, side = Side.both(replace(puzzle, frogs=puzzle.frogs[:2]), Room())
    while size(side.frontier):
        for chunk in side.frontier:
            guide[chunk & np.uint64(255), chunk >> np.uint64(8) & np.uint64(255)] = side.depth
        side, _ = side.grown()
    return guide


def beam(start: Side, goal: Side, guide: Array, width: int, most_moves: int) -> Way | None:
    """A way of at most `most_moves` that leads through both frontiers."""
    side, target = start, StateSet(start.room, 3 * size(goal.frontier) // 2, goal.frontier)
    while side.depth + goal.depth < most_moves and size(side.frontier):
        side = side.keeping(_cheapest(side.room, side.frontier, guide, width))
        side, _ = side.grown(expected=25 * size(side.frontier), since=start.depth)
        if (met := target.first_of(side.frontier)) is not None:
            return way_through(side, met, goal)
    return None


def _cheapest(room: Room, layer: Layer, guide: Array, width: int) -> Layer:
    """Ties go to the earlier state, so that no sorting routine's whims reach the result."""
    costs = [room.zeros(len(chunk), np.uint16) for chunk in layer]
    tally = np.zeros(_LOST * 15 + 1, np.int64)
    for chunk, cost in zip(layer, costs, strict=True):
        _price(chunk, guide, cost, tally)
    limit = int(np.searchsorted(tally.cumsum(), width))
    ties, kept = width - int(tally[:limit].sum()), []
    for chunk, cost in zip(layer, costs, strict=True):
        keep, tied = cost < limit, np.flatnonzero(cost == limit)[:ties]
        keep[tied] = True
        ties -= len(tied)
        kept.append(chunk[keep] & PLACEMENT)  # with states gone, no other order of moves can be relied on
    return (np.concatenate(kept),)


@kernel
def _price(states: Array, guide: Array, costs: Array, tally: Array) -> None:
    for i, state in enumerate(states):
        cost = 0
        for high in range(FROGS):
            for low in range(high):
                cost += guide[pad_of(state, low), pad_of(state, high)]
        costs[i] = cost
        tally[cost] += 1
