"""From lines to grids: which rows belong together.

In a spreadsheet, a grid's own empty row looks just like the gap between two grids. So each way of taking the
empty rows is tried, and where several fit, the one that gives proper puzzles is the one that was meant.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from engine.errors import NotationError
from engine.sudoku.grid import Grid
from engine.sudoku.solver import solve
from pipeline.inputs.sudoku_lines import Holds, Line
from pipeline.inputs.text import located

Reading = list[int]  # the rows that are in grids, by their index

_WIDEST_GAP = 3  # rows, if it is the same between all grids
_JUDGED = 50  # grids of each reading
_ADVICE = "write 0 in each empty row that is part of a grid, and put a title or nothing between the grids"

log = logging.getLogger(__name__)


def grids_of(lines: Iterable[Line]) -> Iterator[Grid]:
    block: list[Line] = []  # rows of one width, with the gaps between them
    doubts: list[int] = []
    size = 0
    for line in lines:
        if line.holds in (Holds.TITLE, Holds.GRID) or (
            line.holds is Holds.ROW and size not in (0, len(line.cells))
        ):
            if line.holds is not Holds.TITLE:
                _check_width(block, size, line)
            yield from _from_block(block, size, doubts)
            block, size = [], 0
        if line.holds is Holds.GRID:
            with located(f"line {line.number}"):
                yield Grid.parse(line.cells)
        elif line.holds is not Holds.TITLE:
            block.append(line)
            size = len(line.cells) if line.holds is Holds.ROW else size
    yield from _from_block(block, size, doubts)
    if doubts:
        log.warning(
            "From line %d on, an empty row may be part of a grid or a gap. Check the grids, or %s.",
            doubts[0],
            _ADVICE,
        )


def _check_width(block: list[Line], size: int, line: Line) -> None:
    rows = _rows(block, size)
    if size and not _readings(rows, size) and len(line.cells) != size * size:
        raise NotationError(
            f"line {line.number}: has {len(line.cells)} cells, but the rows above it have {size}"
        )


def _rows(block: list[Line], size: int) -> list[Line]:
    return [line for line in block if line.holds is not Holds.NOTHING and len(line.cells) in (0, size)]


def _from_block(block: list[Line], size: int, doubts: list[int]) -> Iterator[Grid]:
    if not size:
        return
    rows = _rows(block, size)
    if not (readings := _readings(rows, size)):
        filled = [row for row in rows if row.holds is Holds.ROW]
        left = len(filled) % size
        raise NotationError(
            f"the grid from line {filled[-left].number} on ends after {left} of its {size} rows"
        )
    if all(row.holds is Holds.ROW for row in rows):
        _check_gaps(block, size)
    yield from _grids(rows, _best(rows, readings, size, doubts), size)


def _best(
    rows: Sequence[Line], readings: list[tuple[bool, Reading]], size: int, doubts: list[int]
) -> Reading:
    """Adds a line to `doubts` unless just one reading gives proper puzzles."""
    if len(readings) == 1 and all(rows[at].holds is Holds.ROW for at in readings[0][1]):
        return readings[0][1]
    first = next(row.number for row in rows if row.holds is Holds.EMPTY_ROW)
    best, *others = sorted(
        (_improper(rows, reading, size), irregular, reading) for irregular, reading in readings
    )
    if others and others[0][:2] == best[:2]:
        raise NotationError(
            f"line {first}: an empty row may be part of a grid or stand between grids, and both readings"
            f" fit: {_ADVICE}"
        )
    if best[0] or (others and not others[0][0]):
        doubts.append(first)
    return best[2]


def _readings(rows: Sequence[Line], size: int) -> list[tuple[bool, Reading]]:
    """The ways in which the rows make whole grids, each with whether its gaps are irregular."""
    filled = [row.holds is Holds.ROW for row in rows]
    own = [at for at, is_filled in enumerate(filled) if is_filled]
    ways = [(False, own)]
    if len(own) < len(rows):
        for start in range(max(0, own[0] - size + 1), own[0] + 1):
            for gap in range(_WIDEST_GAP + 1):
                tops = range(start, own[-1] + 1, size + gap)
                if all(any(filled[top : top + size]) for top in tops):
                    ways.append((False, [at for top in tops for at in range(top, top + size)]))
        backwards = [len(rows) - 1 - at for at in reversed(_from_each_filled(filled[::-1], size))]
        ways += [(True, _from_each_filled(filled, size)), (True, backwards)]
    distinct: dict[tuple[str, ...], tuple[bool, Reading]] = {}
    for irregular, way in ways:
        fits = len(way) % size == 0 and way[0] >= 0 and way[-1] < len(rows)
        if fits and sum(filled[at] for at in way) == len(own):
            distinct.setdefault(tuple(rows[at].cells * filled[at] for at in way), (irregular, way))
    return list(distinct.values())


def _from_each_filled(filled: Sequence[bool], size: int) -> Reading:
    """The reading in which no grid starts with an empty row."""
    reading: Reading = []
    for at, is_filled in enumerate(filled):
        if is_filled and (not reading or at > reading[-1]):
            reading += range(at, at + size)
    return reading


def _grids(rows: Sequence[Line], reading: Reading, size: int) -> Iterator[Grid]:
    for top in range(0, len(reading), size):
        with located(f"the grid from line {rows[reading[top]].number} on"):
            yield Grid.parse("".join(rows[at].cells or "0" * size for at in reading[top : top + size]))


def _improper(rows: Sequence[Line], reading: Reading, size: int) -> float:
    """The share of a reading's first grids that have no solution or several."""
    grids = list(_grids(rows, reading[: _JUDGED * size], size))
    return sum(not solve(grid).solution for grid in grids) / len(grids)


def _check_gaps(block: list[Line], size: int) -> None:
    """Grids that each lack a row, or have one too many, must not be cut up anew."""
    parts = [
        list(lines) for holds, lines in groupby(block, key=lambda line: line.holds) if holds is Holds.ROW
    ]
    odd = [part for part in parts if len(part) != size]
    if odd and all(abs(len(part) - size) == 1 for part in odd):
        raise NotationError(f"the grid from line {odd[0][0].number} on has {len(odd[0])} rows, not {size}")
