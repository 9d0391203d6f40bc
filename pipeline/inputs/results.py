"""Files of results from anywhere, as the seats of their matches.

Three shapes are read: a CSV with a row for each entrant, a CSV with a row for each game of two, and PGN.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from engine.errors import BadInput
from pipeline.inputs.csv_file import HEADER_WITHIN, Row, parse_rows
from pipeline.inputs.pgn import PgnGame, games_of, is_pgn

# Where matches are numbered anew for each night, say, one of these columns may tell them apart.
OCCASIONS = (
    "event",
    "tournament",
    "night",
    "date",
    "day",
    "session",
    "season",
    "run",
    "round",
    "file",
    "source",
)

_BY_ENTRANT = ("match", "bot", "place")
_SIDES = (
    ("white", "black"),
    ("player1", "player2"),
    ("player_1", "player_2"),
    ("bot1", "bot2"),
    ("home", "away"),
)
_LAYOUTS = (_BY_ENTRANT, *((*sides, "result") for sides in _SIDES), ("winner", "loser"))
_PLACE = re.compile(r"([0-9]{1,6})(?:[.,]0{0,2}|st|nd|rd|th)?", re.IGNORECASE)
_PLACES = (
    dict.fromkeys(["1-0", "1.0-0.0", "1", "1.0", "white"], (1, 2))
    | dict.fromkeys(["0-1", "0.0-1.0", "0", "0.0", "black"], (2, 1))
    | dict.fromkeys(["1/2-1/2", "½-½", "0.5-0.5", "1/2", "½", "0.5", "=", "draw"], (1, 1))
)
_UNFINISHED = ("*", "?")
# Nobody came, or one side won without a game, as in +/- or 1F-0F.
_UNPLAYED = re.compile(r"0-0|[-+=][-/]?[-+=]|[01]f-[01]f|[01]-[01]\(?(?:ff?|forfeit)\)?|bye|unplayed")
_NOBODY = re.compile(r"[?-]+|\W*(?:bye|spielfrei)\W*", re.IGNORECASE)
_CHESS_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
_USUAL_RULES = ("?", "-", "standard", "normal", "chess", "from position")  # as chess tools call them
# The tags that tell two games apart even if their moves are the same.
_IDENTIFYING = (
    *("event", "site", "date", "round", "board", "white", "black", "result", "fen", "places"),
    *("time", "utctime", "starttime", "gamestarttime", "gameid"),
)
_UNMISTAKABLE = 20  # moves

log = logging.getLogger(__name__)


class Entrant(NamedTuple):
    line: int
    match: str | None  # None in a file that has a game to a row: there, the entrants come in twos
    bot: str
    place: int
    cells: dict[str, str]  # the row's `opening`, `book`, `variant`, `seat` and occasions, where it has them


def entrants_of(lines: Iterator[str]) -> Iterator[Entrant]:
    """Games that say nothing about anybody's strength are left out, with a notice."""
    top = list(islice(lines, HEADER_WITHIN))
    lines, notices = chain(top, lines), _GameNotices()
    optional = ("opening", "seat", *OCCASIONS)
    rows = _pgn_rows(lines, notices) if is_pgn(top) else parse_rows(lines, _LAYOUTS, optional)
    for line, cells, flaw in rows:
        try:
            if flaw:
                raise BadInput(flaw)
            if "place" in cells:
                yield Entrant(line, _filled(cells, "match"), _filled(cells, "bot"), _place(cells), cells)
            elif reason := _why_unrated(cells):
                notices.add(f"Games left out because {reason}", line)
            else:
                places = _places(_filled(cells, "result")) if "result" in cells else (1, 2)
                for side, place in zip(cells, places, strict=False):  # the two sides are the first cells
                    yield Entrant(line, None, _filled(cells, side), place, cells)
        except BadInput as error:
            raise BadInput(f"line {line}: {error}") from None
    notices.give()


