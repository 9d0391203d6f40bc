"""Beam search, compiled: it finds good solutions quickly, and proves nothing.

After each move it keeps only the cheapest positions. A position costs the sum, over its pairs of frogs, of
how far those two would have to go alone. The generator takes every stored solution from here and none from
the solver, so that tuning the solver changes no day.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array, without_lowest
from engine.jit import inlined, kernel
from engine.rng import derive
from engine.speedfrog.bitboard import (
    SPOT,
    Pads,
    count,
    has,
    lane,
    load,
    lowest_spot,
    pack,
    save,
)
from engine.speedfrog.board import PADS
from engine.speedfrog.movegen import (
    MAX_MOVES,
    MAX_PATH,
    MOVE_BITS,
    MOVE_MASK,
    destination_of,
    list_moves,
    moved,
    origin_of,
    trace,
)
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.generate.distances import pair_costs
from engine.speedfrog.puzzle.puzzle import MAX_FROGS, Puzzle

Forbidden = Callable[[int, int], bool]  # tells by a move's origin and destination whether it is ruled out

LONGEST = 60  # no beam looks further
KEYS = np.array([derive("spot", spot) for spot in range(256)])  # Zobrist keys

_FROGS, _SLEEPERS, _GOAL = range(3)  # the rows of `sets`
_SPOTS: list[int] = SPOT.tolist()
_MOST_COST = 256 * MAX_FROGS * (MAX_FROGS - 1) // 2
_SLACK = 128  # no position is kept that costs so much more than the dearest one before
_COST_SHIFT = 32  # a child is one number: its cost, then its parent's place in the layer, then its move


class _BeamScratch(NamedTuple):
    layers: Array  # two layers of positions
    notes: Array  # the cost and the key of each of those
    children: Array
    trail: Array  # by move number and place in the layer: the parent's place, and the move
    seen: Array  # a hash table of keys, in which a newer key replaces an older one
    tally: Array  # how many children have each cost
    sums: Array  # by spot: the cost of all the pairs that a frog there would make
    moves: Array


def beam_search(
    puzzle: Puzzle, width: int, most_moves: int = LONGEST, forbidden: Forbidden | None = None
) -> tuple[Move, ...] | None:
    """A solution of at most `most_moves`, if one is found while keeping `width` positions after each move."""
    if puzzle.goal_pads.issuperset(puzzle.frogs):
        return ()
    sets, costs = _sets(puzzle), pair_costs(puzzle.sleepers, puzzle.goal_pads)
    scratch = _BeamScratch(
        np.empty((2 * width, 4), np.uint64),
        np.empty((2 * width, 2), np.int64),
        np.empty(width * MAX_MOVES, np.int64),
        np.empty((most_moves, width), np.uint32),
        np.zeros(1 << (32 * width).bit_length(), np.int64),
        np.zeros(_MOST_COST + _SLACK, np.int32),
        np.empty(256, np.uint16),
        np.empty(MAX_MOVES, np.uint16),
    )
    line, strict = np.empty(most_moves, np.int64), puzzle.goal_lock == "strict"
    if not (length := _search(sets, strict, costs, _forbidden_moves(forbidden), *scratch, line)):
        return None
    return _paths(sets, strict, line[:length])


def with_fewest_hops(puzzle: Puzzle, moves: Sequence[Move]) -> tuple[Move, ...]:
    """Legal moves, each by its shortest path."""
    line = np.array([_SPOTS[move[0]] << 8 | _SPOTS[move[-1]] for move in moves], np.int64)
    return _paths(_sets(puzzle), puzzle.goal_lock == "strict", line)


def _sets(puzzle: Puzzle) -> Array:
    return np.concatenate([pack(puzzle.frogs), _pond(puzzle.sleepers, puzzle.goal_pads)])


@lru_cache(maxsize=4)
def _pond(sleepers: tuple[int, ...], goal: frozenset[int]) -> Array:
    return np.concatenate([pack(sleepers), pack(goal)])


def _paths(sets: Array, strict: bool, line: Array) -> tuple[Move, ...]:
    paths = np.empty((len(line), MAX_PATH), np.uint8)
    _trace_line(sets, strict, line, paths, np.empty((MAX_PATH, 4), np.uint64))
    pads = paths.tobytes()
    return tuple(tuple(pads[MAX_PATH * n : MAX_PATH * n + length]) for n, length in enumerate(line.tolist()))


@cache
def _forbidden_moves(forbidden: Forbidden | None) -> Array:
    table = np.zeros((256, 256), np.bool_)
    if forbidden:
        table[np.ix_(SPOT, SPOT)] = [[forbidden(origin, end) for end in PADS] for origin in PADS]
    return table.ravel()


@kernel
def _search(
    sets: Array,
    strict: bool,
    costs: Array,
    forbidden: Array,
    layers: Array,
    notes: Array,
    children: Array,
    trail: Array,
    seen: Array,
    tally: Array,
    sums: Array,
    moves: Array,
    line: Array,
) -> int:
    """Write a solution's moves to `line`, and return their number, or 0 if none was found."""
    sleepers, goal, most, width = load(sets, _SLEEPERS), load(sets, _GOAL), len(line), trail.shape[1]
    near, far, held = 0, width, 1
    save(layers, 0, load(sets, _FROGS))
    _sum_costs(load(sets, _FROGS), costs, sums)
    notes[0, 0] = notes[0, 1] = 0
    for spot in SPOT:
        notes[0, 0] += np.int64(sums[spot]) * has(load(sets, _FROGS), spot)
    notes[0, 0] //= 2
    for depth in range(most):
        # `kept` children cost less than `limit`, which falls as soon as the cheaper ones fill the layer.
        top = limit = notes[near + held - 1, 0] + _SLACK
        listed = kept = 0
        cheapest = top
        for parent in range(held):
            frogs = load(layers, near + parent)
            outside, base = count(frogs & ~goal), notes[near + parent, 0]
            _sum_costs(frogs, costs, sums)
            for move in moves[: list_moves(frogs, frogs | sleepers, goal, strict, True, moves)]:
                origin, end = np.uint64(origin_of(move)), np.uint64(destination_of(move))
                cost = base - np.int64(sums[origin]) + np.int64(sums[end]) - np.int64(costs[origin, end])
                if (cost + (kept >= width) >= limit and outside > 1) or forbidden[move]:
                    continue
                left = outside - has(goal, int(np.int64(end))) + has(goal, int(np.int64(origin)))
                if not left:
                    _write_line(trail, depth, parent, move, line)
                    return depth + 1
                key = notes[near + parent, 1] ^ KEYS[origin] ^ KEYS[end]
                slot = np.uint64(key & len(seen) - 1)
                if cost + (kept >= width) >= limit or left >= most - depth or seen[slot] == key:
                    continue
                seen[slot], children[listed] = key, cost << _COST_SHIFT | parent << MOVE_BITS | move
                listed, kept, cheapest = listed + 1, kept + 1, min(cheapest, cost)
                tally[cost] += 1
                while kept - tally[limit - 1] >= width:
                    limit -= 1
                    kept -= tally[limit]
        if not kept:
            break
        held = width if kept > width else kept
        # A counting sort, so that ties go to the earlier child.
        place = 0
        for cost in range(cheapest, top):
            place, tally[cost] = place + tally[cost], place
        for child in children[:listed]:
            cost = child >> _COST_SHIFT
            place = tally[cost]
            tally[cost] += 1
            if place < held:
                parent, step = child >> MOVE_BITS & MOVE_MASK, child & MOVE_MASK
                save(layers, far + place, moved(load(layers, near + parent), step))
                key = notes[near + parent, 1] ^ KEYS[origin_of(step)] ^ KEYS[destination_of(step)]
                notes[far + place, 0], notes[far + place, 1], trail[depth, place] = cost, key, child
        for cost in range(cheapest, top):
            tally[cost] = 0
        near, far = far, near
    return 0


@inlined
def _sum_costs(frogs: Pads, costs: Array, sums: Array) -> None:
    for spot in range(256):
        sums[spot] = 0
    for index in range(4):
        rest = lane(frogs, index)
        while rest:
            frog, rest = np.uint64(lowest_spot(index, rest)), without_lowest(rest)
            for spot in range(256):
                sums[spot] += costs[frog, spot]


@inlined
def _write_line(trail: Array, depth: int, place: Any, last: Any, line: Array) -> None:
    line[depth] = last
    for earlier in range(depth - 1, -1, -1):
        entry = np.int64(trail[earlier, place])
        place, line[earlier] = entry >> MOVE_BITS, entry & MOVE_MASK


@kernel
def _trace_line(sets: Array, strict: bool, line: Array, paths: Array, layers: Array) -> None:
    """Write each move's path, and put the number of its pads in the move's place in `line`."""
    frogs = load(sets, _FROGS)
    for n in range(len(paths)):
        move = line[n]
        line[n] = trace(move, frogs | load(sets, _SLEEPERS), load(sets, _GOAL), strict, layers, paths[n])
        frogs = moved(frogs, move)
