"""How many solutions a grid has, and how hard it is."""

from typing import NamedTuple

import numpy as np

from engine.sudoku.grid import Grid
from engine.sudoku.marks import mark
from engine.sudoku.notes import HARDEST, Notes
from engine.sudoku.search import fill


class Answer(NamedTuple):
    """`solutions` holds none, the only one, or two of several. Only a proper puzzle has a `level`."""

    solutions: tuple[Grid, ...]
    level: str | None

    @property
    def solution(self) -> Grid | None:
        return self.solutions[0] if len(self.solutions) == 1 else None


def solve(givens: Grid) -> Answer:
    if givens.clashes():
        return Answer((), None)
    cells = np.array(givens.cells)
    stack = np.empty((len(cells) + 1, givens.size + 1), np.int64)
    found = np.empty((2, len(cells)), np.int64)
    mark(stack[0], cells)
    count = fill(cells, stack, np.zeros(1, np.uint64), found)
    solutions = tuple(Grid(tuple(row)) for row in found[:count].tolist())
    return Answer(solutions, grade(givens) if count == 1 else None)


def grade(givens: Grid) -> str:
    """The level of a puzzle that has exactly one solution."""
    if givens.size == 4:
        return _grade_small(givens)
    needed = Notes(givens).hardest_needed()
    if needed is None:
        return "expert"
    return next(level for level, allowed in HARDEST.items() if needed <= allowed)


def _grade_small(givens: Grid) -> str:
    """Singles solve every 4×4 puzzle, so go by the givens and by how few moves are open at a time."""
    given, moves = 16 - len(givens.empty), _fewest_open(givens)
    if given >= 8 and moves >= 5:
        return "easy"
    return "hard" if given <= 5 and moves <= 4 else "medium"


def _fewest_open(givens: Grid) -> int:
    """Fill all open cells in waves: the smallest wave, but for the one that completes the grid."""
    notes, fewest = Notes(givens), len(givens.cells)
    while 0 < len(wave := notes.singles()) < len(notes.grid.empty):
        fewest = min(fewest, len(wave))
        for cell, symbol in wave.items():
            notes.place(cell, symbol)
    return fewest
