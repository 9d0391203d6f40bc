"""Breadth-first search from one end of a puzzle: the start, or all the ways to fill the goal."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from engine.intrinsics import Array
from engine.speedfrog.puzzle.expand import BATCH, children
from engine.speedfrog.puzzle.pond import Pond, pond_of
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.sieve import NO_SIEVE, Sieve
from engine.speedfrog.puzzle.state import PLACEMENT, Layer, size, states_of
from engine.speedfrog.puzzle.stateset import StateSet

Way = list[int]  # states, each one move from the one before

_CHUNK = 1 << 18
_LARGE = 200_000


@dataclass(frozen=True)
class Side:
    """Layer `n` holds states that are `n` moves from this side's end."""

    room: Room
    onward: Pond
    back: Pond
    layers: tuple[Layer, ...]

    @classmethod
    def both(cls, puzzle: Puzzle, room: Room) -> tuple[Self, Self]:
        """The side of the start, and the side of the goal."""
        forward, backward = pond_of(puzzle), pond_of(puzzle, backward=True)
        solved = combinations(sorted(puzzle.goal_pads - set(puzzle.sleepers)), len(puzzle.frogs))
        return (
            cls(room, forward, backward, ([states_of([puzzle.frogs])],)),
            cls(room, backward, forward, ([states_of(solved)],)),
        )

    @property
    def depth(self) -> int:
        return len(self.layers) - 1

    @property
    def frontier(self) -> Layer:
        return self.layers[-1]

    def keeping(self, frontier: Layer) -> Self:
        return replace(self, layers=(*self.layers[:-1], frontier))

    def lightened(self) -> Self:
        """This side without its large inner layers. A way back can be found across the holes."""
        inner = (layer if size(layer) < _LARGE else [] for layer in self.layers[:-1])
        return replace(self, layers=(*inner, self.frontier))

    def grown(self, sieve: Sieve = NO_SIEVE, expected: int = 0, since: int = 0) -> tuple[Self, StateSet]:
        """This side with one more layer, of the states that pass `sieve` and are in no layer from `since` on.

        Also returns the set of all those layers' states, which at first has room for `expected` new ones.
        """
        old = [chunk for layer in self.layers[since:] for chunk in layer]
        held = size(old)
        seen = StateSet(self.room, held + expected + BATCH, old)
        full: list[Array] = []
        chunk, n = self.room.zeros(min(expected + BATCH, _CHUNK), np.uint64), 0
        for batch in children(self.onward, self.frontier, sieve):
            if n + len(batch) > len(chunk):
                full.append(chunk[:n])
                chunk, n = self.room.zeros(_CHUNK, np.uint64), 0
            if held + len(batch) > seen.capacity:
                del seen
                seen = StateSet(self.room, held * 3 // 2 + BATCH, [*old, *full, chunk[:n]])
            self.room.count(fresh := seen.add(batch, chunk[n:]))
            n, held = n + fresh, held + fresh
        return replace(self, layers=(*self.layers, [*full, chunk[:n]])), seen

    def way_back(self, state: int) -> Way:
        """From `state`, which is in the frontier, to this side's end."""
        way = [state]
        for layer in filter(None, reversed(self.layers[:-1])):
            room = Room(self.room.spare_memory)
            root = [np.array(way[-1:], np.uint64) & PLACEMENT]
            walk, seen = Side(room, self.back, self.onward, (root,)), StateSet(room, BATCH, root)
            while (met := seen.first_of(layer)) is None:
                walk, seen = walk.grown()
            way += walk.way_back(met)[-2::-1] if walk.depth > 1 else [met] * walk.depth
        return way


def way_through(start: Side, met: int, goal: Side) -> Way:
    """The whole way through a state that both frontiers hold."""
    return start.way_back(met)[::-1] + goal.way_back(met)[1:]
