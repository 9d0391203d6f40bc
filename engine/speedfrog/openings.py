"""Short, distinct openings, each of which can be looked up by its number alone.

Every clan plays a *line*: a few forward moves within the part of the pond that is nearer to its home than
to any other. Lines of different clans therefore never meet, and any choice of one line for each clan is a
legal opening with a position of its own. Openings are numbered through all choices of two-move lines, in
an order that the seed shuffles, then through those of three moves, and so on.
"""

from functools import cache, lru_cache
from math import gcd, prod

from engine.errors import BadInput
from engine.rng import Rng, derive
from engine.speedfrog.board import PADS, POINTS, distances
from engine.speedfrog.mover import Mover
from engine.speedfrog.notation import Move
from engine.speedfrog.rules import Rules

Line = tuple[Move, ...]

SHORTEST, LONGEST = 2, 6


def opening(rules: Rules, seed: int, number: int) -> tuple[int, list[Move]]:
    """The starter, drawn by lot, and the moves in the order that they are played, by their two ends."""
    starter = Rng(derive(seed, "starter", number)).below(rules.clans)
    for length in range(SHORTEST, LONGEST + 1):
        choices = _choices(rules, length)
        if number < (size := prod(map(len, choices))):
            break
        number -= size
    else:
        raise BadInput("these rules do not have that many short openings: ask for fewer")
    stride, offset = _shuffle(seed, size)
    number = (number * stride + offset) % size
    lines = []
    for options in choices:
        number, choice = divmod(number, len(options))
        lines.append(options[choice])
    return starter, [move for moves in zip(*lines[starter:], *lines[:starter], strict=True) for move in moves]


@lru_cache(maxsize=64)
def _shuffle(seed: int, size: int) -> tuple[int, int]:
    """A stride that visits every number below `size`, and where it begins."""
    rng = Rng(derive(seed, "openings", size))
    # Near the golden section, steps never fall into a short, repeating pattern.
    stride = size * (610_000 + rng.below(16_000)) // 1_000_000
    while gcd(stride, size) != 1:
        stride += 1
    return stride, rng.below(size)


@cache
def _choices(rules: Rules, length: int) -> tuple[tuple[Line, ...], ...]:
    return tuple(tuple(_lines(rules, clan, length).values()) for clan in range(rules.clans))


@cache
def _lines(rules: Rules, clan: int, length: int) -> dict[frozenset[int], Line]:
    """One line to each position that a clan reaches in `length` forward moves, and not in fewer."""
    if length == 0:
        return {rules.home_of(clan): ()}
    goal, ground = rules.goal_of(clan), _ground(rules, clan)
    ahead = distances(goal)
    sooner = {frogs for shorter in range(length) for frogs in _lines(rules, clan, shorter)}
    lines: dict[frozenset[int], Line] = {}
    for frogs, line in _lines(rules, clan, length - 1).items():
        for move in Mover(frogs, frozenset(), goal, rules.goal_lock, rules.jumps).moves():
            after = frogs ^ {move[0], move[-1]}
            if ahead[move[-1]] < ahead[move[0]] and ground.issuperset(move) and after not in sooner:
                lines.setdefault(after, (*line, (move[0], move[-1])))
    return lines


def _ground(rules: Rules, clan: int) -> frozenset[int]:
    steps = [distances(POINTS[rules.point_of(other)]) for other in range(rules.clans)]
    own = steps.pop(clan)
    return frozenset(pad for pad in PADS if all(own[pad] < theirs[pad] for theirs in steps))
