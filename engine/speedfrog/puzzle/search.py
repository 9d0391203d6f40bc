"""The search for par. Beams bring the upper bound down while the two sides bring the lower bound up.

The *gap* is the number of moves between the two frontiers on a way that is one shorter than the best known.
The smaller it gets, the finer the sieves that a new layer must pass.
"""

from dataclasses import replace

from engine.speedfrog.puzzle.beam import beam, pairs_guide
from engine.speedfrog.puzzle.laggard import Laggards
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.side import Side, Way, size, way_through
from engine.speedfrog.puzzle.sieve import NO_SIEVE, Sieve

LONGEST = 255  # no beam looks further
START, GOAL = 0, 1
_NARROWEST, _WIDEST = 200, 30_000
_BEAM_SHARE = 100  # states in the frontiers for each in a beam's layer


class Search:
    """`best` and `lower_bound` are true at every moment, also after `OutOfRoom`."""

    def __init__(self, puzzle: Puzzle, room: Room, best: Way | None = None) -> None:
        self.sides = list(Side.both(puzzle, room))
        self.guide = pairs_guide(puzzle)
        self.best = best
        self.lower_bound = 1
        self.done = False

    def run(self) -> None:
        """Go on until `best` is proven shortest, or is None because there is no way."""
        if not self.best:  # outside the limits, so that even the tightest leaves an answer
            start, goal = self.sides
            self.best = beam(replace(start, room=Room()), goal, self.guide, _NARROWEST, LONGEST)
        while not self.done and self._gap > 0:
            self._close_in()
        self.done = True
        if self.best:
            self.lower_bound = len(self.best) - 1

    def improve(self, width: int) -> None:
        most_moves = len(self.best) - 2 if self.best else LONGEST
        self.best = beam(self.sides[START], self.sides[GOAL], self.guide, width, most_moves) or self.best

    @property
    def _gap(self) -> int:
        return len(self.best) - 1 - self.lower_bound if self.best else LONGEST

    def _close_in(self) -> None:
        sizes = [size(side.frontier) for side in self.sides]
        near = START if sizes[START] <= sizes[GOAL] else GOAL
        if self._gap in (3, 4):
            self._bridge(START)
            return
        self._advance(near, self.sides[1 - near].sieve(3) if self._gap == 5 else NO_SIEVE)
        width = sum(size(side.frontier) for side in self.sides) // _BEAM_SHARE
        if not self.done and self._gap >= 4 and width >= _NARROWEST:
            self.improve(min(width, _WIDEST))

    def _bridge(self, near: int) -> None:
        """Bring the gap down to two, with frontiers of only those states that might still meet."""
        laggards = Laggards.anywhere(self.sides[1 - near].sieve(4))
        if self._gap == 4:
            self._advance(near, laggards.quads)
        laggards = self._narrow(near, laggards)
        self._advance(1 - near, laggards.quads)
        for side in 1 - near, near, 1 - near:
            laggards = self._narrow(side, laggards)
        self._advance(near, laggards.quads)

    def _narrow(self, side: int, far: Laggards) -> Laggards:
        self.sides[side], own = self.sides[side].narrowed(far)
        return own

    def _advance(self, near: int, sieve: Sieve) -> None:
        if self.done:
            return
        side = self.sides[near]
        parents = size(side.frontier)
        growth = parents / size(side.layers[-2]) if side.depth else 1
        expected = parents * {0: 1.0, 3: 0.8, 4: 0.4}[sieve.group] * min(growth, 20)
        self.sides[near], seen = side.grown(sieve, int(expected))
        start, goal = self.sides
        met = seen.first_of(self.sides[1 - near].frontier)
        if met is not None:
            self.best = way_through(start, met, goal)
        else:
            self.lower_bound += 1
        self.done = met is not None or not size(self.sides[near].frontier)
