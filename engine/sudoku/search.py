"""Filling a grid by trial and error, compiled."""

from engine.intrinsics import Array, lowest, popcount, random_below
from engine.jit import inlined, kernel
from engine.sudoku.marks import crowding, place


@kernel
def fill(cells: Array, stack: Array, rng: Array, solutions: Array) -> int:
    """Fill the empty cells of the marks `stack[0]` in as many ways as `solutions` has rows; count the ways.

    `stack` has room for the marks at each depth. Each way is written into `cells`, and copied from there.
    """
    depth = count = 0
    while depth >= 0 and count < len(solutions):
        marks = stack[depth]
        once, twice, thrice = crowding(marks)
        if not marks[0]:
            for cell in range(len(cells)):
                solutions[count, cell] = cells[cell]
            count += 1
        if not marks[0] or marks[0] & ~once:
            depth -= 1
            continue
        cell = lowest(once & ~twice or once & ~thrice or once)
        cells[cell] = _any_symbol(marks, cell, rng)
        # Struck out here, so that coming back to this depth tries something else.
        marks[cells[cell]] &= ~(1 << cell)
        depth += 1
        for each in range(len(marks)):
            stack[depth, each] = marks[each]
        place(stack[depth], cell, cells[cell])
    return count


@inlined
def _any_symbol(marks: Array, cell: int, rng: Array) -> int:
    symbols = 0
    for symbol in range(1, len(marks)):
        symbols |= (marks[symbol] >> cell & 1) << symbol
    for _ in range(random_below(rng, popcount(symbols))):
        symbols &= symbols - 1
    return lowest(symbols)
