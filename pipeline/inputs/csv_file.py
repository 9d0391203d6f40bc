"""Tables as spreadsheets save them: any usual separator, a title above the header, empty rows."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.errors import BadInput
from pipeline.inputs.text import MAX_BYTES, file_name, located, plain_name, read_text

MAX_ROWS = 10_000_000
HEADER_WITHIN = 50  # lines
_SEPARATORS = ",;\t|"

# One overlong cell is the trouble of its row, not of the whole file.
csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column; empty where the row is too short
    flaw: str | None  # why its cells cannot be trusted


def read_rows(file: str | Path, columns: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows below the header that names all of `columns`. Other columns are ignored."""
    text = unicodedata.normalize("NFC", read_text(file))
    with located(file_name(file)):
        if not text.strip():
            raise BadInput(f"is empty: its header must name {', '.join(columns)}")
        lines = io.StringIO(text)
        above, separator, header = _find_header(list(islice(lines, HEADER_WITHIN)), columns)
        wanted = {name: header.index(name) for name in (*columns, *optional) if name in header}
        if repeated := [name for name in wanted if header.count(name) > 1]:
            raise BadInput(f"line {above}: there are two columns named {repeated[0]!r}")
        if text.count("\n") > MAX_ROWS:
            raise BadInput(f"has more rows than the limit of {MAX_ROWS:,}")
        initials = [name[:1] for name in header]
        for line, cells, flaw in _records(text, above, separator):
            # A repeated header is left out. Its initials are much quicker to compare than its names.
            if [cell[:1].lower() for cell in cells] != initials or list(map(plain_name, cells)) != header:
                found = {name: cells[at] if at < len(cells) else "" for name, at in wanted.items()}
                if any(cells[len(header) :]):
                    flaw = "it has more cells than the header: quote a cell that holds the separator"
                yield Row(line, found, flaw)


def _records(text: str, skip: int, separator: str) -> Iterator[tuple[int, list[str], str | None]]:
    """The rows that hold anything, each with its first line and any flaw."""
    lines = io.StringIO(f"{text}\n").readlines()
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    at = skip
    while at < len(lines):
        cells, length, flaw = next(reader([lines[at]])), 1, None
        if cells and cells[-1].endswith("\n"):
            # A quoted cell may go on in the next lines, but a stray quote must not swallow their rows.
            onward = reader(map(lines.__getitem__, range(at, len(lines))), strict=True)
            try:
                cells, length = next(onward), onward.line_num
            except csv.Error:
                flaw = "a quote is opened and never closed"
        if any(cells := [cell.strip() for cell in cells]):
            yield at + 1, cells, flaw
        at += length


def _find_header(lines: list[str], columns: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its separator and its names."""
    nearest: list[str] = []
    for number, line in enumerate(lines, start=1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            names = [plain_name(cell) for cell in cells]
            if set(columns) <= set(names):
                return number, separator, names
            nearest = max(nearest, names, key=lambda names: len(set(columns) & set(names)))
    missing = next(column for column in columns if column not in nearest)
    near = get_close_matches(missing, nearest, n=1)
    advice = f"is {near[0]!r} meant to be it?" if near else f"the header must name {', '.join(columns)}"
    raise BadInput(f"there is no column {missing!r}: {advice}")
