"""Puzzles by the plain rules of `oracle.py`: breadth-first search, and a referee for stored answers."""

from functools import cache
from itertools import combinations, pairwise

from tests.helpers import oracle


def goal_of(puzzle):
    return (oracle.TIPS if puzzle.goal == "tip" else oracle.POINTS)[0]


def neighbours(puzzle, frogs, banned=None):
    moves = oracle.moves(frogs, puzzle.sleepers, goal_of(puzzle), puzzle.goal_lock)
    return {frogs ^ set(move) for move in moves if not (banned and banned(*move))}


def par(puzzle, banned=None):
    """The fewest moves, or None. `banned` tells, by a move's two ends, whether to do without it."""
    moves, layer = 0, {frozenset(puzzle.frogs)}
    seen = set(layer)
    while layer and not any(frogs <= goal_of(puzzle) for frogs in layer):
        layer = {after for frogs in layer for after in neighbours(puzzle, frogs, banned)} - seen
        seen |= layer
        moves += 1
    return moves if layer else None


@cache
def graph(puzzle, lock=True):
    """Every placement of the frogs in a small pond, with those that one move leads to."""
    free, goal = set(range(121)) - set(puzzle.sleepers), goal_of(puzzle) if lock else set()
    return {
        frogs: {frogs ^ set(move) for move in oracle.moves(frogs, puzzle.sleepers, goal, puzzle.goal_lock)}
        for frogs in map(frozenset, combinations(sorted(free), len(puzzle.frogs)))
    }


def distances(puzzle, lock=True):
    """The fewest moves from each placement that has a solution."""
    moves = graph(puzzle, lock)
    found, depth = {}, 0
    layer = {frogs for frogs in moves if frogs <= goal_of(puzzle)}
    while layer:
        found |= dict.fromkeys(layer, depth)
        layer, depth = {frogs for frogs in moves.keys() - found if moves[frogs] & layer}, depth + 1
    return found


def solves(puzzle, solution):
    """Whether each move is a legal path with the fewest hops, and all frogs end in the goal."""
    frogs, goal = set(puzzle.frogs), goal_of(puzzle)
    for path in solution:
        hops = oracle.moves(frogs, puzzle.sleepers, goal, puzzle.goal_lock).get((path[0], path[-1]))
        if hops is None or len(path) - 1 != max(hops, 1):
            return False
        if not oracle.is_path(path, frogs | set(puzzle.sleepers), goal, puzzle.goal_lock):
            return False
        frogs ^= {path[0], path[-1]}
    return frogs <= goal


def check_daily(puzzle, solution, computer_solution):
    """Hold a puzzle to what the defaults of both generators promise, and return the measures that follow."""
    assert len(puzzle.frogs) == 6 and not goal_of(puzzle) & {*puzzle.frogs, *puzzle.sleepers}
    assert puzzle.goal_lock == "strict" and solves(puzzle, solution) and solves(puzzle, computer_solution)
    assert len(computer_solution) > len(solution)
    chains = [
        [over for here, there in pairwise(path) for over, to in oracle.RAYS[here] if to == there]
        for path in solution
    ]
    jumped = [pad for chain in chains for pad in chain]
    apart = [oracle.distance(one, {other}) for one, other in combinations(puzzle.frogs, 2)]
    measures = {
        "longest_chain": max(map(len, chains)),
        "sleepers_jumped": len(set(puzzle.sleepers).intersection(jumped)),
        "helped_hops": len([pad for pad in jumped if pad not in puzzle.sleepers]),
        "frog_spacing": min(apart),
        "frog_spread": max(apart),
    }
    assert measures["longest_chain"] >= 4 and measures["frog_spacing"] >= 3
    assert 2 * measures["sleepers_jumped"] >= len(puzzle.sleepers)
    return measures