class _GameNotices:
    """One notice for each kind of game, however many there are of it."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = defaultdict(int)
        self._firsts: dict[str, str] = {}

    def add(self, kind: str, line: int, detail: str = "") -> None:
        self._counts[kind] += 1
        self._firsts.setdefault(kind, f"line {line}{detail}")

    def give(self) -> None:
        for kind, count in self._counts.items():
            log.warning("%s: %d. The first is on %s.", kind, count, self._firsts[kind])


def _why_unrated(cells: dict[str, str]) -> str | None:
    if any(map(_NOBODY.fullmatch, islice(cells.values(), 2))):
        return "they are a bye, or a player is not named"
    if (result := cells.get("result", "1-0")) in _UNFINISHED:
        return "they have no result yet (*)"
    if result not in _PLACES and _UNPLAYED.fullmatch(_plain(result)):
        return "they were not played"
    return None


def _filled(cells: dict[str, str], column: str) -> str:
    if not cells[column]:
        raise BadInput(f"the {column} is empty")
    return cells[column]


def _place(cells: dict[str, str]) -> int:
    place = _PLACE.fullmatch(_filled(cells, "place"))
    if not place or int(place[1]) == 0:
        raise BadInput(f"a place is a whole number from 1, not {cells['place'][:40]!r}")
    return int(place[1])


def _plain(result: str) -> str:
    return re.sub(r"[:\u2010-\u2015\u2212]", "-", "".join(result.lower().split())).replace(",", ".")


def _places(result: str) -> tuple[int, int]:
    if (plain := _plain(result)) not in _PLACES:
        dated = " (a spreadsheet may have taken it for a date)" * bool(re.search(r"(?i)jan|[0-9]{4}", plain))
        raise BadInput(f"a result is 1-0, 0-1 or 1/2-1/2, not {result[:40]!r}{dated}")
    return _PLACES[plain]


def _pgn_rows(lines: Iterable[str], notices: _GameNotices) -> Iterator[Row]:
    """Each game as the rows that a CSV would have for it. `OpeningId` and `Places` are our own tags."""
    for number, game in enumerate(_without_repeats(games_of(lines), notices), start=1):
        tags, about = game.tags, _opening(game) | {"variant": _variant(game)}
        if "places" in tags:  # of more than two players
            for seat, place in enumerate(tags["places"].split(), start=1):
                entrant = {"bot": tags.get(f"player{seat}", ""), "place": place, "seat": str(seat)}
                yield Row(game.line, {"match": f"game {number}"} | entrant | about, None)
            continue
        result = tags.get("result") or "*"
        if tags.get("termination", "").lower() == "unplayed":
            result = "unplayed"
        elif result in _UNFINISHED:
            result = game.result or result
        cells = {"white": tags.get("white") or "?", "black": tags.get("black") or "?", "result": result}
        missing = [
            name.title() for name in cells if name not in tags and not (name == "result" and game.result)
        ]
        yield Row(game.line, cells | about, f"the game has no {missing[0]} tag" if missing else None)


def _variant(game: PgnGame) -> str:
    """The name of the game's rules, or nothing for the usual ones."""
    name = " ".join(game.tags.get("variant", "").lower().split())
    return "" if name in _USUAL_RULES else name


def _opening(game: PgnGame) -> dict[str, str]:
    position = " ".join(game.tags.get("fen", "").split())
    if opening := game.tags.get("openingid") or ("" if position.startswith(_CHESS_START) else position):
        return {"opening": opening}
    return {"book": " ".join(game.moves[: game.book_moves])}


def _without_repeats(games: Iterable[PgnGame], notices: _GameNotices) -> Iterator[PgnGame]:
    """A game that stands twice counts once. Where too little is said of it to be sure, it counts twice."""
    seen: dict[int, int] = {}  # the line of each game, by its hash
    for game in games:
        tags = game.tags
        is_ours, has_round = "matchid" in tags, bool(tags.get("round", "").strip("?-"))
        if not (is_ours or has_round or game.moves):
            yield game
            continue
        # Two of our own files may call one bot by different names.
        names = ("matchid", "openingid", "variant") if is_ours else _IDENTIFYING
        key = hash((*(tags.get(name, "") for name in names), *game.moves))
        if key in seen:
            detail = f", and repeats the game on line {seen[key]}"
            if is_ours or len(game.moves) >= (1 if has_round else _UNMISTAKABLE):
                notices.add("Games left out because they stand in the file twice", game.line, detail)
                continue
            notices.add("Games that are counted, though they may stand in the file twice", game.line, detail)
        seen.setdefault(key, game.line)
        yield game
