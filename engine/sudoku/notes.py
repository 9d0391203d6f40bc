"""A grid with its pencil marks, worked one deduction at a time."""

from copy import copy
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from engine.sudoku import techniques
from engine.sudoku.grid import Grid, Unit, units
from engine.sudoku.marks import mark, place


class Technique(IntEnum):
    """Easiest first."""

    GROUP_PLACE = techniques.GROUP_PLACE  # a symbol's last place in a group
    LINE_PLACE = techniques.LINE_PLACE  # its last place in a row or column
    LAST_SYMBOL = techniques.LAST_SYMBOL  # a cell's last symbol
    LOCKED = techniques.LOCKED  # locked candidates
    SUBSET = techniques.SUBSET  # naked or hidden subsets

    @property
    def places(self) -> bool:
        """Whether it places a symbol. The others strike out marks."""
        return self <= Technique.LAST_SYMBOL


# The hardest technique that each level of 6×6 allows.
HARDEST = {"easy": Technique.GROUP_PLACE, "medium": Technique.LAST_SYMBOL, "hard": Technique.SUBSET}


class Deduction(NamedTuple):
    """In `unit`, `symbols` must go on `cells`. Locked candidates rule out the rest of `crossing`."""

    technique: Technique
    unit: Unit
    symbols: tuple[int, ...]
    cells: tuple[int, ...]
    crossing: Unit


class Notes:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._marks = np.empty(grid.size + 1, np.int64)
        self._found = np.empty(techniques.FOUND_SHAPE, np.int64)
        mark(self._marks, np.array(grid.cells))

    def copy(self) -> "Notes":
        twin = copy(self)
        twin._marks = self._marks.copy()
        return twin

    def symbols_for(self, cell: int) -> list[int]:
        return [symbol for symbol, cells in enumerate(self._marks.tolist()) if symbol and cells >> cell & 1]

    def cells_for(self, symbol: int) -> tuple[int, ...]:
        return _members(int(self._marks[symbol]))

    def find(self, technique: Technique) -> list[Deduction]:
        """Every deduction that `technique` offers now."""
        count = techniques.find(self._marks, int(technique), self._found)
        named = units(self.grid.size)
        return [
            Deduction(technique, named[unit], _members(symbols), _members(cells), named[crossing])
            for unit, symbols, cells, crossing in self._found[:count].tolist()
        ]

    def easiest(self, allowed: Technique = Technique.SUBSET) -> list[Deduction]:
        """The deductions of the easiest technique that has any."""
        return next(filter(None, (self.find(each) for each in Technique if each <= allowed)), [])

    def singles(self) -> dict[int, int]:
        """The cells that can be filled at once, with their symbols."""
        return {one.cells[0]: one.symbols[0] for each in Technique if each.places for one in self.find(each)}

    def place(self, cell: int, symbol: int) -> None:
        self.grid = self.grid.with_stone(cell, symbol)
        place(self._marks, cell, symbol)

    def apply(self, deduction: Deduction) -> None:
        technique, unit, symbols, cells, crossing = deduction
        if technique.places:
            self.place(cells[0], symbols[0])
        else:
            number = units(self.grid.size).index
            row = np.array([number(unit), _bits(symbols), _bits(cells), number(crossing)])
            techniques.apply(self._marks, int(technique), row)

    def hardest_needed(self) -> Technique | None:
        """The hardest technique that filling the grid takes, or None if they are not enough."""
        needed = techniques.hardest_needed(self._marks.copy(), -1, techniques.SUBSET, self._found)
        return None if needed == techniques.STUCK else Technique(needed)


def _members(bits: int) -> tuple[int, ...]:
    members = []
    while bits:
        members.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return tuple(members)


def _bits(members: tuple[int, ...]) -> int:
    return sum(1 << member for member in members)
