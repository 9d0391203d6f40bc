"""Exact answers to one question: can a puzzle be solved within so many moves?"""

from dataclasses import replace

from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.budget import MemoryBudget, OverBudget
from engine.speedfrog.puzzle.solver.heuristic import Heuristic
from engine.speedfrog.puzzle.solver.search import IterativeDeepening
from engine.speedfrog.puzzle.solver.solution import MAX_MEMORY
from engine.speedfrog.puzzle.solver.space import Forbidden, StateSpace, state_of


class Prover:
    """Its answers depend on the rules alone, so they stay the same when the solver is tuned.

    It keeps the pond's pattern databases from one question to the next.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._budget = puzzle, MemoryBudget(MAX_MEMORY)
        self._heuristic = Heuristic(StateSpace.of(puzzle), self._budget)

    def solvable_within(self, moves: int, lock: str, forbidden: Forbidden | None = None) -> bool:
        """`forbidden` tells, by a move's origin and end, whether to do without it."""
        space = StateSpace.of(replace(self._puzzle, goal_lock=lock), forbidden)
        search = IterativeDeepening(space, state_of(self._puzzle.frogs), self._heuristic, self._budget)
        try:
            return moves >= 0 and search.within(moves) is not None
        except OverBudget:
            raise MemoryError from None
