"""Model players: a crowd of four kinds, who differ in what they see, how far they look and what they value.

They are a model, and were never calibrated on people. docs/puzzles.md describes them.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from engine.intrinsics import Array
from engine.jit import kernel
from engine.rng import derive
from engine.speedfrog.bitboard import (
    PAD,
    SPOT,
    by_spot,
    load,
    only,
    pack,
    save,
)
from engine.speedfrog.board import COORDINATES, PADS, centre
from engine.speedfrog.puzzle.generate import tries
from engine.speedfrog.puzzle.generate.distances import lone_distances
from engine.speedfrog.puzzle.generate.recipe import check_skill
from engine.speedfrog.puzzle.generate.tries import CERTAIN, MAX_LINE, Habits, best_try
from engine.speedfrog.puzzle.puzzle import Puzzle

CROWD = 128
GAVE_UP = MAX_LINE + 1  # the move count of a player who found no solution

Line = tuple[tuple[int, int], ...]  # each move's origin and destination

_OUTSIDE = 8  # whatever else a player values, one more frog in the goal is worth this


class Outlook(NamedTuple):
    """What a player can tell about a pad by looking. Each part is a table by spot."""

    steps: Array  # to the goal, round the sleepers or over them
    squared: Array  # a quarter of that number's square
    moves: Array  # that a frog alone needs, with every chain over sleepers
    row: Array  # from the goal's tip, up to that of its mouth
    aside: Array  # half pads from the middle line


class Kind(NamedTuple):
    """A way to play, as a keen player has it."""

    name: str
    weights: tuple[int, ...]  # of each part of an `Outlook`: their sum is how far from done a frog looks
    depth: int
    width: int
    noise: int
    misses: tuple[int, int, int]  # percent of the hops forward, sideways and backward
    fixed_sight: bool


KINDS = (
    # Counts steps, and minds the frogs at the back most.
    Kind("counter", (10, 2, 0, 3, 0), depth=3, width=44, noise=6, misses=(4, 8, 12), fixed_sight=False),
    # Works out each frog's route from the goal back.
    Kind("planner", (2, 1, 24, 3, 0), depth=3, width=28, noise=12, misses=(8, 8, 8), fixed_sight=True),
    # Weighs every move that it sees, but only two in a row.
    Kind("scanner", (0, 2, 16, 2, 0), depth=2, width=60, noise=8, misses=(2, 4, 6), fixed_sight=False),
    # Follows a few lines far, down the middle, and often overlooks a hop backwards.
    Kind("runner", (8, 2, 4, 3, 1), depth=4, width=24, noise=12, misses=(3, 12, 30), fixed_sight=True),
)
_TURNS = (2, 1, 3, 0)  # the quickest kind plays first, since one player often settles a candidate
_WEIGHTS = np.array([kind.weights for kind in KINDS])


def move_counts(puzzle: Puzzle, skill: float, seed: int, players: int = CROWD) -> list[int]:
    """The moves in the best of ten tries, for each of so many players. `skill` is from 0 to 4."""
    return [GAVE_UP if line is None else len(line) for line in islice(crowd(puzzle, skill, seed), players)]


def crowd(puzzle: Puzzle, skill: float, seed: int) -> Iterator[Line | None]:
    """One player's best solution after another, or None if it found none. The kinds take turns."""
    check_skill(skill)
    sets = np.zeros((tries.SETS, 4), np.uint64)
    sets[tries.FROGS], sets[tries.SLEEPERS] = pack(puzzle.frogs), pack(puzzle.sleepers)
    sets[tries.GOAL] = pack(puzzle.goal_pads)
    tables = _costs(puzzle.sleepers, puzzle.goal_pads)
    notes, keys = np.zeros((tries.SETS, tries.NOTES), np.int64), np.zeros(MAX_LINE + 1, np.int64)
    lines, strict = np.zeros((2, MAX_LINE), np.uint16), puzzle.goal_lock == "strict"
    best = np.zeros(tries.CHILDREN, np.int64)
    for first, kind in ((first, kind) for first in count(0, len(KINDS)) for kind in _TURNS):
        (costs, cheaper), habits = tables[kind], _habits(KINDS[kind], skill)
        rng = np.array([derive(seed, first + kind)], np.uint64)
        length = best_try(sets, strict, costs, cheaper, habits, rng, notes, best, keys, lines)
        origins, ends = (PAD[spots].tolist() for spots in divmod(lines[0, :length], 256))
        yield None if length == GAVE_UP else tuple(zip(origins, ends, strict=True))


@lru_cache(maxsize=32)
def _habits(kind: Kind, skill: float) -> Habits:
    """Each point of skill looks further and wider, and errs less."""
    error = (5 - skill) / 3
    forward, sideways, backward = (
        min(CERTAIN - 1, round(CERTAIN * percent / 100 * error * error)) for percent in kind.misses
    )
    depth = max(1, kind.depth + skill - 2)
    width = max(2, round(kind.width * skill * skill / 4))
    return Habits(
        round(CERTAIN * depth),
        width,
        round(kind.noise * error),
        forward,
        sideways,
        backward,
        int(kind.fixed_sight),
    )


@lru_cache(maxsize=4)
def _costs(sleepers: tuple[int, ...], goal: frozenset[int]) -> list[tuple[Array, Array]]:
    """For each kind: the cost of each spot, and for each number the set of spots that cost less."""
    steps, moves = lone_distances(sleepers, goal)
    rows, aside = _place(goal)
    outlook = Outlook(steps, steps**2 // 4, moves, rows, aside)
    tables = []
    for costs in _WEIGHTS @ np.array(outlook) + _OUTSIDE * (steps > 0):
        _fill_cheaper(costs, cheaper := np.zeros((costs.max() + 2, 4), np.uint64))
        tables.append((costs, cheaper))
    return tables


@cache
def _place(goal: frozenset[int]) -> tuple[Array, Array]:
    mouth = max(COORDINATES[pad][1] for pad in goal)
    return (
        by_spot(min(row, mouth) + 8 for _, row in COORDINATES),
        by_spot(0 if pad in goal else round(2 * abs(centre(pad)[0])) for pad in PADS),
    )


@kernel
def _fill_cheaper(costs: Array, cheaper: Array) -> None:
    for spot in SPOT:
        save(cheaper, costs[spot] + 1, load(cheaper, costs[spot] + 1) | only(spot))
    for cost in range(1, len(cheaper)):
        save(cheaper, cost, load(cheaper, cost) | load(cheaper, cost - 1))
