"""The search for par: beams bring the upper bound down, and exhaustive rounds bring the lower bound up."""

from dataclasses import replace

from engine.speedfrog.puzzle.beam import beam, pairs_guide
from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.room import Room
from engine.speedfrog.puzzle.side import NO_SIEVE, Side, Way, shared_state, size, way_through

LONGEST = 255
_OPEN_GAP = 7


class Search:
    def __init__(self, puzzle: Puzzle, room: Room) -> None:
        self.start, self.goal = Side.both(puzzle, room)
        self.guide = pairs_guide(puzzle)
        self.best: Way | None = None
        self.lower_bound = 1
        self.exhausted = False

    def improve(self, width: int) -> None:
        most = len(self.best) - 2 if self.best else LONGEST
        self.best = beam(replace(self.start, room=Room()), self.goal, self.guide, width, most) or self.best

    def run(self) -> None:
        self.improve(100)
        while not self.best or self.lower_bound < len(self.best) - 1:
            if self.best and self.start.depth + self.goal.depth >= len(self.best) - 2 - _OPEN_GAP:
                self.improve(2000)
                if self.lower_bound < len(self.best) - 1:
                    self.close(len(self.best) - 2)
                return
            self.start, self.goal, way = _advance(self.start, self.goal, LONGEST)
            self.lower_bound = self.start.depth + self.goal.depth + (way is None)
            self.best = way or self.best
            if not size(self.start.frontier) or not size(self.goal.frontier):
                self.exhausted = True
                return

    def close(self, limit: int) -> None:
        start, goal, way = self.start, self.goal, None
        while not way and start.depth + goal.depth < limit:
            start, goal, way = _advance(start, goal, limit - start.depth - goal.depth)
        self.best = way or self.best
        self.lower_bound = len(way) - 1 if way else limit + 1


def _advance(start: Side, goal: Side, gap: int) -> tuple[Side, Side, Way | None]:
    forward = size(start.frontier) <= size(goal.frontier)
    near, far = (start, goal) if forward else (goal, start)
    near = near.plus(near.next_layer(NO_SIEVE if gap > 6 else far.sieve(min(4, 8 - gap), gap > 3)))
    start, goal = (near, far) if forward else (far, near)
    met = shared_state(near.room, near.frontier, far.frontier)
    return start, goal, None if met is None else way_through(start, met, goal)
