"""Beam search: good solutions, quickly, with no proof. It keeps only the most promising states of a layer."""

from dataclasses import replace

import numpy as np

from engine.intrinsics import Array
from engine.jit import kernel
from engine.speedfrog.bitboard import by_spot
from engine.speedfrog.board import distances
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.side import Side, Way, size, way_through
from engine.speedfrog.puzzle.state import FROGS, spot_of
from engine.speedfrog.puzzle.stateset import StateSet

# A *guide* is a table, by two spots, of how far from done two frogs there are. A state costs its pairs' sum.
_LOST = 255


def steps_guide() -> Array:
    """Steps to the goal's very tip, as a player would count them who plans no jumps."""
    steps = by_spot(distances(frozenset([0])), np.uint8)
    return steps[:, None] + steps


def pairs_guide(puzzle: Puzzle) -> Array:
    """The exact par of two frogs alone among the sleepers. It knows of chains, and of frogs helping frogs."""
    guide = np.full((256, 256), _LOST, np.uint8)
    _, side = Side.both(replace(puzzle, frogs=puzzle.frogs[:2]), Room())
    while size(side.frontier):
        for chunk in side.frontier:
            guide[chunk & np.uint64(255), chunk >> np.uint64(8) & np.uint64(255)] = side.depth
        side = side.plus(side.next_layer())
    return guide


def beam(start: Side, goal: Side, guide: Array, width: int, most_moves: int) -> Way | None:
    """A way of at most `most_moves` from the first layer of `start` through the frontier of `goal`."""
    side = replace(start, layers=start.layers[:1])
    target = StateSet(side.room, 2 * size(goal.frontier), goal.frontier)
    while side.depth + goal.depth < most_moves and size(layer := side.next_layer(growth=32)):
        if (met := target.first_of(layer)) is not None:
            return way_through(side.plus(layer), met, goal)
        side = side.plus((_cheapest(np.concatenate(layer), guide, width),))
    return None


def _cheapest(states: Array, guide: Array, width: int) -> Array:
    if len(states) <= width:
        return states
    costs = np.empty(len(states), np.uint16)
    _price(states, guide, costs)
    # Ties go to the earlier state, so that no sorting routine's whims reach the result.
    limit = int(np.partition(costs, width - 1)[width - 1])
    keep = costs < limit
    keep[np.flatnonzero(costs == limit)[: width - np.count_nonzero(keep)]] = True
    return states[keep]


@kernel
def _price(states: Array, guide: Array, costs: Array) -> None:
    for i, state in enumerate(states):
        cost = 0
        for high in range(FROGS):
            for low in range(high):
                cost += guide[spot_of(state, low), spot_of(state, high)]
        costs[i] = cost
