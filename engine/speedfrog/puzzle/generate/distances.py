"""How far one frog alone, or two together, are from the goal. Beams and model players steer by these tables.

They depend on the sleepers and the goal alone, so candidates that differ only in their frogs share them.
"""

from functools import lru_cache

import numpy as np

from engine.intrinsics import Array, lowest, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import (
    SPOT,
    Pads,
    by_spot,
    has,
    is_empty,
    lane,
    load,
    lowest_spot,
    no_pads,
    only,
    pack,
    save,
    used_lanes,
    vacant,
)
from engine.speedfrog.board import distances
from engine.speedfrog.movegen import around, hop_once, landings, ways

_CUT_OFF = 40  # steps or moves from a pad that has no way to the goal
_FARTHEST = 25  # pairs that need more moves count alike, so that a cost fits a byte
_STEPS = by_spot(distances(frozenset([0])))  # to the goal's very tip
_NEWEST = 256  # the second half of `rows`


@lru_cache(maxsize=4)
def lone_distances(sleepers: tuple[int, ...], goal: frozenset[int]) -> tuple[Array, Array]:
    """By spot: the steps of a lone frog, where a hop over a sleeper counts as two; and its moves."""
    steps, moves = np.full((2, 256), _CUT_OFF)
    _fill_distances(pack(sleepers), pack(goal), steps, moves)
    return steps, moves


@lru_cache(maxsize=4)
def pair_costs(sleepers: tuple[int, ...], goal: frozenset[int]) -> Array:
    """By two spots: how far from done two frogs there look to a beam."""
    costs = np.full((256, 256), _FARTHEST, np.uint8)
    _fill_pair_moves(pack(sleepers), pack(goal), np.zeros((2 * _NEWEST, 4), np.uint64), costs)
    # The weights, in eighths, are those with which narrow beams did best on random ponds.
    alone = 3 * _STEPS - 12 * np.minimum(lone_distances(sleepers, goal)[1], _FARTHEST // 2)
    _weigh_pairs(alone.astype(np.int16), costs)
    return costs


@kernel
def _fill_distances(asleep: Array, goal: Array, steps: Array, moves: Array) -> None:
    sleepers = load(asleep, 0)
    free, open_ways = vacant(sleepers), ways(sleepers, no_pads(), False)
    walked, before, jumped = load(goal, 0) & free, no_pads(), load(goal, 0) & free
    for distance in range(2 * len(SPOT)):
        _mark(steps, walked & ~before, distance)
        if is_empty((walked ^ before) | hop_once(walked, open_ways) & ~walked):
            break
        walked, before = walked | around(walked) & free | hop_once(before, open_ways), walked
    before, distance = no_pads(), 0
    while not is_empty(jumped ^ before):
        _mark(moves, jumped & ~before, distance)
        jumped, before = jumped | around(jumped) & free | landings(jumped, open_ways, no_pads(), True), jumped
        distance += 1


@inlined
def _mark(table: Array, pads: Pads, distance: int) -> None:
    for index in range(4):
        rest = lane(pads, index)
        while rest:
            table[lowest_spot(index, rest)], rest = distance, without_lowest(rest)


@kernel
def _fill_pair_moves(asleep: Array, home: Array, rows: Array, moves: Array) -> None:
    """A breadth-first search of all pairs, from the goal back. It ignores the lock.

    For a frog on `spot`, `rows[spot]` holds the pads of its partners that were reached so far, and
    `rows[_NEWEST + spot]` those of the last level. So one flood moves all of its partners.
    """
    sleepers = load(asleep, 0)
    goal = load(home, 0) & ~sleepers
    for spot in SPOT:
        if has(goal, spot):
            save(rows, _NEWEST + spot, goal ^ only(spot))
    for level in range(_FARTHEST):
        for spot in SPOT:
            fresh, own = load(rows, _NEWEST + spot) & ~load(rows, spot), only(spot)
            save(rows, spot, load(rows, spot) | fresh)
            lanes = used_lanes(fresh)
            while lanes:
                index = lowest(lanes)
                lanes, rest = without_lowest(lanes), lane(fresh, index)
                while rest:
                    other, rest = lowest_spot(index, rest), without_lowest(rest)
                    moves[spot, other] = moves[other, spot] = level
                    save(rows, other, load(rows, other) | own)
        grew = False
        for spot in SPOT:
            row, occupied = load(rows, spot), sleepers | only(spot)
            jumps = landings(row, ways(occupied, no_pads(), False), no_pads(), True)
            onward = (jumps | around(row) & vacant(occupied)) & ~row
            save(rows, _NEWEST + spot, onward)
            grew |= not is_empty(onward)
        if not grew:
            break


@kernel
def _weigh_pairs(alone: Array, table: Array) -> None:
    """Turn each pair's moves into its cost."""
    for spot in SPOT:
        for other in range(256):
            moves = np.int16(table[np.uint64(spot), other])
            eighths = np.int16(moves * (48 + moves) + alone[np.uint64(spot)] + alone[other])
            table[np.uint64(spot), other] = max(eighths, np.int16(0)) >> 3
        table[spot, spot] = 0
