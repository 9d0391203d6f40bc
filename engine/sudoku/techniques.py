"""The deductions that people make, compiled. Grading, explaining and the contest's bots all use these.

Each deduction says: in one unit, these symbols must go on these cells.
"""

from engine.intrinsics import Array, lowest, popcount
from engine.jit import inlined, kernel
from engine.sudoku.marks import UNITS, crowding, place

# Easiest first. The first three place a symbol, the next two strike out marks.
GROUP_PLACE, LINE_PLACE, LAST_SYMBOL, LOCKED, SUBSET, STUCK = range(6)

# A deduction's columns. SYMBOLS and CELLS are sets of bits. Only LOCKED has a CROSSING: the other unit.
UNIT, SYMBOLS, CELLS, CROSSING = range(4)
FOUND_SHAPE = (18 * 64, 4)  # room for every set of symbols in every unit


@kernel
def find(marks: Array, technique: int, found: Array) -> int:
    """Write every deduction that one technique offers into `found`, and count them."""
    size = len(marks) - 1
    if technique <= LINE_PLACE:
        first, last = (0, size) if technique == GROUP_PLACE else (size, 3 * size)
        return _last_places(marks, first, last, found)
    if technique == LAST_SYMBOL:
        return _last_symbols(marks, found)
    if technique == LOCKED:
        return _locked_candidates(marks, found)
    return _subsets(marks, found)


@kernel
def apply(marks: Array, technique: int, deduction: Array) -> None:
    symbols, cells = deduction[SYMBOLS], deduction[CELLS]
    if technique <= LAST_SYMBOL:
        place(marks, lowest(cells), lowest(symbols))
    elif technique == LOCKED:
        marks[lowest(symbols)] &= cells | ~UNITS[len(marks) - 1, deduction[CROSSING]]
    else:
        for symbol in range(1, len(marks)):
            if not symbols >> symbol & 1:
                marks[symbol] &= ~cells


@kernel
def hardest_needed(marks: Array, wanted: int, allowed: int, found: Array) -> int:
    """Deduce, easiest first, until the cells `wanted` are filled: the hardest technique used, or STUCK.

    A deduction stays true whatever else is deduced, so the answer does not depend on their order.
    """
    hardest = technique = GROUP_PLACE
    while marks[0] & wanted:
        if technique > allowed:
            return STUCK
        count = find(marks, technique, found)
        for row in range(count):
            apply(marks, technique, found[row])
        hardest = max(hardest, technique)
        technique = GROUP_PLACE if count else technique + 1
    return hardest


@inlined
def _note(found: Array, count: int, unit: int, symbols: int, cells: int, crossing: int) -> int:
    row = found[count]
    row[UNIT], row[SYMBOLS], row[CELLS], row[CROSSING] = unit, symbols, cells, crossing
    return count + 1


@inlined
def _last_places(marks: Array, first: int, last: int, found: Array) -> int:
    count = 0
    for symbol in range(1, len(marks)):
        for unit in range(first, last):
            cells = marks[symbol] & UNITS[len(marks) - 1, unit]
            # Written in any case and kept if it counts, which spares a branch that is hard to predict.
            _note(found, count, unit, 1 << symbol, cells, unit)
            count += popcount(cells) == 1
    return count


@inlined
def _last_symbols(marks: Array, found: Array) -> int:
    size, count = len(marks) - 1, 0
    _, twice, _ = crowding(marks)
    for symbol in range(1, size + 1):
        cells = marks[symbol] & ~twice
        while cells:
            row = size + lowest(cells) // size
            count = _note(found, count, row, 1 << symbol, cells & -cells, row)
            cells &= cells - 1
    return count


@inlined
def _locked_candidates(marks: Array, found: Array) -> int:
    """Where a group and a line cross: if one has a symbol only there, so has the other."""
    size, count = len(marks) - 1, 0
    for group in range(size):
        for line in range(size, 3 * size):
            if not UNITS[size, group] & UNITS[size, line] & marks[0]:
                continue
            for symbol in range(1, size + 1):
                in_group, in_line = marks[symbol] & UNITS[size, group], marks[symbol] & UNITS[size, line]
                shared = in_group & in_line
                if shared and (in_group == shared) != (in_line == shared):
                    unit, crossing = (group, line) if in_group == shared else (line, group)
                    count = _note(found, count, unit, 1 << symbol, shared, crossing)
    return count


@inlined
def _subsets(marks: Array, found: Array) -> int:
    """n symbols with only n cells in a unit fill them. The unit's other cells are the naked subset."""
    size, count = len(marks) - 1, 0
    for unit in range(3 * size):
        missing = 0
        for symbol in range(1, size + 1):
            missing |= (marks[symbol] & UNITS[size, unit] != 0) << symbol
        symbols = missing
        while symbols:
            if 2 <= popcount(symbols) <= popcount(missing) - 2:
                theirs = others = 0
                for symbol in range(1, size + 1):
                    chosen = -(symbols >> symbol & 1)
                    theirs |= marks[symbol] & chosen
                    others |= marks[symbol] & ~chosen
                cells = theirs & UNITS[size, unit]
                if popcount(cells) == popcount(symbols) and cells & others:
                    count = _note(found, count, unit, symbols, cells, unit)
            symbols = (symbols - 1) & missing
    return count
