"""Puzzles with frogs scattered over the whole pond, on which the solver is tested and measured."""

from engine.rng import Rng, derive
from engine.speedfrog.board import COORDINATES, NEIGHBOURS, PADS, distances
from engine.speedfrog.puzzle.puzzle import Puzzle

CENTRE = 60
# Frogs start at least three rows from the goal and in no corner. Sleepers lie where they can be of use.
FROG_PADS = [pad for pad in PADS if COORDINATES[pad][1] >= -2 and len(NEIGHBOURS[pad]) > 2]
SLEEPER_PADS = [pad for pad in PADS if distances(frozenset([CENTRE]))[pad] <= (5 if pad > CENTRE else 4)]


def scattered(name, count, frogs):
    """The puzzles of the set `name`. Each has 9 to 18 sleepers, and its frogs are three steps apart."""
    return [_puzzle(Rng(derive(name, frogs, n)), frogs, 15 - n % 7) for n in range(count)]


def _puzzle(rng, count, fewest_sleepers):
    frogs = []
    while len(frogs) < count:
        frogs = _spaced(rng.shuffled(FROG_PADS), 3)[:count]
    free = rng.shuffled(pad for pad in SLEEPER_PADS if pad not in frogs)
    return Puzzle(frogs, _spaced(free, 2)[: fewest_sleepers + rng.below(4)])


def _spaced(pads, steps):
    chosen = []
    for pad in pads:
        if all(distances(frozenset([other]))[pad] >= steps for other in chosen):
            chosen.append(pad)
    return chosen
