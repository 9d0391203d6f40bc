"""Files of Sudoku grids: JSON, or text with each grid on one line or in rows."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from engine.errors import BadInput, NotationError
from engine.sudoku.grid import SIZES, Grid, bare
from pipeline.inputs.json_file import MAX_BYTES, parse_objects
from pipeline.inputs.models import Whole
from pipeline.inputs.text import file_name, located, read_text


class _Keys(BaseModel):
    givens: str | list[Any]
    size: Whole | None = None

    def grid(self) -> Grid:
        with located("givens"):
            grid = Grid.parse(self.givens) if isinstance(self.givens, str) else _from_list(self.givens)
        if self.size not in (None, grid.size):
            raise BadInput(f"size is {self.size}, but the givens have {len(grid.cells)} cells")
        return grid


def read_sudokus(file: str | Path) -> list[Grid]:
    text = read_text(file, MAX_BYTES)
    if re.search(r"^[ \t]*[{[]", text, re.MULTILINE):
        return parse_objects(text, file_name(file), _Keys, _Keys.grid)
    with located(file_name(file)):
        if grids := list(_from_text(text)):
            return grids
        raise BadInput("holds no grid")


def _from_list(items: list[Any]) -> Grid:
    """Cells, or rows that are each a text or a list of cells."""
    rows = [item if isinstance(item, list) else [item] for item in items]
    if any(not isinstance(cell, str) and cell not in (None, *range(10)) for row in rows for cell in row):
        raise NotationError("a cell is one digit, with 0 for an empty one")
    texts = [bare("".join(str(cell or 0) for cell in row)) for row in rows]
    if len(set(map(len, texts))) > 1:
        raise NotationError("the rows differ in length")
    return Grid.parse("".join(texts))


def _from_text(text: str) -> Iterator[Grid]:
    rows: list[str] = []
    first = 0
    for number, line in enumerate(text.split("\n"), start=1):
        if not (cells := _cells(line.partition("#")[0])):
            continue
        with located(f"line {number}"):
            if rows and len(cells) != len(rows[0]):
                raise NotationError(f"has {len(cells)} cells, but the rows above it have {len(rows[0])}")
            if len(cells) not in SIZES:
                yield Grid.parse(cells)
                continue
        rows.append(cells)
        first = number if len(rows) == 1 else first
        if len(rows) == len(cells):
            with located(f"the grid from line {first} on"):
                yield Grid.parse("".join(rows))
            rows = []
    if rows:
        raise NotationError(
            f"the grid from line {first} on ends after {len(rows)} of its {len(rows[0])} rows"
        )


def _cells(line: str) -> str:
    """A spreadsheet's row may leave its empty cells blank."""
    fields = [field.strip().strip('"') for field in re.split("[,;\t]", line)]
    if len(fields) in SIZES and all(len(field) <= 1 for field in fields):
        return bare("".join(field or "0" for field in fields))
    return bare(line.replace('"', ""))
