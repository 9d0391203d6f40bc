"""What each line of a file of Sudokus is: a whole grid, a row, a ruled line or a title.

A line is passed over only if it cannot be a grid or a row with a slip in it. Any other doubt is an error.
"""

import csv
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from engine.errors import NotationError
from engine.sudoku.grid import EMPTY_MARKS, SIZES, bare
from pipeline.inputs.text import plain_name

WHOLE = tuple(size * size for size in SIZES)  # cells

_MARKS = re.escape(EMPTY_MARKS)
_BARS = "|│┃║"
_SEPARATOR = re.compile(f"[,;\t{_BARS}]")
_RULE = re.compile(rf"[-=+*_~!:.,;'`\s{_BARS}\u2013\u2014\u2500-\u257f]*")
_LETTER = re.compile(rf"(?![{_MARKS}])[^\W\d]")
_CELLS = re.compile(rf"[0-9{_MARKS}]+")
_NUMBER = re.compile(r"([0-9])(?:[.,]0*)?(?:[eE]\+?0+)?")  # as spreadsheets and NumPy write a digit
_DECIMAL_COMMA = re.compile("([0-9]),0+")
_DECIMAL_ROW = re.compile(r'(?:(?:[0-9],0+)?[;\t])+(?:[0-9],0+)? *|(?:"[0-9],0+"|""|[,;])+')
_NOTHING = {"", "-1", "nan", "null", "none", "na", "n/a"}
_DATE = re.compile(r"\b(?:20\d\d-\d\d-\d\d|\d\d?[./]\d\d?[./]20\d\d)(?:[ T]\d\d?:\d\d(?::\d\d)?)?\b")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A).*")  # but not a spreadsheet's #REF!
_NUMBER_SIGN = re.compile(r'#(?=[^#]*[,;\t] ?"?[0-9.]{16})')  # in a name before a grid, as in `Week #12,`
_SIZE = re.compile(r"\W*([46]) ?[x×] ?\1\W*")
_SOLO = re.compile(r"([0-9])x([0-9])([a-z0-9]*):([0-9a-z_]+)")  # a game ID of Simon Tatham's Solo
_GIVENS = {"givens", "puzzle", "puzzles", "quiz", "quizzes", "sudoku"}

log = logging.getLogger(__name__)


class Holds(Enum):
    GRID = auto()
    ROW = auto()
    EMPTY_ROW = auto()  # or else a gap between grids, which looks the same
    TITLE = auto()
    NOTHING = auto()


class Line(NamedTuple):
    number: int
    holds: Holds
    cells: str = ""  # digits, with 0 for an empty cell; a sign that is neither stays for the error


def read_lines(lines: list[str]) -> Iterator[Line]:
    """All but the ruled lines. `lines` is changed in place, since it may be large."""
    for at, text in enumerate(lines):
        if len(text) > 1_000 and len(text.partition("#")[0]) > 1_000:
            raise NotationError(f"line {at + 1}: is longer than the limit of 1,000 characters")
        lines[at] = _plain(text)
    layout = _Layout(lines)
    titles, in_state = 0, False
    for number, text in enumerate(lines, start=1):
        if section := re.fullmatch(r"\s*\[([A-Za-z ]+)\]\s*", text):
            in_state = section[1] == "State"  # in an .sdk file, how far its player had got
        try:
            line = Line(number, Holds.TITLE) if in_state else layout.read(number, text)
        except NotationError as error:
            raise NotationError(f"line {number}: {error}") from None
        if line:
            rowlike = line.holds is Holds.TITLE and not in_state and _is_rowlike(text)
            if (titles := titles + 1 if rowlike else 0) == min(SIZES):
                raise NotationError(
                    f"line {number}: cannot read these rows: they have words beside their cells"
                )
            yield line


def _plain(line: str) -> str:
    if not line.isascii():
        line = unicodedata.normalize("NFKC", line)
    if "#" in line and _LETTER.search(name := line.partition("#")[0]) and _count(name) < 10:
        line = _NUMBER_SIGN.sub("", line)
    text = _COMMENT.sub("", line)
    return (
        "+" if text != line and not text.strip() else text
    )  # a comment is no gap: it passes as a ruled line


