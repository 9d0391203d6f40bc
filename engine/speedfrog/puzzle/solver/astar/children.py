"""The states that are one move away, less those that a pattern database puts too far from the goal."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from engine.intrinsics import Array, lowest, without_lowest
from engine.jit import inlined, kernel
from engine.speedfrog.bitboard import SPOT, is_empty, lane, load, no_pads, used_lanes
from engine.speedfrog.movegen import MAX_MOVES, destinations
from engine.speedfrog.puzzle.solver.astar.patterns import PatternDatabase
from engine.speedfrog.puzzle.solver.astar.space import (
    HOME,
    SLEEPING,
    StateSpace,
    decode,
    encode,
    groups_of,
    rank_of,
)

TOO_FAR = 2**32 - 1
_BATCH = 1 << 16  # states that are listed at a time; they are sorted within the processor's cache


class _Choices(NamedTuple):
    """The keys and groups among a state's frogs."""

    keys: Array  # each key's frogs
    without: Array  # for each frog, the keys that it is not in
    groups: Array  # for each group: a key, the frog that completes it, and a bit for each frog outside


def children(table: PatternDatabase, parents: Array, moves: int) -> Iterator[Array]:
    """The children that may be within `moves` of the goal, in batches that overwrite each other."""
    return _batches(
        table.space, False, _choices(table.space.frogs, table.size), table.rows(moves), moves, parents
    )


def parents_of(space: StateSpace, state: int) -> Array:
    """The states from which one move leads to `state`."""
    no_rows, choices = np.zeros(0, np.uint64), _choices(space.frogs, 2)
    return next(_batches(space, True, choices, no_rows, space.frogs, np.array([state], np.uint64)))


def costs(table: PatternDatabase, states: Array, moves: int) -> Array:
    """How far each state's groups are from the goal in all, or `TOO_FAR` if one is beyond `moves`."""
    frogs, totals = table.space.frogs, np.empty(len(states), np.uint32)
    groups, places = groups_of(frogs, table.size), np.empty(frogs, np.uint8)
    _sum_distances(table.distances, table.depth + 1, table.limit(moves), groups, states, places, totals)
    return totals


@cache
def _choices(frogs: int, size: int) -> _Choices:
    keys = groups_of(frogs, size - 1)
    number = {tuple(key): n for n, key in enumerate(keys.tolist())}
    without = [[n for key, n in number.items() if frog not in key] for frog in range(frogs)]
    groups = [
        (number[tuple(group[1:])], group[0], sum(1 << frog for frog in range(frogs) if frog not in group))
        for group in groups_of(frogs, size).tolist()
    ]
    return _Choices(keys, np.array(without, np.uint16), np.array(groups, np.uint16).reshape(-1, 3))


def _batches(
    space: StateSpace, backward: bool, choices: _Choices, rows: Array, moves: int, parents: Array
) -> Iterator[Array]:
    batch = np.empty(min(_BATCH, MAX_MOVES * len(parents)), np.uint64)
    scratch = np.empty(space.frogs, np.uint8), np.empty(len(choices.keys), np.uint32)
    while len(parents):
        done, n = _list_children(space, backward, choices, rows, moves, parents, *scratch, batch)
        parents = parents[done:]
        yield batch[:n]


@kernel
def _list_children(
    space: StateSpace,
    backward: bool,
    choices: _Choices,
    rows: Array,
    moves: int,
    parents: Array,
    places: Array,
    ranks: Array,
    out: Array,
) -> tuple[int, int]:
    """Stops when `out` is nearly full. Returns how many parents are done and how many states are written."""
    sets, goal = space.sets, load(space.sets, HOME)
    # Played backwards, a frog cannot enter the goal. That is the same lock, put on all the other pads.
    locked = ~goal if backward else goal
    n = done = 0
    while done < len(parents) and n + MAX_MOVES <= len(out):
        decode(parents[np.uint64(done)], places)
        done += 1
        occupied, outside = load(sets, SLEEPING), 0
        for place in places:
            occupied |= load(sets, np.int64(place))
            outside += place >= space.homes
        stuck = _stuck(sets, choices, rows, places, ranks) if len(rows) else 0
        for frog in range(len(places)):
            others_outside = outside - (places[frog] >= space.homes)
            if stuck >> frog & 1 or others_outside > moves:
                continue
            wanted = goal if others_outside == moves else ~no_pads()  # each frog outside needs a move
            for i in range(choices.without.shape[1] if len(rows) else 0):
                wanted &= load(rows, np.int64(ranks[choices.without[frog, i]]))
            wanted &= destinations(SPOT[space.pads[places[frog]]], occupied, locked, space.strict, True)
            wanted &= load(space.allowed, np.int64(places[frog]))
            lanes = used_lanes(wanted)
            while lanes:
                index = lowest(lanes)
                lanes, rest = without_lowest(lanes), lane(wanted, index)
                while rest:
                    out[np.uint64(n)] = _moved(
                        places, frog, space.places[np.uint64(64 * index + lowest(rest))]
                    )
                    n += 1
                    rest = without_lowest(rest)
    return done, n


@inlined
def _stuck(sets: Array, choices: _Choices, rows: Array, places: Array, ranks: Array) -> int:
    """A bit for each frog whose move would leave a group untouched that `rows` lack. Fills `ranks`."""
    for key in range(len(ranks)):
        ranks[key] = rank_of(places, choices.keys, key)
    stuck = 0
    for i in range(len(choices.groups)):
        row, frog = np.int64(ranks[choices.groups[i, 0]]), np.int64(places[choices.groups[i, 1]])
        stuck |= choices.groups[i, 2] * is_empty(load(rows, row) & load(sets, frog))
    return stuck


@inlined
def _moved(places: Array, frog: int, to: int) -> np.uint64:
    state, before = np.uint64(0), 0
    for other in range(len(places) - 1):
        place = np.int64(places[np.uint64(other + (other >= frog))])
        state |= encode(other + (place > to), place)
        before += int(place < to)
    return np.uint64(state | encode(before, np.int64(to)))


@kernel
def _sum_distances(
    distances: Array, most: int, limit: int, groups: Array, states: Array, places: Array, totals: Array
) -> None:
    for i in range(len(states)):
        decode(states[i], places)
        total = 0
        for group in range(len(groups)):
            distance: Any = np.int64(distances[rank_of(places, groups, group)])
            if distance > limit:
                total = TOO_FAR
                break
            total += min(distance, most)
        totals[i] = total
