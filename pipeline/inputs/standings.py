"""A site's earlier standings, for `players import`: a CSV with `id`, and any of the other columns."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from engine.errors import BadInput
from pipeline.inputs.csv_file import Row, parse_rows
from pipeline.inputs.models import known_keys
from pipeline.inputs.names import check_id, check_name
from pipeline.inputs.text import MB, Cap, lines_of, located, open_text

MAX_BYTES = 64 * MB
MAX_PLAYERS = 500_000
MAX_COUNT = 1_000_000_000

_COUNTS = ("points", "games", "wins", "fastest")
_COLUMNS = ("id", "name", *_COUNTS)
_NOTHING = {"", "-", "\u2013", "\u2014", "n/a", "na", "nan", "null", "none", "\\n"}
# A whole number, perhaps with one kind of mark between its thousands and with decimals that are all 0.
_WHOLE = re.compile(
    r"\+?(?P<digits>[1-9][0-9]{0,2}(?P<mark>[.,'\u2019\s])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,3}|[0-9]{1,15})"
    r"(?:(?!(?P=mark))[.,]0*)?"
)
_EXPONENT = re.compile(r"([1-9])[.,]([0-9]{1,20})[eE]\+?0?([0-9])")
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,]000")  # thousands, or three decimals
_DAMAGED_ID = re.compile(r"[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+|[0-9]+[.,]0{1,2}|#[A-Z/0]+[!?]|#N/A")
_TOTALS = ("total", "totals", "sum", "summe", "gesamt", "grand total")

log = logging.getLogger(__name__)


class EarlierStanding(NamedTuple):
    """One player's row. A value is None if the file has no such column, or if its cell is empty."""

    line: int
    id: str  # the site's own, as it sends it in X-Player
    name: str | None
    points: int | None
    games: int | None
    wins: int | None
    fastest: int | None  # the fewest own moves in a win, or 0 for no such win


def read_standings(file: str | Path) -> list[EarlierStanding]:
    """Every player once, in the file's order. One bad row raises `BadInput`, which names its line."""
    standings: dict[str, EarlierStanding] = {}
    with open_text(file, MAX_BYTES, Cap(MAX_PLAYERS, "rows")) as stream:
        rows = list(parse_rows(lines_of(stream), [["id"]], _COLUMNS[1:], _check_header))
        if not rows:
            raise BadInput("has no players below its header")
        # A column that is saved with three decimals has them in every row.
        plain = {name for name in _COUNTS if any(re.fullmatch("[0-9]+", r.cells.get(name, "")) for r in rows)}
        for row in rows:
            with located(f"line {row.line}"):
                standing = _standing(row, plain)
                if (earlier := standings.setdefault(standing.id, standing))[1:] != standing[1:]:
                    raise BadInput(
                        f"the id {standing.id!r} is also on line {earlier.line}, with other values"
                    )
        if (last := rows[-1]).cells["id"].lower().rstrip(":") in _TOTALS:
            raise BadInput(f"line {last.line}: this looks like a row of totals, and no player. Delete it")
    return list(standings.values())


def _check_header(names: list[str]) -> None:
    if twice := [name for name in _COLUMNS if names.count(name) > 1]:
        raise BadInput(f"there are two columns named {twice[0]!r}")
    others = [name for name in names if name and name not in _COLUMNS]
    known_keys(dict.fromkeys(others), [name for name in _COLUMNS if name not in names], others_allowed=True)
    if others:
        log.warning("These columns are not imported: %s.", ", ".join(name[:40] for name in others[:20]))


def _standing(row: Row, plain: set[str]) -> EarlierStanding:
    if row.flaw:
        raise BadInput(row.flaw)
    # A spreadsheet keeps the zeros of an id that is written as ="007".
    cells = {column: re.sub(r'^="(.*)"$', r"\1", cell) for column, cell in row.cells.items()}
    if damaged := [column for column, cell in cells.items() if "\ufffd" in cell]:
        raise BadInput(f"a character of the {damaged[0]} is damaged: {cells[damaged[0]][:60]!r}")
    if not (player := cells["id"]):
        raise BadInput("the id is empty")
    if _DAMAGED_ID.fullmatch(player):
        raise BadInput(f"a spreadsheet seems to have changed the id {player!r}. Save that column as text")
    name = check_name("player", cells["name"]) if cells.get("name") else None
    points, games, wins, fastest = (_count(key, cells.get(key, ""), key in plain) for key in _COUNTS)
    if games is not None and (wins or 0) > games:
        raise BadInput(f"there are more wins ({wins:,}) than games ({games:,})")
    if fastest and 0 in (wins, games):
        raise BadInput("there is a fastest win, but no win")
    return EarlierStanding(row.line, check_id(player), name, points, games, wins, fastest)


def _count(column: str, cell: str, has_no_decimals: bool) -> int | None:
    if cell.lower() in _NOTHING:
        return None
    if _AMBIGUOUS.fullmatch(cell) and not has_no_decimals:
        raise BadInput(f"{column} is {cell!r}, which is ambiguous: write {cell[:-4]} or {cell[:-4]}000")
    if parts := _EXPONENT.fullmatch(cell):
        first, decimals, exponent = parts[1], parts[2], int(parts[3])
        if len(decimals) < exponent:
            raise BadInput(
                f"{column} is {cell!r}, which may be rounded. Save that column with all its digits"
            )
        cell = f"{first}{decimals[:exponent]}.{decimals[exponent:]}00000"
    whole = _WHOLE.fullmatch(cell)
    if not whole or (count := int(re.sub("[^0-9]", "", whole["digits"]))) > MAX_COUNT:
        raise BadInput(f"{column} must be a whole number from 0 to {MAX_COUNT:,}, not {cell[:40]!r}")
    return count
