"""Exact answers to one question: can a puzzle be solved within so many moves?"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.speedfrog.puzzle.puzzle import Puzzle
from engine.speedfrog.puzzle.solver.astar.layers import next_layer
from engine.speedfrog.puzzle.solver.astar.search import new_table
from engine.speedfrog.puzzle.solver.astar.space import StateSpace
from engine.speedfrog.puzzle.solver.budget import MemoryBudget, OverBudget
from engine.speedfrog.puzzle.solver.solution import MAX_MEMORY


class Prover:
    """Its answers depend on the rules alone, so they stay the same when the solver is tuned."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._budget = puzzle, MemoryBudget(MAX_MEMORY)
        self._table = new_table(StateSpace.of(puzzle), 4, self._budget)

    def solvable_within(
        self, moves: int, lock: str, forbidden: Callable[[int, int], bool] | None = None
    ) -> bool:
        """`forbidden` tells, by a move's origin and end, whether to do without it."""
        space = StateSpace.of(replace(self._puzzle, goal_lock=lock), forbidden)
        layers = [np.array([space.state_of(self._puzzle.frogs)], np.uint64)]
        try:
            self._table.grow_to(moves - 4)
            self._table.space = space
            while not len(space.solved(layers[-1])):
                if len(layers) > moves or not len(layers[-1]):
                    return False
                layers.append(
                    next_layer([self._table], layers[-1], moves - len(layers), layers[-2:], self._budget)
                )
        except OverBudget:
            raise MemoryError from None
        return moves >= 0
