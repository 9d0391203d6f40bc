"""Pencil marks as bitboards, for kernels.

`marks[0]` has a bit for each empty cell, and `marks[s]` one for each empty cell where symbol s can still go.
36 bits fit a signed word, so none of this needs the casts that unsigned words do.
"""

import numpy as np

from engine.intrinsics import Array
from engine.jit import inlined, kernel
from engine.sudoku.grid import SIZES, units


def _tables() -> tuple[Array, Array]:
    most = max(SIZES)
    of_unit = np.zeros((most + 1, 3 * most), np.int64)
    of_cell = np.zeros((most + 1, most * most), np.int64)
    for size in SIZES:
        for number, unit in enumerate(units(size)):
            of_unit[size, number] = sum(1 << cell for cell in unit.cells)
            of_cell[size, list(unit.cells)] |= of_unit[size, number]
    return of_unit, of_cell


# [size, unit]: its cells. [size, cell]: the cells that share a unit with it.
UNITS, PEERS = _tables()


@inlined
def place(marks: Array, cell: int, symbol: int) -> None:
    for each in range(len(marks)):
        marks[each] &= ~(1 << cell)
    marks[symbol] &= ~PEERS[len(marks) - 1, cell]


@kernel
def mark(marks: Array, cells: Array) -> None:
    """Set `marks` from a grid's cells."""
    empty = 0
    for each in range(len(marks)):
        marks[each] = -1
    for cell in range(len(cells)):
        empty |= (cells[cell] == 0) << cell
        marks[cells[cell]] &= ~PEERS[len(marks) - 1, cell]  # an empty cell spoils only marks[0]
    marks[0] = empty
    for symbol in range(1, len(marks)):
        marks[symbol] &= empty


@inlined
def crowding(marks: Array) -> tuple[int, int, int]:
    """The cells that have at least one, two and three marks."""
    once = twice = thrice = 0
    for symbol in range(1, len(marks)):
        thrice |= twice & marks[symbol]
        twice |= once & marks[symbol]
        once |= marks[symbol]
    return once, twice, thrice
