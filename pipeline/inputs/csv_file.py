"""Tables as spreadsheets save them: any usual separator, a title above the header, empty rows."""

import csv
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from engine.errors import BadInput
from pipeline.inputs.text import MAX_LINE, MB, Cap, lines_of, located, open_text, plain_name

MAX_BYTES = 256 * MB
HEADER_WITHIN = 50  # lines
_SEPARATORS = ",;\t|"
MAX_CELL = 2**17  # characters. The limit of the csv module holds for the whole process, so it stays as it is


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column; empty where the row is too short
    flaw: str | None  # why its cells cannot be trusted


def read_rows(file: str | Path, columns: Sequence[str], max_rows: int) -> Iterator[Row]:
    """The rows below the header that names all of `columns`. Other columns are ignored."""
    with open_text(file, MAX_BYTES, Cap(max_rows, "rows")) as stream:
        yield from parse_rows(lines_of(stream), [columns])


def parse_rows(
    lines: Iterator[str],
    layouts: Sequence[Sequence[str]],
    optional: Sequence[str] = (),
    check_header: Callable[[list[str]], None] = lambda names: None,
) -> Iterator[Row]:
    """As `read_rows`, for a header that names all the columns of any one of `layouts`."""
    top = list(islice(lines, HEADER_WITHIN))
    if not "".join(top).strip():
        raise BadInput(f"is empty: its header must name {', '.join(layouts[0])}")
    above, separator, header, columns = _find_header(top, layouts)

    def places(line: int, header: list[str]) -> dict[str, int]:
        with located(f"line {line}"):
            check_header(header)
            if repeated := [name for name in columns if header.count(name) > 1]:
                raise BadInput(f"there are two columns named {repeated[0]!r}")
        return {name: header.index(name) for name in (*columns, *optional) if header.count(name) == 1}

    wanted = places(above, header)
    for line, cells, flaw in _records(chain(top[above:], lines), above + 1, separator):
        cells += [""] * (len(header) - len(cells))
        # Files that were joined repeat the header, perhaps with the columns in another order.
        if columns[-1] in map(str.lower, cells) and _is_header(again := _names(cells), columns, wanted):
            header, wanted = again, places(line, again)
            continue
        if any(cells[len(header) :]):
            flaw = flaw or "the row has more cells than the header: quote a cell that holds the separator"
        yield Row(line, {name: cells[at] for name, at in wanted.items()}, flaw)


def _records(lines: Iterable[str], first: int, separator: str) -> Iterator[tuple[int, list[str], str | None]]:
    """The rows that hold anything, each with its first line and any flaw."""
    taken: list[str] = []  # the lines of the row that is being read

    def fed() -> Iterator[str]:
        length = 0
        for line in lines:
            length = length + len(line) if taken else 0
            if length > MAX_LINE:
                raise csv.Error
            taken.append(line + "\n")
            yield "\n" if len(line) >= MAX_CELL else unicodedata.normalize("NFC", line) + "\n"

    try:
        for cells in csv.reader(fed(), delimiter=separator, skipinitialspace=True):
            if len(taken) > 1 or (cells and cells[-1].endswith("\n")):
                # A cell may hold line breaks, but a stray quote must not swallow the rows below it.
                next(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            flaw = None
            if len(longest := max(taken, key=len)) > MAX_CELL:  # the reader was not given this line
                cells = taken[0].split(separator)
                flaw = "the row is too long" if len(longest) > MAX_LINE or '"' in "".join(taken) else None
            if any(cells := [cell.strip() for cell in cells]) or flaw:
                yield first, cells, flaw
            first += len(taken)
            taken.clear()
    except csv.Error:
        raise BadInput(
            f"line {first}: a quote is opened and never closed. Delete it, or put the whole cell in quotes"
            " and write the quote twice"
        ) from None


def _is_header(names: list[str], columns: Sequence[str], wanted: Collection[str]) -> bool:
    """One cell that is spelt like a column is not enough, since it may be somebody's name."""
    return set(columns) <= set(names) and len(set(wanted) & set(names)) >= min(len(wanted), 2)


def _names(cells: Iterable[str]) -> list[str]:
    return [plain_name(cell) for cell in cells]


def _find_header(
    lines: list[str], layouts: Sequence[Sequence[str]]
) -> tuple[int, str, list[str], Sequence[str]]:
    """The header's line number, its separator, its names, and the layout that they fit."""
    columns = layouts[0]
    nearest: list[str] = []
    for number, line in enumerate(lines, start=1):
        for separator in _SEPARATORS:
            names = _names(next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []))
            for layout in layouts:
                if set(layout) <= set(names):
                    return number, separator, names, layout
            nearest = max(nearest, names, key=lambda names: len(set(columns) & set(names)))
    missing = next(column for column in columns if column not in nearest)
    near = get_close_matches(missing, nearest, n=1)
    choices = "; or ".join(", ".join(layout) for layout in layouts[:2])
    advice = f"is {near[0]!r} meant to be it?" if near else f"the header must name {choices}"
    raise BadInput(f"there is no column {missing!r}: {advice}")
