"""Sudoku the slow and obvious way, sharing no code with the product. Grids are strings of digits."""

from functools import cache
from itertools import combinations
from math import isqrt


@cache
def groups_and_lines(size):
    width = size // 2
    groups = [
        {(top + row) * size + left + column for row in range(2) for column in range(width)}
        for top in range(0, size, 2)
        for left in range(0, size, width)
    ]
    rows = [set(range(row * size, (row + 1) * size)) for row in range(size)]
    return groups, rows + [set(range(column, size * size, size)) for column in range(size)]


@cache
def peers(size, cell):
    groups, lines = groups_and_lines(size)
    return tuple({other for unit in groups + lines if cell in unit for other in unit} - {cell})


def fitting(grid, cell):
    size = isqrt(len(grid))
    return set("123456"[:size]) - {grid[other] for other in peers(size, cell)}


def solutions(grid):
    """Every solution, by trying each symbol in the empty cell where the fewest fit."""
    if all(symbol == "0" or symbol in fitting(grid, cell) for cell, symbol in enumerate(grid)):
        yield from _completions(grid, {cell: fitting(grid, cell) for cell in _empty(grid)})


def _completions(grid, options):
    if not options:
        yield grid
        return
    cell = min(options, key=lambda cell: len(options[cell]))
    for symbol in options[cell]:
        yield from _completions(grid[:cell] + symbol + grid[cell + 1 :], _placed(grid, options, cell, symbol))


def _empty(grid):
    return [cell for cell, symbol in enumerate(grid) if symbol == "0"]


def _placed(grid, options, cell, symbol):
    seen = peers(isqrt(len(grid)), cell)
    return {
        other: fit - {symbol} if other in seen else fit for other, fit in options.items() if other != cell
    }


def level(grid):
    """The level of a 6×6 puzzle that has one solution."""
    groups, lines = groups_and_lines(6)
    options = {cell: fitting(grid, cell) for cell in _empty(grid)}
    needed = 0
    while options:
        if stone := _last_place(options, groups):
            options = _placed(grid, options, *stone)
        elif stone := _last_place(options, lines) or _last_symbol(options):
            options, needed = _placed(grid, options, *stone), max(needed, 1)
        elif strike := next(_strikes(options, groups, lines), None):
            options[strike[0]], needed = options[strike[0]] - {strike[1]}, 2
        else:
            return "expert"
    return ("easy", "medium", "hard")[needed]


def _places(options, unit, symbol):
    return {cell for cell in unit if symbol in options.get(cell, ())}


def _last_place(options, units):
    for unit in units:
        for symbol in "123456":
            if len(places := _places(options, unit, symbol)) == 1:
                return places.pop(), symbol


def _last_symbol(options):
    return next(((cell, *fit) for cell, fit in options.items() if len(fit) == 1), None)


def _strikes(options, groups, lines):
    for unit in groups + lines:
        for symbol in "123456":
            places = _places(options, unit, symbol)
            for other in groups + lines:
                if places and places <= other:
                    yield from ((cell, symbol) for cell in _places(options, other - unit, symbol))
        empty = unit & options.keys()
        for count in (2, 3, 4):  # naked subsets of up to four cover the hidden ones
            for cells in combinations(empty, count):
                symbols = set().union(*(options[cell] for cell in cells))
                if len(symbols) == count:
                    yield from (
                        (cell, each) for cell in empty - set(cells) for each in options[cell] & symbols
                    )