class _Layout:
    """What can be seen only from the whole file: its marks for an empty cell, and where its columns are."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._column: int | None = None  # of the puzzles in a table
        self._separator: str | None = None  # of that table
        self._warned = False
        rows = [line for line in lines if len(line) < 100 and re.search("[0-9]", line) and not _is_text(line)]
        self._marks = {sign for row in rows for sign in row} & set(EMPTY_MARKS)
        barred = [row.strip() for row in rows if any(bar in row for bar in _BARS)]
        self._boxed = all(row[0] in _BARS and row[-1] in _BARS for row in barred)
        self._margins = 0, 0
        self._margins = self._find_margins(rows)

    def _find_margins(self, rows: Sequence[str]) -> tuple[int, int]:
        """How many empty columns a spreadsheet has to the left and to the right of its grids."""
        widths, used = set(), set()
        for row in rows:
            if len(fields := self._fields(row)) >= min(SIZES):
                widths.add(len(fields))
                used |= {at for at, field in enumerate(fields) if field}
        if len(widths) != 1 or not used or (width := widths.pop()) in WHOLE:
            return 0, 0
        left, right = min(used), width - 1 - max(used)
        if width in SIZES and (width == min(SIZES) or any(re.search("[56]", row) for row in rows)):
            return 0, 0
        if width - left - right in SIZES:
            return left, right
        # The grid's own outer column is empty too. If only one side has any, there is still no doubt.
        if width - 1 in SIZES and bool(left) != bool(right):
            return min(left, 1), min(right, 1)
        return 0, 0

    def _fields(self, line: str) -> list[str]:
        if self._separator and self._separator in line and _is_text(line):
            return _cells_of(line, self._separator)
        if any(bar in line for bar in _BARS):
            line = line.strip()  # a tab before it is no separator
            line = line[1:-1] if self._boxed and line[0] in _BARS and line[-1] in _BARS else line
        line = _DECIMAL_COMMA.sub(r"\1", line) if _DECIMAL_ROW.fullmatch(line) else line
        fields = [field.strip(" \"'[]") for field in _SEPARATOR.split(line)]
        left, right = self._margins
        if any(fields[:left]) or any(fields[len(fields) - right :]):
            return fields
        return fields[left : len(fields) - right]

    def read(self, number: int, text: str) -> Line | None:
        if not text.strip(' "'):
            return Line(number, Holds.NOTHING)
        if len(text) in WHOLE and text.isascii() and text.isdigit():  # as in most large files
            return Line(number, Holds.GRID, text)
        if solo := _SOLO.fullmatch(text.strip()):
            return Line(number, Holds.GRID, _from_solo(*solo.groups()))
        fields = self._fields(text)
        if not any(fields):
            return Line(number, Holds.EMPTY_ROW if _SEPARATOR.search(text) else Holds.NOTHING)
        cells = _spaced_cells(fields) or _spaced_cells(text.strip(" []").split())
        if cells is None and (grid := self._in_table(fields, text)):
            return Line(number, Holds.GRID, grid)
        if _RULE.fullmatch(text) and re.search(r"[^\s.,;|!│┃║]", text):
            signs = [sign for sign in text if not sign.isspace() and not _SEPARATOR.match(sign)]
            if len(signs) in SIZES and set(signs) <= self._marks:
                return Line(number, Holds.EMPTY_ROW, "0" * len(signs))
            return None
        if cells is None:
            _check_fields(fields)
            if _is_text(text):
                return self._from_text(number, text, fields)
            cells = bare(re.sub(r"[\"'\[\]!]", "", text))
            self._check_groups(number, fields)
        return Line(number, Holds.ROW if len(cells) in SIZES else Holds.GRID, cells)

    def _in_table(self, fields: list[str], text: str) -> str | None:
        """The grid in a line that has other things beside it, such as a name, a rating or its solution."""
        if self._column is not None and self._column < len(fields) > 1:
            if _is_text(fields[self._column]) and _count(fields[self._column]) < 10:
                return ""
            cells = bare(fields[self._column])
            if len(cells) not in WHOLE:
                lost = " A spreadsheet may have taken it for a number: write . for 0." * cells[:1].isdigit()
                raise NotationError(
                    f"the puzzle {fields[self._column][:40]!r} must have 16 or 36 cells.{lost}"
                )
            return cells
        words = [word.strip("\"'[]()") for word in re.split(rf"[\s,;:={_BARS}]+", text)]
        runs = [bare(word) for word in words if len(word) > 9 and _CELLS.fullmatch(word)]
        if not (grids := [run for run in runs if len(run) in WHOLE]) or _RULE.fullmatch(text):
            return None
        puzzles = [run for run in runs if "0" in run and (run in grids or max(run) <= str(max(SIZES)))]
        if len(puzzles) > 1:
            raise NotationError(
                "holds several grids: put each on a line, or give one column the heading puzzle"
            )
        return (puzzles or grids)[0]

    def _from_text(self, number: int, text: str, fields: list[str]) -> Line:
        for separator in (*",;\t", None):  # None is for a table that is drawn with bars
            names = [plain_name(field) for field in (_cells_of(text, separator) if separator else fields)]
            if sum(map(bool, names)) > 1 and (
                heads := [at for at, name in enumerate(names) if name in _GIVENS]
            ):
                self._column, self._separator = heads[0], separator
                break
        # A grid in groups, after a name or before a remark.
        inner = re.sub(r"^[^:]*:|^\s*[0-9]+\)|[\s,;(]+[^\W\d]{3}.*", "", text)
        if len(cells := bare(inner)) in WHOLE and cells.isdigit():
            return Line(number, Holds.GRID, cells)
        signs = bare(text)
        slip = len(signs) in SIZES + WHOLE and len(_LETTER.findall(signs)) <= len(signs) / 4
        lettered = len(signs) in WHOLE and not re.search(r"[a-z]{3}|\s", text.strip()) and _count(text) > 3
        if (slip and _count(text) >= len(signs) * 3 / 4 and not text[0].isalpha()) or lettered:
            return Line(number, Holds.ROW if len(signs) in SIZES else Holds.GRID, signs)
        if _count(text) >= min(WHOLE) - 3:
            raise NotationError(f"cannot tell the grid from the words in {text.strip()[:60]!r}")
        return Line(number, Holds.TITLE)

    def _check_groups(self, number: int, fields: list[str]) -> None:
        if not self._warned and [len(bare(field)) for field in fields] == [2, 2, 2]:
            self._warned = True
            log.warning(
                "Line %d is drawn with groups two columns wide. Here the groups are the other way round,"
                " two rows by three columns: swap the grid's rows and columns.",
                number,
            )


def _cells_of(row: str, separator: str) -> list[str]:
    cells = next(csv.reader([row], delimiter=separator, skipinitialspace=True))
    return [cell.strip(" \"'[]") for cell in cells]


def _spaced_cells(fields: list[str]) -> str | None:
    """The cells of a line that has a field for each, however a spreadsheet or a program writes them."""
    if len(fields) not in SIZES + WHOLE:
        return None
    cells = ""
    for field in fields:
        if field.lower() in _NOTHING or (len(field) == 1 and field in EMPTY_MARKS):
            cells += "0"
        elif digit := _NUMBER.fullmatch(field):
            cells += digit[1]
        else:
            return None
    return cells


def _check_fields(fields: list[str]) -> None:
    """A spreadsheet's row with one odd cell is no title, unless it is like `Monday,,,` or `Puzzle,1,,`."""
    odd = [field for field in fields if not _spaced_cells([field] * min(SIZES))]
    if len(fields) in SIZES and len(odd) == 1 and not re.fullmatch("[0-9.] ?[ /] ?[0-9.]", odd[0]):
        is_title = fields[0] == odd[0] and _is_text(odd[0]) and not any(fields[2:])
        if not is_title and (any(field for field in fields if field != odd[0]) or len(odd[0]) < 6):
            raise NotationError(f"a cell is one digit, not {odd[0][:40]!r}")


def _is_text(line: str) -> bool:
    words = re.sub(r"(?i)\b(nan|null|none|n/?a)\b|(?<=[0-9])e\+0+", "", line)
    return bool(_LETTER.search(words) or _DATE.search(line) or _SIZE.fullmatch(line))


def _is_rowlike(text: str) -> bool:
    return _count(text) > 0 and _count(text) + len(_SEPARATOR.findall(text)) >= min(SIZES)


def _count(text: str) -> int:
    """How many signs in a line with words could be cells."""
    return len(re.findall(r"[0-9]|(?<![^\W\d])\.", _DATE.sub("", text)))


def _from_solo(height: str, width: str, variant: str, cells: str) -> str:
    if (height, width) == ("3", "2"):
        raise NotationError("the groups are the other way round: they have 3 rows of 2, and must have 2 of 3")
    if (height, width) not in (("2", "2"), ("2", "3")) or re.search("[xjk]", variant):
        raise NotationError(
            f"Solo's {height}x{width}{variant} is another kind of puzzle: only 2x2 and 2x3 are read"
        )
    return re.sub("[a-z]", lambda run: "0" * (ord(run[0]) - ord("a") + 1), cells.replace("_", ""))
