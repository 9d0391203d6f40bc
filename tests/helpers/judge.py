"""A second model of a keen player, to judge the daily puzzles. It shares no code with the product.

It must take no part in choosing puzzles, and be asked about fresh days only. Its mean on
`cases/difficulty.jsonl` is about that of the column `keen`.

It searches a tree three moves deep, for the least sum of steps to the goal with the last frog counted thrice.
The further along a chain a hop lies, the likelier it is overlooked. After a first try it starts afresh twice,
and then takes back ever fewer moves of its best try.
"""

import numpy as np
from numba import njit

from tests.helpers import oracle

FIRST, SECOND = 24, 8  # the most promising moves that it follows up
MISS, MISS_PER_HOP = 0.03, 0.03
KEEP = (0.0, 0.0, 0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)  # of the best try, in each of the ten
GIVE_UP = 60

RAYS = np.array([[[-1 if pad is None else pad for pad in ray] for ray in rays] for rays in oracle.RAYS])
STEPS = np.array([oracle.distance(pad, oracle.POINTS[0]) for pad in range(121)])
COST = np.where(STEPS > 0, STEPS + 1.0, [0.1 * row for row, _ in oracle.CELLS])


def move_counts(puzzle, players, seed):
    """Each player's best of ten tries. The goal is the whole point."""
    taken = np.zeros(121, np.bool_)
    taken[[*puzzle.frogs, *puzzle.sleepers]] = True
    chance = np.array([seed], np.uint64)
    return [_best_of_ten(np.array(puzzle.frogs), taken, chance) for _ in range(players)]


@njit
def _random(chance):
    chance[0] = chance[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.float64(chance[0] >> np.uint64(40)) / 16_777_216


@njit
def _move(frogs, taken, frog, to):
    origin = frogs[frog]
    taken[origin], taken[to], frogs[frog] = False, True, to
    return origin


@njit(_nrt=False)
def _options(frogs, taken, chance, moves, values, hops):
    """Lists the moves that it sees, each with the value of where it leads, and returns their number."""
    n = 0
    for frog, origin in enumerate(frogs):
        others, last = 0.0, 0
        for pad in frogs:
            if pad != origin:
                others, last = others + COST[pad], max(last, STEPS[pad])
        first = at = n
        here, hops[origin] = origin, 0
        while True:
            for way in range(6):
                over, to = RAYS[here, way, 0], RAYS[here, way, 1]
                if to < 0 or not taken[over] or taken[to] or hops[to] >= 0 or (here < 10 and to >= 10):
                    continue
                if _random(chance) >= MISS + MISS_PER_HOP * hops[here]:
                    moves[n, 1], hops[to] = to, hops[here] + 1
                    n += 1
            if at == n:
                break
            here, at = moves[at, 1], at + 1
        for way in range(6):
            to = RAYS[origin, way, 0]
            if to >= 0 and not taken[to] and (origin >= 10 or to < 10):
                moves[n, 1] = to
                n += 1
        hops[origin] = -1
        for m in range(first, n):
            to = moves[m, 1]
            behind = max(last, STEPS[to])
            moves[m, 0], hops[to] = frog, -1
            values[m] = others + COST[to] + 2 * behind if behind else -100.0
    return n


@njit
def _choose(frogs, taken, chance, moves, values, hops):
    n = _options(frogs, taken, chance, moves[0], values[0], hops)
    best, choice = np.inf, (0, 0)
    for a in np.argsort(values[0, :n], kind="mergesort")[:FIRST]:
        if values[0, a] < 0:
            return moves[0, a, 0], moves[0, a, 1]
        origin = _move(frogs, taken, moves[0, a, 0], moves[0, a, 1])
        m, outlook = _options(frogs, taken, chance, moves[1], values[1], hops), np.inf
        for _ in range(min(m, SECOND)):
            b = values[1, :m].argmin()
            if values[1, b] < 0:  # home in two moves is better than home in three
                outlook = -200.0
            values[1, b] = np.inf
            before = _move(frogs, taken, moves[1, b, 0], moves[1, b, 1])
            k = _options(frogs, taken, chance, moves[2], values[2], hops)
            if k:
                outlook = min(outlook, values[2, :k].min())
            _move(frogs, taken, moves[1, b, 0], before)
        _move(frogs, taken, moves[0, a, 0], origin)
        value = outlook + 0.1 * values[0, a] + 1.5 * _random(chance)
        if value < best:
            best, choice = value, (moves[0, a, 0], moves[0, a, 1])
    return choice


@njit
def _best_of_ten(start, taken_at_start, chance):
    moves, values, hops = np.zeros((3, 400, 2), np.int64), np.zeros((3, 400)), np.full(121, -1)
    best, fewest = np.zeros((GIVE_UP, 2), np.int64), GIVE_UP
    for keep in KEEP:
        frogs, taken, line, length = start.copy(), taken_at_start.copy(), best.copy(), 0
        kept = int(keep * fewest) if fewest < GIVE_UP else 0
        while frogs.max() >= 10 and length < fewest:
            if length >= kept:
                line[length] = _choose(frogs, taken, chance, moves, values, hops)
            _move(frogs, taken, line[length, 0], line[length, 1])
            length += 1
        if frogs.max() < 10:
            best, fewest = line, length
    return fewest
