"""Themes: the ideas in a puzzle. Some describe its stored solution; the others are proven necessary."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle, pairwise, takewhile
from typing import NamedTuple

from engine.speedfrog.board import COORDINATES, PADS, centre
from engine.speedfrog.notation import Move
from engine.speedfrog.puzzle.generate.beams import Forbidden
from engine.speedfrog.puzzle.generate.measures import jumped_over
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.rules import CHOICES, goal_pads

_LONG_START = 5  # steps. Half of all solutions could begin with three.
_ASIDE = [centre(pad)[0] for pad in PADS]


class FrogMove(NamedTuple):
    """A move of a solution. A frog is known by the pad where it began."""

    frog: int
    path: Move
    frogs: list[int]  # those that it jumps over
    sleepers: list[int]  # likewise
    home: bool  # whether it ends in the goal

    @property
    def hops(self) -> int:
        return len(self.frogs) + len(self.sleepers)


def _row(pad: int) -> int:
    return COORDINATES[pad][1]


def _ladder(moves: Sequence[FrogMove]) -> int:
    """The most of the player's frogs that one move jumps over."""
    return max(len(set(move.frogs)) for move in moves)


def _highway(moves: Sequence[FrogMove]) -> int:
    """The most frogs that make the same three hops in a row."""
    users = defaultdict(set)
    for move in moves:
        for n in range(len(move.path) - 3):
            users[move.path[n : n + 4]].add(move.frog)
    return max(map(len, users.values()), default=0)


def _springboard(moves: Sequence[FrogMove]) -> int:
    """The most frogs that jump over one frog while it waits outside the goal."""
    jumpers: defaultdict[int, set[int]] = defaultdict(set)  # of each frog, since it last moved
    home, most = set(), 0
    for move in moves:
        jumpers.pop(move.frog, None)
        home |= {move.frog} if move.home else set()
        for frog in set(move.frogs) - home:
            jumpers[frog].add(move.frog)
            most = max(most, len(jumpers[frog]))
    return most


def _grand_chain(moves: Sequence[FrogMove]) -> int:
    """The most hops in one move."""
    return max(move.hops for move in moves)


def _detour(moves: Sequence[FrogMove]) -> int:
    """The most hops away from the goal in a move that gains ground."""
    gains = (move.path for move in moves if _row(move.path[-1]) < _row(move.path[0]))
    return max((sum(_row(b) > _row(a) for a, b in pairwise(path)) for path in gains), default=0)


def _leapfrog(moves: Sequence[FrogMove]) -> int:
    """The most moves in a row in which two frogs take turns to jump over each other."""
    most = 0
    for n, first in enumerate(moves):
        for partner in first.frogs:
            turns = zip(moves[n:], cycle([(first.frog, partner), (partner, first.frog)]))
            most = max(most, _run(move.frog == one and other in move.frogs for move, (one, other) in turns))
    return most


def _quiet_start(moves: Sequence[FrogMove]) -> int:
    """The steps with which the solution begins. Its last move does not count."""
    return _run(not move.hops for move in moves[:-1])


def _crossing(moves: Sequence[FrogMove]) -> int:
    """The most pads that a move spans from side to side."""
    spans = ([_ASIDE[pad] for pad in move.path] for move in moves)
    return int(max(max(span) - min(span) for span in spans))


def _homecoming(moves: Sequence[FrogMove]) -> int:
    """The last moves in a row that each jump another frog into the goal."""
    frogs = [move.frog for move in reversed(moves)]
    return _run(move.home and move.hops and move.frog not in frogs[:n] for n, move in enumerate(moves[::-1]))


def _run(tests: Iterable[object]) -> int:
    return sum(1 for _ in takewhile(bool, tests))


class Theme(NamedTuple):
    """A solution shows it if its measure is high enough. The measure also tells how near a candidate is."""

    measure: Callable[[Sequence[FrogMove]], int]
    least: int

    def shortfall(self, moves: Sequence[FrogMove]) -> int:
        return max(0, self.least - self.measure(moves)) if moves else self.least


