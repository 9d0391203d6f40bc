"""A user's file of openings: one to a line, or one to a game of PGN."""

import logging
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from engine.errors import BadInput
from engine.game import Game, Opening
from pipeline.games.registry import plugin
from pipeline.inputs.csv_file import HEADER_WITHIN
from pipeline.inputs.pgn import games_of, is_pgn
from pipeline.inputs.text import MB, Cap, lines_of, located, open_text

MAX_BOOK = 20_000  # openings: every task carries the book

log = logging.getLogger(__name__)


def read_book(file: Path, game: Game) -> tuple[Opening, ...]:
    """Its distinct openings, in order. The same moves in another order are the same opening."""
    openings: dict[tuple[int | str, ...], Opening] = {}
    with open_text(file, 16 * MB, Cap(50 * MAX_BOOK, "lines")) as stream:
        if len(texts := list(islice(_texts(lines_of(stream)), MAX_BOOK + 1))) > MAX_BOOK:
            raise BadInput(f"has more openings than the limit of {MAX_BOOK:,}")
        for number, text in texts:
            with located(f"line {number}"):
                opening = plugin(game.name).opening(game, text)
            openings.setdefault((opening.starter, *sorted(opening.setup.split())), opening)
        if not openings:
            raise BadInput("holds no opening")
    if len(openings) < len(texts):
        log.info("Openings left out of the book because they repeat others: %d.", len(texts) - len(openings))
    return tuple(openings.values())


def _texts(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Each opening with its line. In a plain book, `#` begins a comment."""
    top = list(islice(lines, HEADER_WITHIN))
    if is_pgn(top):
        for game in games_of(chain(top, lines)):
            if "fen" in game.tags:
                raise BadInput(f"line {game.line}: an opening is moves from the start position, with no FEN")
            if game.moves:
                yield game.line, " ".join(game.moves)
        return
    for number, line in enumerate(chain(top, lines), start=1):
        if text := line.partition("#")[0].replace('"', " ").strip(" \t,;"):
            yield number, text