# The rarest come first, here and below.
DESCRIBED = {
    "leapfrog": Theme(_leapfrog, 3),
    "homecoming": Theme(_homecoming, 4),
    "quiet start": Theme(_quiet_start, 3),
    "crossing": Theme(_crossing, 7),
    "highway": Theme(_highway, 3),
    "detour": Theme(_detour, 2),
    "springboard": Theme(_springboard, 4),
    "grand chain": Theme(_grand_chain, 8),
    "ladder": Theme(_ladder, 3),
}


def _starts_in(goal: frozenset[int], origin: int, _end: int) -> bool:
    return origin in goal


def _steps_back(origin: int, end: int) -> bool:
    return _row(end) > _row(origin)


# A puzzle has one of these themes if par rises when the theme's moves are forbidden. They depend on the goal.
PROVEN: dict[str, dict[str, Forbidden]] = {
    "shuffle": {goal: partial(_starts_in, goal_pads(0, goal)) for goal in CHOICES["goal"]},
    "step back": dict.fromkeys(CHOICES["goal"], _steps_back),
}

# With fewer frogs than this, a theme is impossible or so rare that the generator does not aim at it.
FEWEST_FROGS = dict.fromkeys([*PROVEN, *DESCRIBED], 3) | {
    "shuffle": 5,
    "leapfrog": 4,
    "homecoming": 4,
    "highway": 4,
    "springboard": 6,
    "ladder": 5,
}


def frog_moves(puzzle: Puzzle, solution: Sequence[Move]) -> list[FrogMove]:
    frogs, goal, moves = {pad: pad for pad in puzzle.frogs}, puzzle.goal_pads, []
    for path in solution:
        frog = frogs.pop(path[0])
        jumped = jumped_over(path)
        own = [frogs[pad] for pad in jumped if pad in frogs]
        asleep = [pad for pad in jumped if pad not in frogs]
        moves.append(FrogMove(frog, path, own, asleep, path[-1] in goal))
        frogs[path[-1]] = frog
    return moves


def arranged(moves: Sequence[FrogMove]) -> list[Move]:
    """The same moves, in another order if that shows a leapfrog, a homecoming or a long quiet start.

    Two moves may change places if neither begins or ends on a pad that the other uses. As far as that allows,
    two frogs that jump over each other do so in a row, and the jumps into the goal come last.
    """
    if not moves:
        return []
    ends = [1 << move.path[0] | 1 << move.path[-1] for move in moves]  # these lists hold sets, as bits
    uses = [sum(1 << pad for pad in {*move.path, *jumped_over(move.path)}) for move in moves]
    needs = [
        sum(1 << m for m in range(n) if uses[n] & ends[m] or uses[m] & ends[n]) for n in range(len(moves))
    ]
    jumps = {(move.frog, other) for move in moves for other in move.frogs}
    ranks = [
        (move.home and move.hops > 0, any((o, move.frog) in jumps for o in move.frogs)) for move in moves
    ]
    waiting, order, done = sorted(range(len(moves)), key=ranks.__getitem__), list[int](), 0
    while waiting:
        ready = [n for n in waiting if not needs[n] & ~done]
        replies = (n for n in ready if order and _jump_each_other(moves[order[-1]], moves[n]))
        order.append(n := next(replies, ready[0]))
        waiting.remove(n)
        done |= 1 << n
    other = [moves[n] for n in order]
    shows_more = any(not DESCRIBED[theme].shortfall(other) for theme in ("leapfrog", "homecoming"))
    return [move.path for move in (other if shows_more or _quiet_start(other) >= _LONG_START else moves)]


def _jump_each_other(one: FrogMove, other: FrogMove) -> bool:
    return one.frog in other.frogs and other.frog in one.frogs
